"""What other people's code makes of fixed coins, for every scheme.

An answer holds its coins, and a digest of each result. Where the vector files lie beside the checkout, all their
answers count. Elsewhere, the record has the first three of each scheme. No code of kemsoc has a say in its digests.

Run as a module, this rewrites the record from the files. Given a file `<scheme>.json`, it adds that scheme alone.
"""

import json
import sys
from functools import cache
from hashlib import sha256, shake_256
from pathlib import Path

from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import KYBER, SCHEMES
from tests import vectors
from tests.schemes.cases import ML_KEM, flip

RECORD = Path(__file__).with_suffix(".json")
RECORDED_ANSWERS = 3
ACCUMULATED_ROUNDS = ("100", "10000")
DIGEST_DIGITS = 16  # of SHA-256, in hex
WITH_INTERMEDIATES = [id for id, scheme in SCHEMES.items() if scheme.ring != KYBER]
WITH_NIST_KAT = ("newhope512cpa", "newhope1024cca")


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
    found, known = {name: _digest(value) for name, value in _results(kem, id, answer).items()}, answer["digests"]
    wrong = [name for name in found | known if found.get(name) != known.get(name)]
    assert not wrong, f"{id} differs from the known answer in {', '.join(wrong)}"


def polynomial_digests(polynomials):
    return {name: _digest(json.dumps(coefficients).encode()) for name, coefficients in polynomials.items()}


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


def _document(name):
    return json.loads((vectors.FOLDER / f"{name}.json").read_text())


@cache
def _published(id):
    if id in LIZARD_SCHEMES:
        scheme = LIZARD_SCHEMES[id]
        return _answers(_document(f"lizard-cca-n{scheme.set.n}")["kem_tests" if scheme.kem else "tests"])
    return _answers(_document(id)["tests"])


def _answers(tests):
    assert len(tests) >= RECORDED_ANSWERS, f"a scheme needs {RECORDED_ANSWERS} answers, not {len(tests)}"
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
    accumulated = _document("cctv/accumulated")
    return {
        "schemes": {id: _published(id)[:RECORDED_ANSWERS] for id in ALL_SCHEMES},
        "intermediates": {
            id: polynomial_digests(_document(id)["tests"][0]["intermediate"]) for id in WITH_INTERMEDIATES
        },
        "nist_kat_sha256": {id: _document(id)["nist_kat"]["sha256"] for id in WITH_NIST_KAT},
        "unlucky_matrix": {id: _unlucky_matrix(id) for id in ML_KEM},
        "accumulated": {id: {rounds: accumulated[id][rounds] for rounds in ACCUMULATED_ROUNDS} for id in ML_KEM},
    }


def _record_with(files):
    for file in files:
        if file.stem not in SCHEMES or not file.is_file():
            sys.exit(f"{file} must be a file that is named after its scheme, such as kyber512.json.")
    added = {file.stem: _answers(json.loads(file.read_text())["tests"])[:RECORDED_ANSWERS] for file in files}
    return recorded() | {"schemes": recorded()["schemes"] | added}


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:]]
    if not files and not vectors.FOLDER.is_dir():
        sys.exit(f"The record is made from the vector files, which are not in {vectors.FOLDER}.")
    RECORD.write_text(json.dumps(_record_with(files) if files else record_from_files(), indent=2) + "\n")
