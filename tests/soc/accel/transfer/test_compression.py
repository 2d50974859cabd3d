"""Each unit alone with stalls, and then over its whole range in Verilator."""

import random

import pytest

from kemsoc.model import codec
from kemsoc.soc.accel.features import ENTRY_BITS, Features
from kemsoc.soc.accel.transfer.compression import (
    MAX_COMPRESSED,
    MAX_DOUBLED,
    Compressor,
    Decompressor,
    DoubleCompressor,
    compressed_widths,
)
from kemsoc.spec.isa import MAX_WIDTH, Coding
from kemsoc.spec.schemes import KYBER, RINGS, SCHEMES
from tests.soc.accel.bench.model import decompress
from tests.soc.accel.bench.program import Program
from tests.soc.accel.streams import configure, exchange, join, simulate, split

EVERY_RING = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)


def assert_codes(unit, ring, cases):
    async def testbench(ctx):
        for width, coding, fields, expected in cases:
            await configure(ctx, unit, ring=RINGS.index(ring), width=width, coding=coding)
            pairs = join(ENTRY_BITS, 2, fields)
            assert split(ENTRY_BITS, 2, await exchange(ctx, unit.i, pairs, unit.o, len(pairs), seed=width)) == expected

    simulate(unit, testbench)


def some(limit):
    return [0, limit - 1, *random.Random(limit).choices(range(limit), k=30)]


def covering(ring, limit):
    """Polynomials that hold every value below `limit`."""
    return [[value % limit for value in range(first, first + ring.n)] for first in range(0, limit, ring.n)]


def test_every_scheme_compresses_exactly():
    for scheme in SCHEMES.values():
        assert {scheme.du, scheme.dv} - {scheme.ring.bits} <= set(compressed_widths(scheme.ring.q))


@EVERY_RING
def test_compressor(ring):
    x = some(ring.q)
    cases = [(width, Coding.ROUNDED, x, codec.compress(ring, width, x)) for width in compressed_widths(ring.q)]
    cases += [(width, Coding.RAW, x, [entry % 2**width for entry in x]) for width in (1, ring.bits, MAX_WIDTH)]
    assert_codes(Compressor(Features.of()), ring, cases)


def test_the_double_compressor_joins_narrow_fields():
    unit, x = DoubleCompressor(Features.of()), some(KYBER.q)

    async def testbench(ctx):
        for width in range(1, MAX_DOUBLED + 1):
            fields = codec.compress(KYBER, width, x)
            firsts = [field for index, field in enumerate(fields) if index % 4 < 2]
            for both, expected in ((1, join(width, 2, fields)), (0, firsts)):
                await configure(ctx, unit, ring=RINGS.index(KYBER), width=width, coding=Coding.ROUNDED, both=both)
                pairs = await exchange(ctx, unit.i, join(ENTRY_BITS, 4, x), unit.o, len(x) // 4, seed=width)
                assert split(ENTRY_BITS, 2, pairs) == expected

    simulate(unit, testbench)


@EVERY_RING
def test_decompressor(ring):
    modes = [(MAX_WIDTH, Coding.RAW), *((width, coding) for width in (1, 4, MAX_COMPRESSED) for coding in Coding)]
    cases = [(*mode, some(2 ** mode[0]), decompress(ring, *mode, some(2 ** mode[0]))) for mode in modes]
    assert_codes(Decompressor(Features.of()), ring, cases)


@EVERY_RING
def test_compression_of_every_entry(bench, ring):
    for x in covering(ring, ring.q):
        program, widths = Program(ring), compressed_widths(ring.q)
        program.feed("LOAD", x, emit=1)
        blocks = program.model.blocks
        written = [program.write("PACK", blocks=blocks, width=width, coding=Coding.ROUNDED, hold=1) for width in widths]
        bench.run(program)
        for width, where in zip(widths, written, strict=True):
            assert codec.unpack(width, bench.memory[where]) == codec.compress(ring, width, x)


@EVERY_RING
@pytest.mark.parametrize("coding", [Coding.ROUNDED, Coding.NEGATED, Coding.FLOORED])
def test_decompression_of_every_field(bench, ring, coding):
    program, expected = Program(ring), []
    for width in range(1, MAX_COMPRESSED + 1):
        for fields in covering(ring, 2**width):
            program.feed("LOAD", fields, width, coding, emit=1)
            expected.append((program.write_emitted(), [x % ring.q for x in decompress(ring, width, coding, fields)]))
    bench.run(program)
    for where, entries in expected:
        assert codec.unpack(ENTRY_BITS, bench.memory[where]) == entries
