/* The public calls of a scheme whose parameters are the constant `name`. NAME is that in capitals. */
#include "kemsoc.h"
#include "lizard/lizard.h"

#define LIZARD_KEYPAIR_CALLS(name, NAME)                                                                               \
    int kemsoc_##name##_keypair(uint8_t pk[KEMSOC_##NAME##_PK_BYTES], uint8_t sk[KEMSOC_##NAME##_SK_BYTES],            \
                                void *workspace) {                                                                     \
        return lizard_keypair(&name, pk, sk, NULL, workspace);                                                         \
    }                                                                                                                  \
    int kemsoc_##name##_keypair_derand(uint8_t pk[KEMSOC_##NAME##_PK_BYTES], uint8_t sk[KEMSOC_##NAME##_SK_BYTES],     \
                                       const uint8_t coins[KEMSOC_##NAME##_KEYGEN_COINS_BYTES], void *workspace) {     \
        return lizard_keypair(&name, pk, sk, coins, workspace);                                                        \
    }

#define LIZARD_KEM_CALLS(name, NAME)                                                                                   \
    int kemsoc_##name##_enc(uint8_t ct[KEMSOC_##NAME##_CT_BYTES], uint8_t ss[KEMSOC_##NAME##_SS_BYTES],                \
                            const uint8_t pk[KEMSOC_##NAME##_PK_BYTES], void *workspace) {                             \
        return lizard_encapsulate(&name, ct, ss, pk, NULL, workspace);                                                 \
    }                                                                                                                  \
    int kemsoc_##name##_enc_derand(uint8_t ct[KEMSOC_##NAME##_CT_BYTES], uint8_t ss[KEMSOC_##NAME##_SS_BYTES],         \
                                   const uint8_t pk[KEMSOC_##NAME##_PK_BYTES],                                         \
                                   const uint8_t coins[KEMSOC_##NAME##_ENCAPS_COINS_BYTES], void *workspace) {         \
        return lizard_encapsulate(&name, ct, ss, pk, coins, workspace);                                                \
    }                                                                                                                  \
    int kemsoc_##name##_dec(uint8_t ss[KEMSOC_##NAME##_SS_BYTES], const uint8_t ct[KEMSOC_##NAME##_CT_BYTES],          \
                            const uint8_t sk[KEMSOC_##NAME##_SK_BYTES], void *workspace) {                             \
        return lizard_decapsulate(&name, ss, ct, sk, workspace);                                                       \
    }
