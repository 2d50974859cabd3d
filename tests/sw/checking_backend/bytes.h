/* The rules for seeds, requirements and hashes. */
#ifndef KEMSOC_CHECKING_BYTES_H
#define KEMSOC_CHECKING_BYTES_H

#include "state.h"

static inline void seed_load(workspace *w, seed to, const uint8_t *bytes) {
    begin_call(w);
    bring_bytes(w);
    claim_input(w, bytes, SEED_BYTES);
    write_seed(w, to);
}

static inline void seed_put(workspace *w, sink *out, seed from) {
    begin_call(w);
    read_seed(w, from);
    put(w, out, SEED_BYTES, false);
}

static inline void seed_replace_on_difference(workspace *w, seed key, seed other) {
    begin_call(w);
    bring_bytes(w);
    read_seed(w, key);
    read_seed(w, other);
}

static inline void require_seed(workspace *w, seed value, const uint8_t *bytes) {
    begin_call(w);
    read_seed(w, value);
    claim_input(w, bytes, SEED_BYTES);
}

/* On the accelerator such polynomials share one FIFO with a prefetched vector. */
static inline void use_unpacker(const workspace *w) {
    RULE(!w->prefetched, "after poly_prefetch, the next polynomial from bytes is that vector, for poly_mul_packed");
}

static inline void require_reduced(workspace *w, const uint8_t *packed) {
    begin_call(w);
    use_unpacker(w);
    claim_input(w, packed, VECTOR_BYTES);
}

static inline void hash_start(workspace *w, hash_function function) {
    static const unsigned block_bytes[] = {[SHA3_256] = 136, [SHA3_512] = 72, [SHAKE128] = 168, [SHAKE256] = 136};
    begin_call(w);
    finish_hashing(w);
    w->sponge = SPONGE_ABSORBING;
    w->prefixed = false;
    w->outputs_left = block_bytes[function] / SEED_BYTES;
}

static inline void hash_start_with(workspace *w, hash_function function, uint8_t prefix) {
    (void)prefix;
    hash_start(w, function);
    w->prefixed = true;
}

static inline void absorb(const workspace *w, size_t length) {
    RULE(w->sponge == SPONGE_ABSORBING, "the inputs and the end of a hash follow its start");
    RULE(length % SEED_BYTES == 0 && length < 4096, "an input's length is a multiple of SEED_BYTES, below 4096");
}

static inline void hash_seed(workspace *w, seed from) {
    begin_call(w);
    absorb(w, SEED_BYTES);
    read_seed(w, from);
}

static inline void hash_bytes(workspace *w, const uint8_t *bytes, size_t length) {
    begin_call(w);
    absorb(w, length);
    bring_bytes(w);
    claim_input(w, bytes, length);
}

static inline void hash_sink(workspace *w, const sink *from) {
    begin_call(w);
    absorb(w, from->length);
    RULE(from == w->sink_to_hash, "hash_sink takes a hashed sink, once, after its puts");
    w->sink_to_hash = NULL;
}

static inline void hash_end(workspace *w) {
    begin_call(w);
    absorb(w, 0);
    w->sponge = SPONGE_SQUEEZING;
}

static inline void hash_end_with(workspace *w, uint8_t suffix) {
    (void)suffix;
    hash_end(w);
    RULE(!w->prefixed, "a hash with a prefix has no suffix");
}

static inline void hash_output(workspace *w, seed to) {
    begin_call(w);
    RULE(w->sponge == SPONGE_SQUEEZING, "the outputs of a hash follow its end, with no sampling between");
    RULE(w->outputs_left > 0, "a hash gives at most one block");
    w->outputs_left--;
    write_seed(w, to);
}

#endif
