/*
 * The state of a program while it is queued, and the few moves that every call is made of. All of it is known at
 * compile time, so in an ENTRY function it folds away and leaves a constant store for each command.
 */
#ifndef KEMSOC_PROGRAM_H
#define KEMSOC_PROGRAM_H

#include "device.h"

/* A polynomial, in the transfer engine's blocks. */
#define BLOCKS (SCHEME_N / SLOT_COEFFICIENTS)

struct workspace {
    accelerator_registers *device;

    /* The fields that a hash's start or end adds to its next command. */
    uint32_t hash_opening, hash_ending;

    unsigned acc; /* its slot */
    /* The last command that wrote it is held back, since it can output its result for free if a put follows. */
    uint32_t held;

    bool prefetched;   /* the next packed vector is already on its way */
    bool keeping;      /* what is read of the ciphertext is also hashed and saved */
    size_t kept_bytes; /* so far */
    size_t copied;     /* the bytes of a SINK_TWICE that are in its second place too */

    /* The matrix that matrix_prefetch has announced, and which of its rows go through the second FIFO. */
    bool announced;
    seed rho;
    matrix_order order;
    unsigned first_row_ahead, rows_ahead;
};

static inline void queue(workspace *w, uint32_t command) {
    w->device->command = command;
}

static inline void queue_at(workspace *w, const uint8_t *address, uint32_t command) {
    w->device->address = (uintptr_t)address;
    queue(w, command);
}

static inline void release_held(workspace *w) {
    if (w->held) {
        queue(w, w->held);
    }
    w->held = 0;
}

/* The fields for so many polynomials from this slot on. */
static inline uint32_t slots(unsigned first, unsigned count) {
    return ARITHMETIC_SLOT(first) | ARITHMETIC_COUNT(count);
}

/* Queues an arithmetic command. */
static inline void compute(workspace *w, uint32_t command) {
    release_held(w);
    queue(w, command);
}

/* Holds one whose result, in this slot, is the new accumulator. */
static inline void compute_acc(workspace *w, unsigned slot, uint32_t command) {
    release_held(w);
    w->acc = slot;
    w->held = command | slots(slot, 1);
}

/* Sends the accumulator to the transfer engine. */
static inline void output_acc(workspace *w) {
    if (!w->held) {
        compute_acc(w, w->acc, DO_PREPARE);
    }
    w->held |= ARITHMETIC_OUTPUT(true);
    release_held(w);
}

#endif
