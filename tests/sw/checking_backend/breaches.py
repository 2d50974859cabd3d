"""For each rule of the checking back end, the calls that break it and no earlier one.

Each is the body of a C function. It starts with the workspace `w` open, the seeds RHO and SIGMA set, an operand `s`, an
operand `parked` whose room is `room`, input bytes at `in`, and the sinks `plain`, `hashed` and `to_room`.
"""

CLOSE = "workspace_close(w);"
START = "hash_start(w, SHA3_512);"
HASHED = START + "hash_seed(w, RHO); hash_end(w);"
OUTPUT = "hash_output(w, KEY);"
PROMISED = "seed_put(w, &hashed, RHO);"
LOADED = "poly_noise_ntt(w, SIGMA, 0);"
KEPT = LOADED + "poly_keep(w, s, 0);"
LWE = KEPT + "poly_lwe(w, s, RHO, 0, SIGMA, 1);"
PRODUCT = KEPT + "poly_mul_uniform(w, s, RHO, 0);"
NOISY = PRODUCT + "poly_intt_add_noise(w, SIGMA, 1);"
DIFFERENCE = PRODUCT + "poly_intt_sub_compressed(w, in, 3);"
PREFETCH = "poly_prefetch(w, in);"
PARKED = LOADED + "poly_keep(w, parked, 0);"
PARKED_LWE = "poly_lwe(w, parked, RHO, 0, SIGMA, 1);"
PUT_TO_ROOM = "poly_put_packed(w, &to_room);"
CHANGED_PLACES = PARKED + PARKED_LWE + PUT_TO_ROOM
PARKED_PRODUCT = "poly_mul_packed(w, parked, in);"

_WITH_RANK_1 = {
    "one workspace is open at a time": ["workspace other; workspace_open(&other);"],
    "every workspace is closed": [""],
    "calls come between workspace_open and workspace_close": [CLOSE + START, CLOSE + CLOSE],
    "an output overlaps nothing else": [
        "seed_put(w, &plain, RHO); seed_load(w, KEY, plain.to + SEED_BYTES - 1);",
        "seed_store(w, in + SEED_BYTES - 1, RHO);",
        "sink both = hashed_sink_to_both(room, room + 1); seed_put(w, &both, RHO);",
    ],
    "memory that a call names is left alone until the close": [
        "in[0] ^= 1;" + CLOSE,
        "seed_put(w, &plain, RHO); plain.to[SEED_BYTES - 1] ^= 1;" + CLOSE,
    ],
    # Seeds and hashes
    "a seed's number is below SEED_COUNT": ["seed_load(w, SEED_COUNT, in);"],
    "a seed is set before it is read": [
        "seed_put(w, &plain, KEY);",
        "require_seed(w, KEY, in);",
        "seed_replace_on_difference(w, KEY, RHO);",
        "seed_replace_on_difference(w, RHO, KEY);",
        START + "hash_seed(w, KEY);",
        "poly_noise_ntt(w, KEY, 0);",
        NOISY + "poly_add_message(w, KEY);",
    ],
    "a hash ends before the next start, sampling or close": [START + START, START + LOADED, START + CLOSE],
    "the inputs and the end of a hash follow its start": [
        "hash_bytes(w, in, SEED_BYTES);",
        HASHED + "hash_seed(w, RHO);",
        HASHED + "hash_end(w);",
        PROMISED + "hash_sink(w, &hashed);",
    ],
    "an input's length is a multiple of SEED_BYTES, below 4096": [
        START + "hash_bytes(w, in, 33);",
        START + "hash_bytes(w, in, 4096);",
        (LOADED + "poly_put_packed(w, &hashed);") * 3 + START + "hash_sink(w, &hashed);",
    ],
    "a hash with a prefix has no suffix": ["hash_start_with(w, SHAKE256, 1); hash_end_with(w, 2);"],
    "the outputs of a hash follow its end, with no sampling between": [
        START + OUTPUT,
        HASHED + LOADED + OUTPUT,
        KEPT + HASHED + "poly_lwe(w, s, RHO, 0, SIGMA, 1);" + OUTPUT,
        KEPT + HASHED + "poly_mul_uniform(w, s, RHO, 0);" + OUTPUT,
        KEPT + HASHED + "poly_mul_noise(w, s, SIGMA);" + OUTPUT,
        PRODUCT + HASHED + "poly_intt_add_noise(w, SIGMA, 1);" + OUTPUT,
        NOISY + HASHED + "poly_help_reconcile(w, &plain, KEY, SIGMA);" + OUTPUT,
    ],
    "a hash gives at most one block": [HASHED + OUTPUT * 3],
    # Hashed sinks
    "until hash_sink, only the hashed sink brings bytes to the sponge or a seed": [
        PROMISED + "seed_load(w, KEY, in);",
        PROMISED + START + "hash_bytes(w, in, SEED_BYTES);",
        PROMISED + DIFFERENCE + "poly_get_message(w, KEY);",
        PROMISED + "seed_replace_on_difference(w, RHO, SIGMA);",
        PROMISED + PRODUCT + "poly_intt_reconcile(w, KEY, in);",
        PROMISED + NOISY + "poly_help_reconcile(w, &plain, KEY, SIGMA);",
        PROMISED + "sink other = hashed_sink_against(in); seed_put(w, &other, RHO);",
    ],
    "hash_sink takes a hashed sink, once, after its puts": [
        "seed_put(w, &plain, RHO);" + START + "hash_sink(w, &plain);",
        PROMISED + START + "hash_sink(w, &hashed);" * 2,
    ],
    "no put follows hash_sink": [PROMISED + START + "hash_sink(w, &hashed);" + PROMISED],
    "a hashed sink is hashed before the workspace closes": [PROMISED + CLOSE],
    # Operands
    "one operand is in use at a time": [KEPT + PARKED],
    "an operand has RANK polynomials": [LOADED + "poly_keep(w, s, RANK);"],
    "a product reads an operand that is whole and not wiped": [
        "poly_mul_packed(w, s, in);",
        PRODUCT + "operand_wipe(w, s); poly_mul_noise(w, s, SIGMA);",
    ],
    "operand_wipe follows the operand's last product at once": [
        NOISY + "operand_wipe(w, s);",
        PRODUCT + "operand_wipe(w, parked);",
    ],
    "an operand is wiped before the workspace closes": [PRODUCT + CLOSE],
    "only poly_put_packed overwrites the room of an operand": [
        PARKED + "seed_put(w, &to_room, RHO);",
        PARKED + "sink askew = sink_to(room + 1); poly_put_packed(w, &askew);",
    ],
    "no poly_keep follows a put into the operand's room": [PARKED + PUT_TO_ROOM + PARKED],
    "an operand whose room is overwritten serves only a poly_mul_packed at once after poly_lwe's put": [
        CHANGED_PLACES + PARKED_LWE,
        CHANGED_PLACES + LOADED + PARKED_PRODUCT,
        CHANGED_PLACES + PARKED_PRODUCT * 2,
        PARKED + LOADED + PUT_TO_ROOM + PARKED_PRODUCT,
    ],
    "the room of an operand is overwritten before the workspace closes": [
        PARKED + PARKED_PRODUCT + "operand_wipe(w, parked);" + CLOSE
    ],
    # Prefetching
    "after poly_prefetch, the next polynomial from bytes is that vector, for poly_mul_packed": [
        PREFETCH + PREFETCH,
        PREFETCH + "require_reduced(w, in);",
        PREFETCH + "poly_unpack(w, in);",
        PREFETCH + "poly_decompress_ntt(w, in, 10);",
        PREFETCH + KEPT + "poly_mul_packed(w, s, in + 1);",
        PREFETCH + KEPT + "poly_mul_noise(w, s, SIGMA);",
        PREFETCH + LOADED + "poly_mul_in_place(w, in);",
        PREFETCH + DIFFERENCE,
        PREFETCH + PRODUCT + "poly_intt_reconcile(w, KEY, in);",
        PREFETCH + NOISY + "poly_add_message(w, RHO);",
    ],
    "a prefetched vector is multiplied before the workspace closes": [PREFETCH + CLOSE],
    # The accumulator
    "poly_keep takes an unspent accumulator in the NTT domain": [
        before + "poly_keep(w, s, 0);" for before in ("", KEPT, LWE, NOISY)
    ],
    "only poly_put_packed follows poly_lwe": [LWE + LOADED, LWE + "poly_mul_packed(w, s, in);"],
    "poly_mul_in_place needs RANK 1, and no operand in use": [PRODUCT + "poly_mul_in_place(w, in);"],
    "poly_mul_in_place takes an unspent accumulator in the NTT domain": ["poly_mul_in_place(w, in);"],
    "an inverse NTT follows a product other than poly_lwe": [
        LWE + "poly_intt_add_noise(w, SIGMA, 1);",
        LOADED + "poly_intt_sub_compressed(w, in, 3);",
        PRODUCT + "poly_intt_reconcile(w, KEY, in);" * 2,
    ],
    "poly_add_message follows poly_intt_add_noise": [
        DIFFERENCE + "poly_add_message(w, RHO);",
        NOISY + "poly_add_message(w, RHO);" * 2,
    ],
    "poly_get_message follows poly_intt_sub_compressed": [
        NOISY + "poly_get_message(w, KEY);",
        DIFFERENCE + "poly_get_message(w, KEY);" * 2,
    ],
    "poly_help_reconcile follows poly_intt_add_noise": [
        PRODUCT + "poly_help_reconcile(w, &plain, KEY, SIGMA);",
        NOISY + "poly_help_reconcile(w, &plain, KEY, SIGMA);" * 2,
    ],
    "poly_help_reconcile puts to an unhashed SINK_WRITE": [
        NOISY + "poly_help_reconcile(w, &hashed, KEY, SIGMA);",
        NOISY + "plain.mode = SINK_COMPARE; poly_help_reconcile(w, &plain, KEY, SIGMA);",
    ],
    "poly_put_packed takes an unspent accumulator in the NTT domain": [
        NOISY + "poly_put_packed(w, &plain);",
        KEPT + "poly_put_packed(w, &plain);" * 2,
    ],
    "poly_put_compressed takes an unspent accumulator outside the NTT domain": [
        PRODUCT + "poly_put_compressed(w, &plain, 3);",
        NOISY + "poly_put_compressed(w, &plain, 3);" * 2,
    ],
}

_WITH_RANK_2 = {
    "a product reads an operand that is whole and not wiped": [PRODUCT],
    "poly_mul_in_place needs RANK 1, and no operand in use": [LOADED + "poly_mul_in_place(w, in);"],
    "an operand whose room is overwritten serves only a poly_mul_packed at once after poly_lwe's put": [
        PARKED + LOADED + "poly_keep(w, parked, 1);" + PARKED_LWE + PUT_TO_ROOM + PARKED_PRODUCT,
        PARKED + LOADED + "poly_keep(w, parked, 1);" + PUT_TO_ROOM + PARKED_PRODUCT,
    ],
}

BREACHES = {"newhope-usenix": _WITH_RANK_1, "ml-kem-512": _WITH_RANK_2}
