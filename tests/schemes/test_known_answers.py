"""Every scheme against the answers of other people's code. The ARM cores and Lizard have files of their own."""

from types import SimpleNamespace

import pytest

from tests.extent import EXHAUSTIVE
from tests.schemes import known_answers
from tests.schemes.cases import ALL, flip


@pytest.mark.usefixtures("published_vectors")
def test_the_record_agrees_with_the_vector_files():
    assert known_answers.recorded() == known_answers.record_from_files(), "run `make record-answers`"


@pytest.mark.parametrize("id", ALL)
def test_every_answer(device, id):
    known_answers.check(device, id)


@pytest.mark.parametrize("id", ["ml-kem-512"] + ["newhope512cca"] * EXHAUSTIVE)
def test_portable_c_on_the_soc(session_device, id):
    known_answers.check(session_device("sim", "c"), id, count=1)


@pytest.mark.parametrize(
    ("call", "result", "wrong_turn"),
    [("keygen", "sk", 0), ("encaps", "ct", 0), ("encaps", "ss", 0), ("decaps", "ss", 0), ("decaps", "ss", 1)],
    ids=["z", "ciphertext", "sender's secret", "receiver's secret", "rejection key"],
)
def test_one_wrong_bit_is_caught(session_device, call, result, wrong_turn):
    id, results = "kyber512", []
    kem = session_device("native", "c").kem(id)

    def spoilt(*arguments):
        results.append(SimpleNamespace(**vars(getattr(kem, call)(*arguments))))
        if len(results) == wrong_turn + 1:
            setattr(results[-1], result, flip(getattr(results[-1], result), -1))
        return results[-1]

    faulty = SimpleNamespace(**{"keygen": kem.keygen, "encaps": kem.encaps, "decaps": kem.decaps, call: spoilt})
    with pytest.raises(AssertionError, match="differ"):
        known_answers.check_answer(faulty, id, known_answers.recorded()["schemes"][id][0])
