"""What other people's code makes of fixed coins, for every scheme.

An answer holds its coins, and a digest of each result. Where the vector files lie beside the checkout, all their
answers count. Elsewhere, the record has the first three of each scheme. Run as a module, this rewrites the record from
the files. No code of kemsoc has a say in its digests.
"""

import json
import sys
from functools import cache
from hashlib import sha256, shake_256
from pathlib import Path

from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.lizard import LIZARD_SCHEMES
from tests import vectors
from tests.schemes.cases import ML_KEM, flip

RECORD = Path(__file__).with_suffix(".json")
RECORDED_ANSWERS = 3
ACCUMULATED_ROUNDS = ("100", "10000")
DIGEST_DIGITS = 16  # of SHA-256, in hex


def answers(id):
    return _published(id) if vectors.FOLDER.is_dir() else recorded()["schemes"][id]


@cache
def recorded():
    return json.loads(RECORD.read_text())


def check(device, id, count=None):
    """Holds a device to the first `count` answers of a scheme, or to all of them."""
    chosen = answers(id)[:count]
    assert chosen, f"{id} has no known answers"
    for answer in chosen:
        check_answer(device.kem(id), id, answer)


def check_answer(kem, id, answer):
    assert {name: _digest(value) for name, value in _results(kem, id, answer).items()} == answer["digests"]


def _results(kem, id, answer):
    if id in LIZARD_SCHEMES:
        scheme = LIZARD_SCHEMES[id]
        keys = kem.keygen(shake_256(bytes.fromhex(answer["keygen_seed"])).digest(scheme.keygen_coins_bytes))
        assert (len(keys.pk), len(keys.sk)) == (scheme.pk_bytes, scheme.sk_bytes)
        found = {"pk": keys.pk, "sk": keys.sk.removesuffix(keys.pk)}  # the submission's sk has no copy of pk
    else:
        keys = kem.keygen(bytes.fromhex(answer["keygen_coins"]))
        found = {"pk": keys.pk, "sk": keys.sk}
    if "encaps_coins" in answer:
        sent = kem.encaps(keys.pk, bytes.fromhex(answer["encaps_coins"]))
        assert kem.decaps(keys.sk, sent.ct).ss == sent.ss, "the two sides' secrets differ"
        found |= {"ct": sent.ct, "ss": sent.ss}
    if "bad_bit" in answer:
        found["bad_ss"] = kem.decaps(keys.sk, flip(sent.ct, *divmod(answer["bad_bit"], 8))).ss
    return found


def _digest(data):
    return sha256(data).hexdigest()[:DIGEST_DIGITS]


@cache
def _published(id):
    if id in LIZARD_SCHEMES:
        scheme = LIZARD_SCHEMES[id]
        document = json.loads((vectors.FOLDER / f"lizard-cca-n{scheme.set.n}.json").read_text())
        tests, expected = document["kem_tests" if scheme.kem else "tests"], 3
    else:
        tests, expected = json.loads((vectors.FOLDER / f"{id}.json").read_text())["tests"], 10
    assert len(tests) == expected
    # Where NewHope-Compact's two encodings differ, the canonical one counts.
    return [_answer(test | test.get("canonical", {})) for test in tests]


def _answer(test):
    """Lizard's files give a seed for the coins of key generation, and digests for the long results."""
    answer = {name: test[name] for name in ("keygen_seed", "keygen_coins", "encaps_coins", "bad_bit") if name in test}
    if "bad_ct" in test:
        ct, bad_ct = (int.from_bytes(bytes.fromhex(test[name]), "little") for name in ("ct", "bad_ct"))
        assert (ct ^ bad_ct).bit_count() == 1
        answer["bad_bit"] = (ct ^ bad_ct).bit_length() - 1
    digests = {}
    for name in ("pk", "sk", "ct", "ss", "bad_ss"):
        if name in test:
            digests[name] = _digest(bytes.fromhex(test[name]))
        elif f"{name}_sha256" in test:
            digests[name] = test[f"{name}_sha256"][:DIGEST_DIGITS]
    return answer | {"digests": digests}


def _unlucky_matrix(id):
    case = vectors.cctv_case("unluckysample-final", id)
    test = {"keygen_coins": case["d"] + case["z"], "encaps_coins": case["m"]}
    test |= {"pk": case["ek"], "sk": case["dk"], "ct": case["c"], "ss": case["K"]}
    return _answer({name: value.hex() for name, value in test.items()})


def record_from_files():
    accumulated = json.loads((vectors.FOLDER / "cctv" / "accumulated.json").read_text())
    return {
        "schemes": {id: _published(id)[:RECORDED_ANSWERS] for id in ALL_SCHEMES},
        "unlucky_matrix": {id: _unlucky_matrix(id) for id in ML_KEM},
        "accumulated": {id: {rounds: accumulated[id][rounds] for rounds in ACCUMULATED_ROUNDS} for id in ML_KEM},
    }


if __name__ == "__main__":
    if not vectors.FOLDER.is_dir():
        sys.exit(f"The record is made from the vector files, which are not in {vectors.FOLDER}.")
    RECORD.write_text(json.dumps(record_from_files(), indent=2) + "\n")
