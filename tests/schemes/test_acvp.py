"""NIST's ACVP vectors for ML-KEM."""

import gzip
import json
from functools import cache

import pytest

from kemsoc.errors import InputError
from kemsoc.spec.schemes import SCHEMES
from tests.schemes.cases import ML_KEM

pytestmark = pytest.mark.parametrize("id", ML_KEM)

BYTE_FIELDS = ("d", "z", "ek", "dk", "m", "c", "k")


@cache
def groups(folder, mode):
    with gzip.open(folder / "acvp" / f"ML-KEM-{mode}-FIPS203.internalProjection.json.gz") as file:
        return json.load(file)["testGroups"]


def load(folder, mode, id, function=None):
    (tests,) = (
        group["tests"]
        for group in groups(folder, mode)
        if group["parameterSet"].lower() == id and group.get("function") == function
    )
    assert len(tests) >= 10
    return [test | {name: bytes.fromhex(test[name]) for name in BYTE_FIELDS if name in test} for test in tests]


def accepts(call, *arguments):
    try:
        call(*arguments)
    except InputError:
        return False
    return True


def test_key_generation(device, published_vectors, id):
    for test in load(published_vectors, "keyGen", id):
        keys = device.kem(id).keygen(test["d"] + test["z"])
        assert (keys.pk, keys.sk) == (test["ek"], test["dk"]), test["tcId"]


def test_encapsulation(device, published_vectors, id):
    for test in load(published_vectors, "encapDecap", id, "encapsulation"):
        sent = device.kem(id).encaps(test["ek"], test["m"])
        assert (sent.ct, sent.ss) == (test["c"], test["k"]), test["tcId"]


def test_decapsulation(device, published_vectors, id):
    for test in load(published_vectors, "encapDecap", id, "decapsulation"):
        assert device.kem(id).decaps(test["dk"], test["c"]).ss == test["k"], test["tcId"]


def test_encapsulation_key_check(device, published_vectors, id):
    coins = bytes(SCHEMES[id].encaps_coins_bytes)
    for test in load(published_vectors, "encapDecap", id, "encapsulationKeyCheck"):
        assert accepts(device.kem(id).encaps, test["ek"], coins) == test["testPassed"], test["tcId"]


def test_decapsulation_key_check(device, published_vectors, id):
    ct = bytes(SCHEMES[id].ct_bytes)
    for test in load(published_vectors, "encapDecap", id, "decapsulationKeyCheck"):
        assert accepts(device.kem(id).decaps, test["dk"], ct) == test["testPassed"], test["tcId"]
