"""Lizard's known answers. Run as a module, it checks all of them on every target, which takes several minutes."""

import json
from hashlib import sha256, shake_256

import kemsoc
from kemsoc.host.targets import IMPLS
from kemsoc.model.lizard import LizardModel
from kemsoc.spec.lizard import LIZARD_SCHEMES
from tests.conftest import PUBLISHED_VECTORS
from tests.schemes.cases import flip
from tests.schemes.model_device import ModelKem

ALL = list(LIZARD_SCHEMES)
KEMS = [id for id, scheme in LIZARD_SCHEMES.items() if scheme.kem]


def model(id):
    return ModelKem(LizardModel(LIZARD_SCHEMES[id]))


def load(folder, id):
    scheme = LIZARD_SCHEMES[id]
    tests = json.loads((folder / f"lizard-cca-n{scheme.set.n}.json").read_text())[
        "kem_tests" if scheme.kem else "tests"
    ]
    assert len(tests) == 3
    return tests


def answers(kem, id, question):
    """What `kem` makes of a vector's inputs, under the vector's names. Its sk leaves out the copy of pk."""
    scheme = LIZARD_SCHEMES[id]
    keys = kem.keygen(shake_256(bytes.fromhex(question["keygen_seed"])).digest(scheme.keygen_coins_bytes))
    found = {"pk_sha256": sha256(keys.pk).digest(), "sk_sha256": sha256(keys.sk.removesuffix(keys.pk)).digest()}
    assert (len(keys.pk), len(keys.sk)) == (scheme.pk_bytes, scheme.sk_bytes)
    if scheme.kem:
        sent = kem.encaps(keys.pk, bytes.fromhex(question["encaps_coins"]))
        assert kem.decaps(keys.sk, sent.ct).ss == sent.ss
        rejected = kem.decaps(keys.sk, flip(sent.ct, *divmod(question["bad_bit"], 8)))
        found |= {"ct_sha256": sha256(sent.ct).digest(), "ss": sent.ss, "bad_ss": rejected.ss}
    return {name: value.hex() for name, value in found.items()}


def check(kem, id, test):
    found = answers(kem, id, test)
    assert found == {name: test[name] for name in found}


if __name__ == "__main__":
    for target in ("native", "cortex-a53", "cortex-a53-32"):
        for impl in IMPLS[target]:
            with kemsoc.connect(target, impl=impl) as device:
                for id in ALL:
                    for test in load(PUBLISHED_VECTORS, id):
                        check(device.kem(id), id, test)
                    print(f"{target}, {impl}: {id} passes", flush=True)
