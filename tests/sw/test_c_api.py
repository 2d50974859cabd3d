"""The calls of kemsoc.h, as a C program makes them."""

import ctypes
import random
from pathlib import Path

import pytest

from kemsoc.spec.schemes import SCHEMES, Family
from tests.schemes.cases import refused_pk, refused_sk
from tests.sw.c_api import BAD_KEY, NO_RANDOMNESS, OK, RandomSource

CALLER = (Path(__file__).with_name("caller.c"),)
GUARD = b"\xa5" * 16
PAINT = b"\x5a"

FORMS = [(id, form) for id, scheme in SCHEMES.items() for form in ("", "_short")[: 1 + scheme.cca]]
ML_KEM_FORMS = [(id, form) for id, form in FORMS if SCHEMES[id].family is Family.ML_KEM]


class Kem:
    """One scheme and form of key. Every buffer lies `offset` bytes past a word boundary, between guard bytes."""

    def __init__(self, library, id, form, offset=0):
        self.library, self.scheme, self.form, self.offset = library, SCHEMES[id], form, offset
        self.sk_bytes = self.scheme.short_sk_bytes if form else self.scheme.sk_bytes

    def function(self, name):
        return getattr(self.library, f"kemsoc_{self.scheme.c_name}_{name}")

    def call(self, name, output_lengths, inputs):
        start = len(GUARD) + self.offset
        contents = [PAINT * length for length in output_lengths] + list(inputs)
        buffers = [ctypes.create_string_buffer(bytes(self.offset) + GUARD + data + GUARD) for data in contents]
        status = self.function(name)(*(ctypes.byref(buffer, start) for buffer in buffers))
        after = [buffer.raw[self.offset : -1] for buffer in buffers]
        assert all(data.startswith(GUARD) and data.endswith(GUARD) for data in after)
        after = [data[len(GUARD) : -len(GUARD)] for data in after]
        assert after[len(output_lengths) :] == list(inputs)
        return status, *after[: len(output_lengths)]

    def keypair(self, *coins):
        return self.call(f"keypair{self.form}{'_derand' * len(coins)}", (self.scheme.pk_bytes, self.sk_bytes), coins)

    def enc(self, pk, *coins):
        return self.call(f"enc{'_derand' * len(coins)}", (self.scheme.ct_bytes, self.scheme.ss_bytes), (pk, *coins))

    def dec(self, ct, sk):
        return self.call(f"dec{self.form}", (self.scheme.ss_bytes,), (ct, sk))

    def exchange(self, seed=0):
        """Returns pk, sk, ct and ss."""
        rng = random.Random(seed)
        made, pk, sk = self.keypair(rng.randbytes(self.scheme.keygen_coins_bytes))
        sent, ct, ss = self.enc(pk, rng.randbytes(self.scheme.encaps_coins_bytes))
        assert (made, sent, self.dec(ct, sk)) == (OK, OK, (OK, ss))
        return pk, sk, ct, ss


@pytest.fixture(scope="module")
def library(load_library):
    return load_library(extra=CALLER)


@pytest.mark.parametrize(("id", "form"), FORMS)
def test_any_alignment_gives_the_same_bytes(library, id, form):
    assert len({Kem(library, id, form, offset).exchange() for offset in range(4)}) == 1


@pytest.mark.parametrize(("id", "form"), FORMS)
def test_coins_come_from_the_users_source_in_draws_of_32_bytes(library, id, form):
    kem = Kem(library, id, form)
    pk, *_ = kem.exchange()
    for call, length in (
        (kem.keypair, kem.scheme.keygen_coins_bytes),
        (lambda *coins: kem.enc(pk, *coins), kem.scheme.encaps_coins_bytes),
    ):
        source = RandomSource(library)
        assert call() == call(b"".join(source.draws))
        assert [len(draw) for draw in source.draws] == [32] * (length // 32)


@pytest.mark.parametrize(("id", "form"), FORMS)
def test_a_failure_of_any_draw_clears_the_outputs(library, id, form):
    kem, scheme = Kem(library, id, form), SCHEMES[id]
    pk, *_ = kem.exchange()
    for good_draws in range(scheme.keygen_coins_bytes // 32):
        source = RandomSource(library, good_draws)
        assert kem.keypair() == (NO_RANDOMNESS, bytes(scheme.pk_bytes), bytes(kem.sk_bytes))
        assert len(source.draws) == good_draws + 1
    for good_draws in range(scheme.encaps_coins_bytes // 32):
        source = RandomSource(library, good_draws)
        assert kem.enc(pk) == (NO_RANDOMNESS, bytes(scheme.ct_bytes), bytes(scheme.ss_bytes))
        assert len(source.draws) == good_draws + 1


@pytest.mark.parametrize(("id", "form"), ML_KEM_FORMS)
def test_a_bad_key_clears_the_outputs(library, id, form):
    kem = Kem(library, id, form)
    pk, sk, ct, ss = kem.exchange()
    assert kem.enc(refused_pk(pk), bytes(32)) == (BAD_KEY, bytes(len(ct)), bytes(len(ss)))
    assert kem.dec(ct, refused_sk(sk)) == (BAD_KEY, bytes(len(ss)))


def test_the_default_source_is_the_operating_system(load_library):
    library = load_library(("ml-kem-512",))
    assert library.kemsoc_init(ctypes.c_size_t(0)) == OK
    first, second = (Kem(library, "ml-kem-512", "").keypair() for _ in range(2))
    assert first[0] == second[0] == OK and first != second

    long_draw = ctypes.create_string_buffer(1000)
    assert library.kemsoc_randombytes(long_draw, ctypes.c_size_t(1000)) == OK
    assert bytes(16) not in long_draw.raw


def test_without_an_operating_system_there_is_no_default_source(load_library):
    library = load_library(("ml-kem-512",), ("-ffreestanding",))
    assert Kem(library, "ml-kem-512", "").keypair()[0] == NO_RANDOMNESS
