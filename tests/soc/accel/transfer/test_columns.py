"""Decode, HelpRec and Rec beside their thresholds, with gaps. `tests/soc/accel/sweep` has the whole ranges."""

import random

import pytest

from kemsoc.model import codec
from kemsoc.model.codec import MESSAGE_BITS
from kemsoc.model.reconciliation import help_rec, rec
from kemsoc.soc.accel.features import HINT_BITS, Features
from kemsoc.soc.accel.transfer.columns import Columns, Mode
from kemsoc.spec.schemes import COMPACT768, NEWHOPE512, NEWHOPE1024, RINGS
from tests.soc.accel.streams import configure, flow_through, join, pulse, simulate, split, until

EVERY_WIDTH = pytest.mark.parametrize("butterflies", [4, 8, 32], ids=["2_lanes", "4_lanes", "8_lanes"])


def from_columns(columns):
    return [each for row in zip(*columns, strict=True) for each in row]


def straddling(ring, rng, decide):
    """Pairs of columns, one step apart, on which `decide` differs. It takes a polynomial and gives a bit a column."""
    rows, pairs = ring.n // MESSAGE_BITS, MESSAGE_BITS // 2

    def decisions(columns):
        return decide(from_columns([column for column in columns for _ in range(2)]))[::2]

    ends = [[None] * pairs, [None] * pairs]
    while any(None in end for end in ends):
        columns = [rng.choices(range(ring.q), k=rows) for _ in range(pairs)]
        for index, (column, bit) in enumerate(zip(columns, decisions(columns), strict=True)):
            ends[bit][index] = column

    def between(a, b):
        """Halfway from a to b in each row, or, once they are neighbours in all, one step along."""
        middle = [x + int((y - x) / 2) for x, y in zip(a, b, strict=True)]
        if middle == a:
            row = next(row for row in range(rows) if a[row] != b[row])
            middle[row] = b[row]
        return middle

    for _ in range(ring.bits + rows):
        middles = [between(a, b) for a, b in zip(*ends, strict=True)]
        for index, (column, bit) in enumerate(zip(middles, decisions(middles), strict=True)):
            ends[bit][index] = column
    assert all(sum(abs(x - y) for x, y in zip(a, b, strict=True)) == 1 for a, b in zip(*ends, strict=True))
    return from_columns([column for pair in zip(*ends, strict=True) for column in pair])


def in_pairs(rng, limit, count):
    """Random fields, equal for the two columns of a pair."""
    return [field for field in rng.choices(range(limit), k=count // 2) for _ in range(2)]


async def run(ctx, unit, ring, mode, fields):
    lanes, bits = len(unit.i.payload), len(unit.i.payload[0])
    await configure(ctx, unit, ring=RINGS.index(ring), mode=mode)
    await pulse(ctx, unit.start)
    chunks = await flow_through(ctx, unit, join(bits, lanes, fields), Columns.LATENCY)
    assert ctx.get(unit.idle)
    assert ctx.get(unit.wiping) == (mode in (Mode.DECODE, Mode.RECONCILE))
    await until(ctx, ~unit.wiping)
    assert ctx.get(unit.clean) == (mode in (Mode.DECODE, Mode.RECONCILE))
    return split(HINT_BITS, lanes, chunks)


@EVERY_WIDTH
def test_decode_beside_its_threshold(butterflies):
    unit = Columns(Features.of(None, butterflies))

    async def testbench(ctx):
        for ring in (COMPACT768, NEWHOPE512):
            x = straddling(ring, random.Random(0), lambda x, ring=ring: codec.unpack(1, codec.decode(ring, x)))
            assert await run(ctx, unit, ring, Mode.DECODE, x) == [0, 1] * (MESSAGE_BITS // 2)

    simulate(unit, testbench)


@EVERY_WIDTH
def test_help_rec_beside_its_threshold(butterflies):
    unit, ring, rng = Columns(Features.of(None, butterflies)), NEWHOPE1024, random.Random(0)
    bits = in_pairs(rng, 2, MESSAGE_BITS)
    dither = codec.pack(1, bits)
    # The low bit of a column's last hint tells which of the two grids was nearer.
    x = straddling(ring, rng, lambda x: [hint % 2 for hint in help_rec(ring, x, dither)[-MESSAGE_BITS:]])

    async def testbench(ctx):
        assert await run(ctx, unit, ring, Mode.DITHER, bits) == []
        assert await run(ctx, unit, ring, Mode.HELP, x) == []
        assert await run(ctx, unit, ring, Mode.PUT_HINTS, x) == help_rec(ring, x, dither)

    simulate(unit, testbench)


@EVERY_WIDTH
def test_rec_beside_its_threshold(butterflies):
    unit, ring, rng = Columns(Features.of(None, butterflies)), NEWHOPE1024, random.Random(0)
    hints = in_pairs(rng, 4, ring.n)
    x = straddling(ring, rng, lambda x: codec.unpack(1, rec(ring, x, hints)))

    async def testbench(ctx):
        assert await run(ctx, unit, ring, Mode.GET_HINTS, hints) == []
        assert await run(ctx, unit, ring, Mode.RECONCILE, x) == [0, 1] * (MESSAGE_BITS // 2)

    simulate(unit, testbench)
