/*
 * Correct ways to use kemsoc.h, in the common part of C and C++. A change of the header must not make any of them warn.
 */
#include <stdlib.h>

#include "kemsoc.h"

#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <vector>
#endif

int with_arrays(void) {
    uint8_t pk[KEMSOC_ML_KEM_768_PK_BYTES], sk[KEMSOC_ML_KEM_768_SHORT_SK_BYTES], ct[KEMSOC_ML_KEM_768_CT_BYTES];
    uint8_t ss[KEMSOC_ML_KEM_768_SS_BYTES];
    return kemsoc_init(0) || kemsoc_ml_kem_768_keypair_short(pk, sk) || kemsoc_ml_kem_768_enc(ct, ss, pk) ||
           kemsoc_ml_kem_768_dec_short(ss, ct, sk);
}

int with_pointers(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return kemsoc_kyber512_enc(ct, ss, pk);
}

/* Buffers for the largest scheme serve all. Constants of different enumerations could not be compared in silence. */
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
int with_larger_arrays(void) {
    static uint8_t pk[LARGER(KEMSOC_ML_KEM_1024_PK_BYTES, KEMSOC_NEWHOPE1024CCA_PK_BYTES)];
    static uint8_t sk[LARGER(KEMSOC_NEWHOPE1024CCA_SK_BYTES, KEMSOC_ML_KEM_1024_SHORT_SK_BYTES)];
    return kemsoc_ml_kem_512_keypair(pk, sk) || kemsoc_newhope1024cca_keypair(pk, sk);
}

int with_parts_of_one_allocation(void) {
    uint8_t *keys = (uint8_t *)malloc(1 + KEMSOC_ML_KEM_512_PK_BYTES + KEMSOC_ML_KEM_512_SK_BYTES);
    int status = keys ? kemsoc_ml_kem_512_keypair(keys + 1, keys + 1 + KEMSOC_ML_KEM_512_PK_BYTES) : -1;
    free(keys);
    return status;
}

int with_structures_and_words(void) {
    static struct {
        uint8_t d[32], z[32];
    } coins;
    static struct {
        uint32_t pk[KEMSOC_ML_KEM_768_PK_BYTES / 4];
        uint8_t sk[KEMSOC_ML_KEM_768_SK_BYTES];
    } keys;
    return kemsoc_ml_kem_768_keypair_derand((uint8_t *)keys.pk, keys.sk, (const uint8_t *)&coins);
}

extern const uint8_t key_from_the_linker[];
int with_fixed_addresses(uint8_t *ss) {
    return kemsoc_ml_kem_768_dec(ss, (const uint8_t *)0x10000000, key_from_the_linker);
}

int with_any_type_of_workspace(uint8_t *pk, uint8_t *sk) {
    static uint64_t workspace[LARGER(KEMSOC_LIZARD_CCA_N536_WORKSPACE_BYTES, KEMSOC_LIZARD_KEM_N536_CT_BYTES) / 8];
    return kemsoc_lizard_cca_n536_keypair(pk, sk, workspace);
}

/* One type of pointer fits the calls of every scheme. */
int (*with_a_table[])(uint8_t *, uint8_t *, const uint8_t *) = {kemsoc_ml_kem_512_enc, kemsoc_newhope_usenix_enc};

#ifdef __cplusplus
int with_containers() {
    std::array<uint8_t, KEMSOC_ML_KEM_768_PK_BYTES> pk;
    std::vector<uint8_t> sk(std::max(KEMSOC_ML_KEM_768_SK_BYTES, KEMSOC_KYBER1024_SK_BYTES));
    auto keypair = sk.empty() ? kemsoc_ml_kem_512_keypair : kemsoc_ml_kem_768_keypair;
    return keypair(pk.data(), sk.data());
}
#endif
