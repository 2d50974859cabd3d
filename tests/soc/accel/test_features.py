"""What a build leaves out, and how it answers a program that asks for it."""

import pytest

from kemsoc.errors import InputError
from kemsoc.soc.accel.features import Features
from kemsoc.spec.isa import Coding, Distribution, Source, Vector
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import KYBER, RINGS, SCHEMES, Family
from tests.soc.accel.bench.configurations import DEFAULT, EVERY, LARGEST, ML_KEM, SMALLEST, on
from tests.soc.accel.bench.generator import random_program
from tests.soc.accel.bench.program import encode


def test_ml_kem_needs_one_ring_and_three_distributions():
    assert SMALLEST.rings == (KYBER,)
    assert SMALLEST.distributions == (Distribution.UNIFORM12, Distribution.BINOMIAL2, Distribution.BINOMIAL3)
    assert not any(getattr(SMALLEST, unit) for unit in ("chacha", "prefixes", "scaling", "decoding", "reconciliation"))
    assert (SMALLEST.coefficient_bits, SMALLEST.sample_bits, SMALLEST.field_widths) == (12, 12, (1, 4, 5, 10, 11, 12))


def test_only_larger_sizes_have_further_sources():
    assert DEFAULT.sources == (Source.UNPACKED, Source.SAMPLED)
    assert Features.of(None, 16).sources == (*DEFAULT.sources, Source.SAMPLED_AHEAD)
    assert LARGEST.sources == (*DEFAULT.sources, Source.SAMPLED_AHEAD, Source.SAMPLED_HALVES)


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_a_build_for_a_scheme_packs_its_ciphertexts(scheme):
    features = Features.of([scheme])
    # The second part of NewHope-USENIX's is hints.
    widths = {scheme.du} if scheme.family is Family.NEWHOPE_USENIX else {scheme.du, scheme.dv}
    assert widths <= {width for _, width in features.packings(scheme.ring)}
    assert set(features.packings(scheme.ring)) <= set(features.unpackings(scheme.ring))


def test_impossible_builds_are_refused():
    with pytest.raises(ValueError, match="at least one scheme"):
        Features.of([])
    with pytest.raises(InputError, match="4, 8, 16 or 32, not 12"):
        Features.of(None, 12)
    for butterflies, bus_bits in ((16, 64), (32, 128), (8, 16)):
        with pytest.raises(ValueError, match=f"cannot have a bus of {bus_bits} bits"):
            Features.of(None, butterflies, bus_bits=bus_bits)


def assert_unsupported(bench, features, words):
    program = random_program(features, KYBER, 0, steps=20)
    for word in words:
        bench.queue(program)
        bench.write("command", value=word)
        assert bench.wait().cause is Cause.UNSUPPORTED
        bench.check(program)


@on([features for features in EVERY if features.schemes == ML_KEM])
def test_what_ml_kem_does_not_need_is_unsupported(bench, features):
    for ring in RINGS:
        if ring != KYBER:
            bench.write("begin", ring=RINGS.index(ring))
            assert bench.wait().cause is Cause.UNSUPPORTED
    words = [encode("SAMPLE", distribution=each) for each in Distribution if each not in features.distributions]
    words += [encode("KEYSTREAM"), encode("DECODE"), encode("ADD_SCALED", slot=Vector.SPARE)]
    words += [encode("ABSORB_SEED", with_byte=1), encode("PACK", coding=Coding.ROUNDED, width=3)]
    assert_unsupported(bench, features, words)


@on([features for features in EVERY if features.size.sample_fifos == 1])
def test_a_small_size_cannot_sample_ahead(bench, features):
    words = [encode("LOAD", source=source) for source in (Source.SAMPLED_AHEAD, Source.SAMPLED_HALVES)]
    assert_unsupported(bench, features, [*words, encode("SAMPLE_AHEAD")])
