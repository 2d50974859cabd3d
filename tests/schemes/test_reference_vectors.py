"""Known answers from each scheme's reference code."""

import json
from dataclasses import fields

import pytest

from kemsoc.spec.schemes import SCHEMES
from tests.schemes.cases import ALL, Exchange, check_exchange


def load(folder, id):
    """The tests of a scheme. Where NewHope-Compact's two encodings differ, the canonical one counts."""
    tests = json.loads((folder / f"{id}.json").read_text())["tests"]
    assert len(tests) == 10
    merged = [test | test.get("canonical", {}) for test in tests]
    return [{name: bytes.fromhex(value) for name, value in test.items() if isinstance(value, str)} for test in merged]


def check(device, id, test):
    kem = device.kem(id)
    check_exchange(kem, Exchange(*(test[field.name] for field in fields(Exchange))))
    if SCHEMES[id].cca:
        assert kem.decaps(test["sk"], test["bad_ct"]).ss == test["bad_ss"]


@pytest.mark.parametrize("id", ALL)
def test_every_vector(device, published_vectors, id):
    for test in load(published_vectors, id):
        check(device, id, test)


@pytest.mark.parametrize("id", ["newhope512cca", "ml-kem-512"])
def test_portable_c_on_the_soc(session_device, published_vectors, id):
    check(session_device("sim", "c"), id, load(published_vectors, id)[0])
