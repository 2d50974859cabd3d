/* A user's program, with interrupts and a warm cache. It makes each call that caller.py puts into `job`. */
#include <generated/csr.h>
#include <stdbool.h>
#include <string.h>

#include "kemsoc.h"
#include "stopwatch.h"

#define LINE_BYTES 32
#define LINES_PER_INTERRUPT 4
#define MSTATUS_MIE 0x8
#define MIE_MEIE 0x800

/* Calls with fewer arguments ignore the rest. */
typedef int call(uint8_t *, uint8_t *, uint8_t *, uint8_t *);

volatile struct {
    uint32_t pending;
    call *function;
    uint8_t *arguments[4];
    const uint8_t *coins;                /* for kemsoc_randombytes */
    volatile uint32_t *outputs, *beyond; /* whole lines of the cache */
    uint32_t interruptible;
    int status;
    uint32_t interrupts;
} job;

_Alignas(LINE_BYTES) uint8_t arena[6400];

int kemsoc_randombytes(uint8_t *out, size_t length) {
    memcpy(out, job.coins, length);
    job.coins += length;
    return KEMSOC_OK;
}

/* Fills the cache with lines that DMA may yet write. */
__attribute__((interrupt)) void handler(void) {
    uint32_t lines = (uint32_t)(job.beyond - job.outputs) / (LINE_BYTES / 4);
    for (uint32_t i = 0; i < LINES_PER_INTERRUPT; i++)
        (void)job.outputs[(job.interrupts * LINES_PER_INTERRUPT + i) % lines * (LINE_BYTES / 4)];
    job.interrupts++;
}

/* Brings each line of the outputs into the cache. If one was stale there, RAM now shows it. */
static void touch_outputs(void) {
    for (volatile uint32_t *line = job.outputs, *beyond = job.beyond; line < beyond; line += LINE_BYTES / 4)
        *line = *line;
}

__attribute__((noinline)) _Noreturn void serve(void) {
    for (;;) {
        do
            board_flush_cache();
        while (!job.pending);
        touch_outputs();
        __asm__ volatile("csrw mstatus, %0" : : "r"(job.interruptible ? MSTATUS_MIE : 0));
        job.status = job.function(job.arguments[0], job.arguments[1], job.arguments[2], job.arguments[3]);
        __asm__ volatile("csrw mstatus, zero");
        touch_outputs();
        job.pending = false;
    }
}

void board_stop_dma(void) {}

_Noreturn void board_main(void) {
    kemsoc_init(CSR_KEMSOC_BASE);
    __asm__ volatile("csrw mtvec, %0; csrw mie, %1; csrw 0xbc0, %2" : : "r"(handler), "r"(MIE_MEIE), "r"(1u << 31));
    serve();
}
