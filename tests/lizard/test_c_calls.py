"""Lizard's calls in kemsoc.h, as a C program makes them."""

import random

import pytest

from kemsoc.spec.lizard import ALIGNMENT, LIZARD_SCHEMES
from tests.lizard.c_calls import PAINT, LibraryCalls
from tests.lizard.cases import ALL, SMALLEST, exchange, model
from tests.schemes.known_answers import answers, check_answer
from tests.sw.c_api import NO_RANDOMNESS, RandomSource


@pytest.mark.parametrize("id", ALL)
def test_unaligned_buffers_and_a_workspace_of_the_stated_size(lizard_library, id):
    check_answer(LibraryCalls(id, lizard_library, offset=1 + ALL.index(id) % 3), id, answers(id)[0])


@pytest.mark.parametrize("byte", [0x00, 0x01, 0xFF])
def test_extreme_coins(lizard_library, byte):
    scheme, kem, oracle = LIZARD_SCHEMES[SMALLEST], LibraryCalls(SMALLEST, lizard_library), model(SMALLEST)
    coins, message = bytes([byte]) * scheme.keygen_coins_bytes, bytes([byte]) * scheme.encaps_coins_bytes
    keys = kem.keygen(coins)
    assert keys == oracle.keygen(coins)
    sent = kem.encaps(keys.pk, message)
    assert sent == oracle.encaps(keys.pk, message)
    assert kem.decaps(keys.sk, sent.ct) == oracle.decaps(keys.sk, sent.ct)


def test_coins_come_from_the_users_source(lizard_library):
    kem = LibraryCalls(SMALLEST, lizard_library)
    source = RandomSource(lizard_library, good_draws=10_000)
    keys = kem.keygen()
    assert keys == kem.keygen(b"".join(source.draws))
    source = RandomSource(lizard_library)
    assert kem.encaps(keys.pk) == kem.encaps(keys.pk, *source.draws)


@pytest.mark.parametrize("good_draws", [0, 1024, 1024 + 536, 1024 + 536 + 1024], ids=["A", "S", "T", "E"])
def test_a_failed_draw_clears_the_keys(lizard_library, good_draws):
    source = RandomSource(lizard_library, good_draws)
    keys = LibraryCalls(SMALLEST, lizard_library, status=NO_RANDOMNESS).keygen()
    assert not (keys.pk + keys.sk).strip(b"\0")
    assert len(source.draws) == good_draws + 1


def test_a_failed_draw_clears_the_ciphertext_and_the_secret(lizard_library):
    source = RandomSource(lizard_library, good_draws=0)
    sent = LibraryCalls(SMALLEST, lizard_library, status=NO_RANDOMNESS).encaps(bytes(LIZARD_SCHEMES[SMALLEST].pk_bytes))
    assert not (sent.ct + sent.ss).strip(b"\0")
    assert len(source.draws) == 1


def test_the_workspace_keeps_nothing_but_the_public_matrix(lizard_library):
    kem, scheme = LibraryCalls(SMALLEST, lizard_library), LIZARD_SCHEMES[SMALLEST]
    keys, sent = exchange(kem, SMALLEST)
    a = keys.pk[: scheme.workspace_areas["a"]]
    a = bytes(byte for pair in zip(a[1::2], a[::2], strict=True) for byte in pair)
    coins = random.Random(0).randbytes(scheme.keygen_coins_bytes)
    for call in (lambda: kem.keygen(coins), lambda: kem.encaps(keys.pk, sent.ss), lambda: kem.decaps(keys.sk, sent.ct)):
        call()
        rest = kem.workspace.replace(a, b"").strip(PAINT)
        assert rest == bytes(scheme.workspace_bytes - len(a) - ALIGNMENT)
