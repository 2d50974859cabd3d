/*
 * The kernel interface's whole vectors. A large accelerator takes a vector in one command, which keeps its pipeline
 * full. A small one takes a polynomial at a time, so that the first results leave while it works on the rest.
 */
#ifndef KEMSOC_DRIVER_VECTORS_H
#define KEMSOC_DRIVER_VECTORS_H

#include "sampling.h"
#include "transfers.h"

#define BATCH (BATCHES_VECTORS ? RANK : 1)

/* Where RANK is more than 1, a polynomial takes one slot. */
#define EACH_BATCH(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < RANK; i += BATCH)

static inline void transform_to_operand(workspace *w, unsigned source, bool output) {
    uint32_t command = DO_NTT | ARITHMETIC_SOURCE(source) | ARITHMETIC_PREPARE(!RING_COMPLETE);
    EACH_BATCH(i) {
        compute(w, command | slots(VECTOR_OPERANDS + i, BATCH) | ARITHMETIC_OUTPUT(output));
    }
}

static inline uint32_t multiply_by_operand(unsigned source) {
    return DO_MULTIPLY | ARITHMETIC_OTHER(VECTOR_OPERANDS) | ARITHMETIC_TERMS(RANK) | ARITHMETIC_SOURCE(source);
}

/* The accumulators from `first` on take the products of so many rows of the matrix with the operand. */
static inline void multiply_rows(workspace *w, seed rho, matrix_order order, unsigned first, unsigned rows,
                                 uint32_t flags) {
    const unsigned end = first + rows, alike = rows_alike(w, first, end), slot = first % BATCH;
    compute(w, multiply_by_operand(source_of_rows(w, rho, order, first, alike)) | slots(slot, alike) | flags);
    if (alike < rows) {
        unsigned source = source_of_rows(w, rho, order, first + alike, rows - alike);
        compute(w, multiply_by_operand(source) | slots(slot + alike, rows - alike) | flags);
    }
}

static inline void vector_noise_ntt(workspace *w, operand *s, seed sigma, sink *out) {
    (void)s;
    sample_noise(w, NOISE1, sigma, 0, RANK);
    transform_to_operand(w, SOURCE_SAMPLED, out != NULL);
    if (out) {
        put_polynomials(w, out, RANK, ENTRY_BITS);
    }
}

static inline void vector_decompress_ntt(workspace *w, operand *u, const uint8_t *bytes, unsigned bits) {
    (void)u;
    read_ciphertext(w, bytes, RANK * COMPRESSED_BYTES(bits), DO_UNPACK | coded(RANK, bits, CODING_ROUNDED));
    sample_during_decryption(w);
    transform_to_operand(w, SOURCE_UNPACKED, false);
}

static inline void vector_put_lwe(workspace *w, sink *out, operand *s, bool spends, seed rho, seed sigma) {
    (void)s;
    (void)spends;
    const uint32_t transform_noise = DO_NTT | ARITHMETIC_SOURCE(SOURCE_SAMPLED);
    EACH_BATCH(i) {
        sample_noise(w, NOISE1, sigma, RANK + i, BATCH);
        if (UNIFORM_SIGNED) {
            /* The samples are 2^16 times the matrix. */
            compute(w, transform_noise | slots(VECTOR_SPARE, 1));
            multiply_rows(w, rho, BY_ROWS, 0, 1, ARITHMETIC_FRESH(true));
            compute(w, DO_ADD_SCALED | slots(VECTOR_SPARE, 1) | ARITHMETIC_OUTPUT(true));
        } else {
            compute(w, transform_noise | slots(VECTOR_ACCUMULATORS, BATCH));
            multiply_rows(w, rho, BY_ROWS, i, BATCH, ARITHMETIC_OUTPUT(true));
        }
    }
    /* With one hash engine the rows come slowly, and the bus has time for a second copy while it waits for the last. */
    if (out->mode == SINK_TWICE && RANK > 1 && HASH_ENGINES == 1) {
        put_polynomials(w, out, RANK - 1, ENTRY_BITS);
        copy_sink(w, out);
        put_polynomials(w, out, 1, ENTRY_BITS);
    } else {
        put_polynomials(w, out, RANK, ENTRY_BITS);
    }
}

static inline void vector_put_masked(workspace *w, sink *out, const operand *y, seed rho, seed sigma, unsigned bits) {
    (void)y;
    EACH_BATCH(i) {
        multiply_rows(w, rho, BY_COLUMNS, i, BATCH, ARITHMETIC_FRESH(true));
        sample_noise(w, NOISE2, sigma, RANK + i, BATCH);
        compute(w, DO_INTT | slots(VECTOR_ACCUMULATORS, BATCH) | ARITHMETIC_SOURCE(SOURCE_SAMPLED) |
                       ARITHMETIC_OUTPUT(true));
    }
    put_polynomials(w, out, RANK, bits);
}

#endif
