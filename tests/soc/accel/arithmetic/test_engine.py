"""The arithmetic commands on extreme entries. They run in Verilator, where a transform takes milliseconds."""

import random

import pytest

from kemsoc.model import arithmetic, codec
from kemsoc.soc.accel.features import ENTRY_BITS
from kemsoc.spec.isa import Factor
from kemsoc.spec.schemes import RINGS, Layout
from tests.soc.accel.bench.bench import Timing
from tests.soc.accel.bench.program import Program

pytestmark = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)

STALLING = Timing(wait_percent=70)


def polynomials(ring, limit):
    rng, extremes = random.Random(limit), (0, 1, ring.q - 1, limit - 1)
    return [[limit - 1] * ring.n, rng.choices(extremes, k=ring.n), rng.choices(range(limit), k=ring.n)]


def result(bench, program):
    """The polynomial that the program's last command emits."""
    written = program.write_emitted()
    bench.run(program, STALLING)
    return codec.unpack(ENTRY_BITS, bench.memory[written])


def test_ntt(bench, ring):
    for x in polynomials(ring, ring.q):
        program = Program(ring)
        program.feed("LOAD", x)
        program.add("NTT")
        program.add("SCALE", emit=1)
        assert result(bench, program) == arithmetic.ntt(ring, x)


def test_intt_and_a_sum(bench, ring):
    for x, addend in zip(polynomials(ring, ring.q), polynomials(ring, ring.q + 1), strict=True):
        program = Program(ring)
        program.feed("LOAD", x)
        program.add("INTT")
        program.feed("SCALE_ADD", addend, factor=Factor.UNTWIST, scrambled=ring.layout is Layout.COMPLETE, emit=1)
        assert result(bench, program) == arithmetic.add(ring, arithmetic.intt(ring, x), addend)


@pytest.mark.parametrize(("factor", "power"), [(Factor.ONE, 0), (Factor.MU, -16), (Factor.MU_INVERSE, 16)])
def test_sums_of_unreduced_entries(bench, ring, factor, power):
    program, terms = Program(ring), polynomials(ring, 2**ENTRY_BITS)
    program.feed("LOAD", terms[0], factor=factor)
    program.feed("ADD", terms[1], factor=factor)
    program.feed("ADD", terms[2], factor=factor, emit=1)
    assert result(bench, program) == [x * pow(2, power, ring.q) % ring.q for x in arithmetic.add(ring, *terms)]


def test_a_sum_of_products_over_every_slot(bench, ring):
    operands = polynomials(ring, min(2 * ring.q, 2**ENTRY_BITS))
    for first, x in enumerate(polynomials(ring, 2**ENTRY_BITS)):
        program = Program(ring)
        kept = [operands[(first + slot) % len(operands)] for slot in range(len(program.model.operands))]
        for slot, operand in enumerate(kept):
            program.feed("KEEP_STREAM", operand, slot=slot)
        for slot in range(len(kept)):
            program.feed("MULTIPLY", x, slot=slot, fresh=slot == 0)
        program.add("SCALE", emit=1)
        assert result(bench, program) == arithmetic.add(ring, *(arithmetic.multiply(ring, x, each) for each in kept))
