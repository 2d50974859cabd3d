/*
 * Key pairs, which have the same form in every scheme once RHO and SIGMA are known. NewHope is the case RANK = 1.
 *
 *   pk = Pack(A*s + e) || RHO
 *   sk = secret                            in a passively secure scheme
 *   sk = secret || pk || H(pk) || z        in a CCA scheme
 *
 * RHO, pk and H(pk) are public, though they come from secret coins or lie in sk. Nothing else is ever declassified.
 */
#ifndef KEMSOC_KEYS_H
#define KEMSOC_KEYS_H

#include "kem/steps.h"

/* The secret is Pack(s) in a full key, and SIGMA in a short one. */
typedef enum { FULL_KEY, SHORT_KEY } key_form;

/* Where the parts of a CCA secret key begin. */
#define SK_PK(form) ((form) == SHORT_KEY ? SEED_BYTES : VECTOR_BYTES)
#define SK_PK_HASH(form) (SK_PK(form) + BYTES_OF(PK))
#define SK_REJECTION(form) (SK_PK_HASH(form) + SEED_BYTES)

/* The public key inside a CCA secret key. */
static inline const uint8_t *public_key_in(const uint8_t *sk, key_form form) {
    DECLASSIFY_BYTES(sk + SK_PK(form), BYTES_OF(PK) + SEED_BYTES);
    return sk + SK_PK(form);
}

/* s = NTT(Noise(SIGMA)). Writes the secret. */
static inline void generate_secret(workspace *w, operand *s, uint8_t *sk, key_form form) {
    sink secret = sink_to(sk);
    for (unsigned i = 0; i < RANK; i++) {
        poly_noise_ntt(w, SIGMA, i);
        poly_keep(w, s, i);
        if (form == FULL_KEY)
            poly_put_packed(w, &secret);
    }
    if (form == SHORT_KEY)
        seed_put(w, &secret, SIGMA);
}

/* Puts the public key of s, and wipes s. */
static inline void generate_public(workspace *w, operand *s, sink *pk) {
    DECLASSIFY_SEED(w, RHO);
    for (unsigned i = 0; i < RANK; i++) {
        poly_lwe(w, s, RHO, i, SIGMA, RANK + i);
        if (i == RANK - 1)
            operand_wipe(w, s);
        poly_put_packed(w, pk);
    }
    seed_put(w, pk, RHO);
}

/* Writes both keys of a CCA scheme whose hash H is `h`. */
static inline void generate_cca_keys(workspace *w, operand *s, uint8_t *pk, uint8_t *sk, key_form form, hash_function h,
                                     const uint8_t *z) {
    seed_load(w, REJECTION, z);
    generate_secret(w, s, sk, form);

    sink public_key = hashed_sink_to_both(pk, sk + SK_PK(form));
    generate_public(w, s, &public_key);
    digest_sink(w, PK_HASH, h, &public_key);

    sink tail = sink_to(sk + SK_PK_HASH(form));
    seed_put(w, &tail, PK_HASH);
    seed_put(w, &tail, REJECTION);
}

#endif
