/* What the checking back end remembers of the calls so far, and the rules that many calls share. */
#ifndef KEMSOC_CHECKING_STATE_H
#define KEMSOC_CHECKING_STATE_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ends the program on a breach. The tests plant one for each rule, which they know by its text. */
#define RULE(holds, text) ((holds) ? (void)0 : (fprintf(stderr, "broken rule: %s\n", text), _Exit(EXIT_FAILURE)))

/* What the accumulator holds. These are bits, so that a call can accept several. */
enum {
    ACC_SPENT = 0,
    ACC_LOADED = 1 << 0,     /* a polynomial that came into the NTT domain */
    ACC_KEPT = 1 << 1,       /* what poly_keep copied */
    ACC_LWE = 1 << 2,        /* the result of poly_lwe */
    ACC_PRODUCT = 1 << 3,    /* that of any other product */
    ACC_NOISY = 1 << 4,      /* of poly_intt_add_noise */
    ACC_MESSAGE = 1 << 5,    /* of poly_add_message */
    ACC_DIFFERENCE = 1 << 6, /* of poly_intt_sub_compressed */
};

struct operand {
    uint8_t *room;
    unsigned kept; /* bit i: s[i] is set */
    bool room_written;
    enum { INTACT, CHANGED_PLACES, LOST } fate; /* after a put into the room */
};

/* Memory that a call has named, and a copy of what it held then. */
typedef struct {
    const uint8_t *start;
    size_t length;
    bool output;
    uint8_t *copy;
} buffer;

#define MAX_BUFFERS 64

struct workspace {
    unsigned acc;
    unsigned kept_index; /* where ACC_KEPT went */
    operand *operand;    /* the one in use */
    bool after_product;  /* the last call was a product */
    const uint8_t *prefetched;

    operand *with_room;       /* the last operand to be set that has a room, */
    size_t room_to_overwrite; /* and how many bytes of that no put has reached */

    unsigned seeds; /* bit i: seed i is set */
    enum { SPONGE_IDLE, SPONGE_ABSORBING, SPONGE_SQUEEZING } sponge;
    bool prefixed;
    unsigned outputs_left;
    const sink *sink_to_hash;

    buffer buffers[MAX_BUFFERS];
    unsigned buffer_count;
};

static workspace *open_workspace;

__attribute__((destructor)) static void check_at_exit(void) {
    RULE(!open_workspace, "every workspace is closed");
}

static inline void begin_call(workspace *w) {
    RULE(w == open_workspace, "calls come between workspace_open and workspace_close");
    w->after_product = false;
}

/* ---- Memory ---- */

static inline bool overlap(const uint8_t *a, size_t a_length, const uint8_t *b, size_t b_length) {
    return (uintptr_t)a < (uintptr_t)b + b_length && (uintptr_t)b < (uintptr_t)a + a_length;
}

static inline void claim_memory(workspace *w, const uint8_t *start, size_t length, bool output) {
    for (const buffer *each = w->buffers; each != w->buffers + w->buffer_count; each++)
        if (output || each->output)
            RULE(!overlap(start, length, each->start, each->length), "an output overlaps nothing else");
    assert(w->buffer_count < MAX_BUFFERS);
    w->buffers[w->buffer_count++] = (buffer){start, length, output, memcpy(malloc(length), start, length)};
}

static inline void claim_input(workspace *w, const uint8_t *start, size_t length) {
    claim_memory(w, start, length, false);
}

/* This back end writes nothing, so any change is the protocol's. */
static inline void release_memory(workspace *w) {
    for (const buffer *each = w->buffers; each != w->buffers + w->buffer_count; each++) {
        RULE(!memcmp(each->start, each->copy, each->length), "memory that a call names is left alone until the close");
        free(each->copy);
    }
}

/* ---- Seeds and the sponge ---- */

static inline unsigned bit_of_seed(seed number) {
    RULE(number < SEED_COUNT, "a seed's number is below SEED_COUNT");
    return 1u << number;
}

static inline void read_seed(const workspace *w, seed from) {
    RULE(w->seeds & bit_of_seed(from), "a seed is set before it is read");
}

static inline void write_seed(workspace *w, seed to) {
    w->seeds |= bit_of_seed(to);
}

static inline void finish_hashing(workspace *w) {
    RULE(w->sponge != SPONGE_ABSORBING, "a hash ends before the next start, sampling or close");
    w->sponge = SPONGE_IDLE;
}

/* On the accelerator such bytes share one FIFO with those of a hashed sink. */
static inline void bring_bytes(const workspace *w) {
    RULE(!w->sink_to_hash, "until hash_sink, only the hashed sink brings bytes to the sponge or a seed");
}

/* ---- Sinks ---- */

static inline void write_output(workspace *w, const uint8_t *to, size_t length, bool packed) {
    claim_memory(w, to, length, true);
    operand *s = w->with_room;
    if (!s || !overlap(to, length, s->room, VECTOR_BYTES))
        return;
    RULE(packed && (to - s->room) % POLY_BYTES == 0, "only poly_put_packed overwrites the room of an operand");
    w->room_to_overwrite -= length;
    s->room_written = true;
    const bool own_value = w->acc == ACC_KEPT && w->operand == s && to == s->room + w->kept_index * POLY_BYTES;
    if (!own_value)
        s->fate = RANK == 1 && w->acc == ACC_LWE ? CHANGED_PLACES : LOST;
}

/* `packed` tells poly_put_packed from the other puts. */
static inline void put(workspace *w, sink *out, size_t length, bool packed) {
    if (out->hashed && w->sink_to_hash != out) {
        bring_bytes(w);
        RULE(out->length == 0, "no put follows hash_sink");
        w->sink_to_hash = out;
    }
    if (out->mode == SINK_COMPARE)
        claim_input(w, out->bytes + out->length, length);
    else
        write_output(w, out->to + out->length, length, packed);
    if (out->mode == SINK_TWICE)
        write_output(w, out->copy + out->length, length, packed);
    out->length += length;
}

#endif
