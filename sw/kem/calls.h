/*
 * One scheme's public calls. It follows the scheme's protocol, which defines keypair, encapsulate and decapsulate, and
 * for a CCA scheme keypair_short and decapsulate_short.
 */
#include "kem/wrappers.h"

int SCHEME_CALL(keypair)(uint8_t pk[BYTES_OF(PK)], uint8_t sk[BYTES_OF(SK)]) {
    return draw_and_run_keypair(pk, sk, BYTES_OF(KEYGEN_COINS), SCHEME_CALL(keypair_derand), BYTES_OF(PK),
                                BYTES_OF(SK));
}

int SCHEME_CALL(keypair_derand)(uint8_t pk[BYTES_OF(PK)], uint8_t sk[BYTES_OF(SK)],
                                const uint8_t coins[BYTES_OF(KEYGEN_COINS)]) {
    return run_keypair(pk, sk, coins, keypair, BYTES_OF(PK), BYTES_OF(SK));
}

int SCHEME_CALL(enc)(uint8_t ct[BYTES_OF(CT)], uint8_t ss[BYTES_OF(SS)], const uint8_t pk[BYTES_OF(PK)]) {
    return draw_and_run_enc(ct, ss, pk, BYTES_OF(ENCAPS_COINS), SCHEME_CALL(enc_derand), BYTES_OF(CT));
}

int SCHEME_CALL(enc_derand)(uint8_t ct[BYTES_OF(CT)], uint8_t ss[BYTES_OF(SS)], const uint8_t pk[BYTES_OF(PK)],
                            const uint8_t coins[BYTES_OF(ENCAPS_COINS)]) {
    return run_enc(ct, ss, pk, coins, encapsulate, BYTES_OF(CT));
}

int SCHEME_CALL(dec)(uint8_t ss[BYTES_OF(SS)], const uint8_t ct[BYTES_OF(CT)], const uint8_t sk[BYTES_OF(SK)]) {
    return run_dec(ss, ct, sk, decapsulate);
}

#if SCHEME_CCA

int SCHEME_CALL(keypair_short)(uint8_t pk[BYTES_OF(PK)], uint8_t sk[BYTES_OF(SHORT_SK)]) {
    return draw_and_run_keypair(pk, sk, BYTES_OF(KEYGEN_COINS), SCHEME_CALL(keypair_short_derand), BYTES_OF(PK),
                                BYTES_OF(SHORT_SK));
}

int SCHEME_CALL(keypair_short_derand)(uint8_t pk[BYTES_OF(PK)], uint8_t sk[BYTES_OF(SHORT_SK)],
                                      const uint8_t coins[BYTES_OF(KEYGEN_COINS)]) {
    return run_keypair(pk, sk, coins, keypair_short, BYTES_OF(PK), BYTES_OF(SHORT_SK));
}

int SCHEME_CALL(dec_short)(uint8_t ss[BYTES_OF(SS)], const uint8_t ct[BYTES_OF(CT)],
                           const uint8_t sk[BYTES_OF(SHORT_SK)]) {
    return run_dec(ss, ct, sk, decapsulate_short);
}

#endif
