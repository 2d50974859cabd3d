#include "sampling.h"

#include "binomial.h"
#include "chacha_noise.h"
#include "keccak.h"
#include "rejection.h"

void sample_uniform(uint16_t *x, const parameters *p, sponge *s, const uint32_t rho[SEED_WORDS], uint8_t row,
                    uint8_t column) {
    const ring *r = p->ring;
    uint16_t *next = x;
    for (uint8_t block = 0; next != x + r->n; block++) {
        start_uniform_hash(s, p, rho, row, column, block);
        const uint16_t *end = next + (p->uniform_block ? p->uniform_block : r->n);
        for (;;) {
            next = p->uniform_bits == 12 ? reject_fields(next, end, s->bytes, r)
                                         : reject_words(next, end, s->halfwords, r);
            if (next == end)
                break;
            keccak_f1600(s->lanes);
        }
    }
    if (p->uniform_signed)
        scale_signed_words(x, r);
}

void sample_noise(uint16_t *x, const parameters *p, sponge *s, const uint32_t sigma[SEED_WORDS], uint8_t nonce,
                  unsigned eta) {
    const ring *r = p->ring;
    if (p->noise_chacha) {
        chacha_noise(x, sigma, nonce, r);
        return;
    }
    const unsigned count = p->noise_block ? p->noise_block : r->n;
    uint32_t bits[MAX_NOISE_WORDS];
    for (unsigned block = 0; block * count < r->n; block++) {
        start_noise_hash(s, p, sigma, nonce, block);
        sponge_squeeze(s, bits, count * 2 * eta / 32);
        binomial(x + block * count, count, bits, eta, r->q);
    }
}
