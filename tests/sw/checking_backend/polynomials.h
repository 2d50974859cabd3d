/* The rules for the accumulator and the operand. */
#ifndef KEMSOC_CHECKING_POLYNOMIALS_H
#define KEMSOC_CHECKING_POLYNOMIALS_H

#include "bytes.h"
#include "state.h"

#define BYTES_AT(bits) (SCHEME_N / 8 * (bits))
#define HINT_BITS 2

static inline void sample(workspace *w, seed from) {
    finish_hashing(w);
    read_seed(w, from);
}

static inline void unpack(workspace *w, const uint8_t *bytes, size_t length) {
    use_unpacker(w);
    claim_input(w, bytes, length);
}

/* An operand that has changed places with the accumulator lies in it, and is overwritten with it. */
static inline void overwrite_acc(workspace *w, unsigned contents) {
    RULE(w->acc != ACC_LWE, "only poly_put_packed follows poly_lwe");
    w->acc = contents;
    if (w->operand && w->operand->fate == CHANGED_PLACES)
        w->operand->fate = LOST;
}

/* ---- Into the NTT domain ---- */

static inline void poly_noise_ntt(workspace *w, seed sigma, uint8_t nonce) {
    (void)nonce;
    begin_call(w);
    sample(w, sigma);
    overwrite_acc(w, ACC_LOADED);
}

static inline void poly_decompress_ntt(workspace *w, const uint8_t *bytes, unsigned bits) {
    begin_call(w);
    unpack(w, bytes, BYTES_AT(bits));
    overwrite_acc(w, ACC_LOADED);
}

static inline void poly_unpack(workspace *w, const uint8_t *packed) {
    poly_decompress_ntt(w, packed, ENTRY_BITS);
}

static inline void poly_keep(workspace *w, operand *s, unsigned i) {
    begin_call(w);
    RULE(w->acc & (ACC_LOADED | ACC_PRODUCT), "poly_keep takes an unspent accumulator in the NTT domain");
    RULE(i < RANK, "an operand has RANK polynomials");
    RULE(!w->operand || w->operand == s, "one operand is in use at a time");
    RULE(!s->room_written, "no poly_keep follows a put into the operand's room");
    if (s->room && w->with_room != s) {
        w->with_room = s;
        w->room_to_overwrite += VECTOR_BYTES;
    }
    s->kept |= 1u << i;
    w->operand = s;
    w->acc = ACC_KEPT;
    w->kept_index = i;
}

/* ---- Products ---- */

static inline void multiply(workspace *w, const operand *s, unsigned result, bool by_packed) {
    RULE(s->kept == (1u << RANK) - 1, "a product reads an operand that is whole and not wiped");
    RULE(s->fate == INTACT || (s->fate == CHANGED_PLACES && by_packed),
         "an operand whose room is overwritten serves only a poly_mul_packed at once after poly_lwe's put");
    overwrite_acc(w, result);
    w->after_product = true;
}

static inline void poly_lwe(workspace *w, const operand *s, seed rho, unsigned row, seed sigma, uint8_t nonce) {
    (void)row, (void)nonce;
    begin_call(w);
    sample(w, rho);
    sample(w, sigma);
    multiply(w, s, ACC_LWE, false);
}

static inline void poly_mul_uniform(workspace *w, const operand *s, seed rho, unsigned column) {
    (void)column;
    begin_call(w);
    sample(w, rho);
    multiply(w, s, ACC_PRODUCT, false);
}

static inline void poly_prefetch(workspace *w, const uint8_t *packed) {
    begin_call(w);
    unpack(w, packed, VECTOR_BYTES);
    w->prefetched = packed;
}

static inline void poly_mul_packed(workspace *w, operand *s, const uint8_t *packed) {
    begin_call(w);
    if (w->prefetched == packed)
        w->prefetched = NULL;
    else
        unpack(w, packed, VECTOR_BYTES);
    multiply(w, s, ACC_PRODUCT, true);
}

static inline void poly_mul_noise(workspace *w, const operand *s, seed sigma) {
    begin_call(w);
    sample(w, sigma);
    use_unpacker(w);
    multiply(w, s, ACC_PRODUCT, false);
}

static inline void poly_mul_in_place(workspace *w, const uint8_t *packed) {
    begin_call(w);
    RULE(RANK == 1 && !w->operand, "poly_mul_in_place needs RANK 1, and no operand in use");
    RULE(w->acc & (ACC_LOADED | ACC_PRODUCT), "poly_mul_in_place takes an unspent accumulator in the NTT domain");
    unpack(w, packed, POLY_BYTES);
    w->acc = ACC_PRODUCT;
}

/* ---- Out of the NTT domain ---- */

static inline void intt(workspace *w, unsigned result) {
    begin_call(w);
    RULE(w->acc == ACC_PRODUCT, "an inverse NTT follows a product other than poly_lwe");
    w->acc = result;
}

static inline void poly_intt_add_noise(workspace *w, seed sigma, uint8_t nonce) {
    (void)nonce;
    intt(w, ACC_NOISY);
    sample(w, sigma);
}

static inline void poly_intt_sub_compressed(workspace *w, const uint8_t *bytes, unsigned bits) {
    intt(w, ACC_DIFFERENCE);
    unpack(w, bytes, BYTES_AT(bits));
}

static inline void poly_intt_reconcile(workspace *w, seed key, const uint8_t *hints) {
    intt(w, ACC_SPENT);
    unpack(w, hints, BYTES_AT(HINT_BITS));
    bring_bytes(w);
    write_seed(w, key);
}

/* ---- Messages and output ---- */

static inline void poly_add_message(workspace *w, seed m) {
    begin_call(w);
    RULE(w->acc == ACC_NOISY, "poly_add_message follows poly_intt_add_noise");
    use_unpacker(w);
    read_seed(w, m);
    w->acc = ACC_MESSAGE;
}

static inline void poly_get_message(workspace *w, seed m) {
    begin_call(w);
    RULE(w->acc == ACC_DIFFERENCE, "poly_get_message follows poly_intt_sub_compressed");
    bring_bytes(w);
    write_seed(w, m);
    w->acc = ACC_SPENT;
}

static inline void poly_help_reconcile(workspace *w, sink *out, seed key, seed sigma) {
    begin_call(w);
    RULE(w->acc == ACC_NOISY, "poly_help_reconcile follows poly_intt_add_noise");
    RULE(out->mode == SINK_WRITE && !out->hashed, "poly_help_reconcile puts to an unhashed SINK_WRITE");
    sample(w, sigma);
    put(w, out, BYTES_AT(HINT_BITS), false);
    bring_bytes(w);
    write_seed(w, key);
    w->acc = ACC_SPENT;
}

static inline void poly_put_packed(workspace *w, sink *out) {
    begin_call(w);
    RULE(w->acc & (ACC_LOADED | ACC_KEPT | ACC_LWE | ACC_PRODUCT),
         "poly_put_packed takes an unspent accumulator in the NTT domain");
    put(w, out, POLY_BYTES, true);
    w->acc = ACC_SPENT;
}

static inline void poly_put_compressed(workspace *w, sink *out, unsigned bits) {
    begin_call(w);
    RULE(w->acc & (ACC_NOISY | ACC_MESSAGE | ACC_DIFFERENCE),
         "poly_put_compressed takes an unspent accumulator outside the NTT domain");
    put(w, out, BYTES_AT(bits), false);
    w->acc = ACC_SPENT;
}

#endif
