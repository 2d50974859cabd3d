"""An accelerator that is built for ML-KEM alone."""

import pytest

from kemsoc.soc.accel.features import Features
from kemsoc.spec.isa import COMMANDS, Distribution
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import KYBER, RINGS, SCHEMES, Family
from tests.soc.accel.bench import build
from tests.soc.accel.bench.bench import Timing
from tests.soc.accel.bench.generator import random_program

ML_KEM = [scheme for scheme in SCHEMES.values() if scheme.family is Family.ML_KEM]
FEATURES = Features.of(ML_KEM)


@pytest.fixture(scope="module")
def library():
    return build.library(*(scheme.id for scheme in ML_KEM))


def test_it_needs_one_ring_and_three_distributions():
    assert FEATURES.rings == (KYBER,)
    assert FEATURES.distributions == {Distribution.UNIFORM12, Distribution.BINOMIAL2, Distribution.BINOMIAL3}
    assert not (FEATURES.chacha or FEATURES.decoding or FEATURES.reconciliation)


def test_no_schemes_are_refused():
    with pytest.raises(ValueError, match="at least one scheme"):
        Features.of([])


def test_random_programs(bench):
    for seed in range(20):
        bench.check(random_program(KYBER, seed, features=FEATURES), Timing.drawn(seed))


def test_what_was_left_out_is_unsupported(bench):
    program = random_program(KYBER, 0, steps=20, features=FEATURES)
    for ring in RINGS:
        if ring != KYBER:
            bench.write("begin", ring=RINGS.index(ring))
            assert bench.wait().cause is Cause.UNSUPPORTED
    absent = [
        COMMANDS["SAMPLE"].encode(distribution=each) for each in Distribution if each not in FEATURES.distributions
    ]
    for word in (*absent, COMMANDS["SEND_KEYSTREAM"].encode(), COMMANDS["DECODE"].encode()):
        bench.queue(program)
        bench.write("command", value=word)
        assert bench.wait().cause is Cause.UNSUPPORTED
        bench.check(program)
