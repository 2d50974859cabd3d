/* For bench.v: shows the status of an ML-KEM-768 key generation from the seed 0, 1, 2 ... 63, and the public key. */
#include "kemsoc.h"

#define ACCELERATOR 0x80000000u
#define CONSOLE (*(volatile uint32_t *)0x90000000u)
#define HALT (*(volatile uint32_t *)0xa0000000u)

int main(void) {
    /* On the stack, which the start-up code does not spend simulated time on clearing. */
    uint32_t pk[1184 / 4], sk[2400 / 4], seed[64 / 4];
    for (uint32_t i = 0; i < sizeof seed / 4; i++) {
        seed[i] = 0x03020100 + 0x04040404 * i;
    }
    CONSOLE = kemsoc_init(ACCELERATOR);
    CONSOLE = kemsoc_ml_kem_768_keypair_derand((uint8_t *)pk, (uint8_t *)sk, (uint8_t *)seed);
    for (uint32_t i = 0; i < sizeof pk / 4; i++) {
        CONSOLE = pk[i];
    }
    HALT = 0;
}
