/*
 * Sweeps over the inline functions of ring.h that would be too slow from Python. Each tells how many results are wrong,
 * up to 2^31 - 1. The right one for the next input is this one plus a step, modulo q.
 */
#include "ring.h"

static uint32_t add_mod(uint32_t a, uint32_t b, uint32_t q) {
    return a + b < q ? a + b : a + b - q;
}

int wrong_products(uint32_t end, uint32_t w, fraction w_over_q, const ring *r) {
    int wrong = 0;
    for (uint32_t x = 0, right = 0; x < end; x++, right = add_mod(right, w, r->q))
        wrong += multiply(x, w_over_q, r->q) != right;
    return wrong;
}

/* `factor` is -2^-32 mod q. */
int wrong_montgomery_reductions(uint32_t first, uint32_t end, uint32_t factor, const ring *r) {
    uint32_t wrong = 0, right = (uint64_t)first * factor % r->q;
    for (uint32_t x = first; x < end; x++, right = add_mod(right, factor, r->q))
        wrong += montgomery_reduce(x, r->q_inverse, r->q) != right;
    return wrong > INT32_MAX ? INT32_MAX : (int)wrong;
}
