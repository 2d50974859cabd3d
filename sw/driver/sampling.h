/* The commands that sample noise and the matrix, and which FIFO each row of the matrix goes through. */
#ifndef KEMSOC_DRIVER_SAMPLING_H
#define KEMSOC_DRIVER_SAMPLING_H

#include "program.h"

/* The scheme's distributions. */
#define UNIFORM SCHEME_CALL(uniform)
#define NOISE1 SCHEME_CALL(noise1)
#define NOISE2 SCHEME_CALL(noise2)

/* The hashes of a polynomial, each of which gives a `block` of coefficients, or all of them if that is 0. */
#define HASHES(block) (SCHEME_N / ((block) ? (block) : SCHEME_N))

/* The rows that one hash engine can sample while the ciphertext is decrypted, and still be free when that ends. */
#define ROWS_DURING_DECRYPTION (RANK < 2 ? RANK : 2)

/* `distribution` is NOISE1 or NOISE2. Where a polynomial takes several hashes, `count` is 1. */
static inline void sample_noise(workspace *w, unsigned distribution, seed sigma, uint8_t nonce, unsigned count) {
    uint32_t command = DO_SAMPLE | HASH_DISTRIBUTION(distribution) | HASH_SEED(sigma);
    if (NOISE_BLOCK) {
        queue(w, command | HASH_SUFFIX(SUFFIX_OUTER_INNER) | HASH_OUTER(nonce) | HASH_HASHES(HASHES(NOISE_BLOCK)));
    } else {
        queue(w, command | HASH_SUFFIX(SUFFIX_INNER) | HASH_INNER(nonce) | HASH_HASHES(count));
    }
}

/* The fields that sample so many polynomials from a row on. By columns, the rows are those of the transposed matrix. */
static inline uint32_t sample_uniform(seed rho, matrix_order order, unsigned row, unsigned polynomials) {
    uint32_t fields = HASH_DISTRIBUTION(UNIFORM) | HASH_SEED(rho) | HASH_HASHES(polynomials * HASHES(UNIFORM_BLOCK));
    if (!UNIFORM_INDEXED) {
        return fields | HASH_SUFFIX(UNIFORM_BLOCK ? SUFFIX_INNER : SUFFIX_NONE);
    }
    fields |= HASH_SUFFIX(order == BY_ROWS ? SUFFIX_INNER_OUTER : SUFFIX_OUTER_INNER);
    return fields | HASH_OUTER(row) | HASH_ROW_LENGTH(RANK);
}

static inline void sample_ahead(workspace *w, unsigned first, unsigned rows) {
    queue(w, DO_SAMPLE_AHEAD | sample_uniform(w->rho, w->order, first, rows * RANK));
    w->first_row_ahead = first;
    w->rows_ahead = rows;
}

/* A helper starts at once. It leaves a row to the main engine where that would be done first. */
static inline void matrix_prefetch(workspace *w, seed rho, matrix_order order) {
    w->announced = true;
    w->rho = rho;
    w->order = order;
    if (HASH_ENGINES > 1) {
        unsigned first = order == BY_ROWS && RANK > 1;
        sample_ahead(w, first, RANK - first);
    }
}

/* Without a helper, the hash engine can use the time in which the arithmetic engine decrypts. */
static inline void sample_during_decryption(workspace *w) {
    if (HASH_ENGINES == 1 && SAMPLE_FIFOS > 1 && w->announced) {
        sample_ahead(w, 0, ROWS_DURING_DECRYPTION);
    }
}

static inline bool is_ahead(const workspace *w, unsigned row) {
    return row >= w->first_row_ahead && row < w->first_row_ahead + w->rows_ahead;
}

/* How many of the rows from `first` up to `end` go through the same FIFO as the first. */
static inline unsigned rows_alike(const workspace *w, unsigned first, unsigned end) {
    unsigned boundary = first < w->first_row_ahead ? w->first_row_ahead : w->first_row_ahead + w->rows_ahead;
    return (boundary > first && boundary < end ? boundary : end) - first;
}

/* Has rows that are alike sampled, unless they already are, and returns their source. */
static inline unsigned source_of_rows(workspace *w, seed rho, matrix_order order, unsigned first, unsigned rows) {
    if (is_ahead(w, first)) {
        return SOURCE_SAMPLED_AHEAD;
    }
    queue(w, DO_SAMPLE | sample_uniform(rho, order, first, rows * RANK));
    return SOURCE_SAMPLED;
}

#endif
