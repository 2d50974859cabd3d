"""The ML-KEM edge cases of C2SP's CCTV."""

import json
from hashlib import shake_128
from io import BytesIO
from itertools import count
from types import SimpleNamespace

import pytest

import kemsoc
from kemsoc.spec.schemes import SCHEMES
from tests.extent import EXHAUSTIVE
from tests.schemes.cases import ML_KEM, Exchange, check_exchange, flip

pytestmark = pytest.mark.parametrize("id", ML_KEM)


def load(folder, case, id):
    lines = (folder / "cctv" / case / f"{id.upper()}.txt").read_text().splitlines()
    return {name: bytes.fromhex(value) for name, value in (line.split(" = ") for line in lines)}


def test_comparison_goes_on_after_a_zero_byte(device, published_vectors, id):
    case = load(published_vectors, "strcmp", id)
    assert device.kem(id).decaps(case["dk"], case["c"]).ss == case["K"]


def test_unlucky_matrix(device, published_vectors, id):
    case = load(published_vectors, "unluckysample-final", id)
    expected = Exchange(case["d"] + case["z"], case["m"], case["ek"], case["dk"], case["c"], case["K"])
    check_exchange(device.kem(id), expected)


def test_unlucky_matrix_in_a_key_of_the_draft(device, published_vectors, id):
    """The draft of FIPS 203 derived other keys from the same coins, but its keys work under the final standard."""
    case = load(published_vectors, "unluckysample", id)
    sent = device.kem(id).encaps(case["ek"], case["m"])
    assert (sent.ct, sent.ss) == (case["c"], case["K"])
    assert device.kem(id).decaps(case["dk"], case["c"]).ss == case["K"]


def accumulate(kem, id, rounds, *, both_sides=False):
    """The hash leaves out the receiver's secret, so `both_sides` compares that with the sender's."""
    ct_bytes = SCHEMES[id].ct_bytes
    source, sink = BytesIO(shake_128().digest(rounds * (96 + ct_bytes))), shake_128()
    for _ in range(rounds):
        keys = kem.keygen(source.read(64))
        sent = kem.encaps(keys.pk, source.read(32))
        assert not both_sides or kem.decaps(keys.sk, sent.ct).ss == sent.ss
        rejected = kem.decaps(keys.sk, source.read(ct_bytes))
        sink.update(keys.pk + keys.sk + sent.ct + sent.ss + rejected.ss)
    return sink.hexdigest(32)


def accumulated(folder, id, rounds):
    return json.loads((folder / "cctv" / "accumulated.json").read_text())[id][str(rounds)]


def test_accumulated(device, published_vectors, id):
    assert accumulate(device.kem(id), id, 100, both_sides=EXHAUSTIVE) == accumulated(published_vectors, id, 100)


def test_accumulated_without_the_sanitizers(published_vectors, id):
    rounds = 10_000 if EXHAUSTIVE else 100
    with kemsoc.connect("native") as device:
        assert accumulate(device.kem(id), id, rounds, both_sides=True) == accumulated(published_vectors, id, rounds)


def test_one_wrong_rejection_key_spoils_the_accumulated_hash(session_device, published_vectors, id):
    kem, calls = session_device("native", "c").kem(id), count()

    def decaps(sk, ct):
        ss = kem.decaps(sk, ct).ss
        return SimpleNamespace(ss=flip(ss, 31) if next(calls) == 50 else ss)

    faulty = SimpleNamespace(keygen=kem.keygen, encaps=kem.encaps, decaps=decaps)
    assert accumulate(faulty, id, 100) != accumulated(published_vectors, id, 100)
