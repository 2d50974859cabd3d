"""Decode, HelpRec and Rec beside their thresholds, with stalls. `tests/soc/accel/sweep` has the whole ranges."""

import random

import pytest

from kemsoc.model import codec
from kemsoc.model.codec import MESSAGE_BITS
from kemsoc.model.reconciliation import help_rec, rec
from kemsoc.soc.accel.features import ENTRY_BITS, Features
from kemsoc.soc.accel.transfer.columns import Columns, Mode
from kemsoc.spec.schemes import KYBER, NEWHOPE1024, RINGS
from tests.soc.accel.streams import configure, exchange, join, pulse, simulate, split

DECODING_RINGS = pytest.mark.parametrize("ring", [ring for ring in RINGS if ring != KYBER], ids=lambda ring: ring.name)


def from_columns(columns):
    return [entry for row in zip(*columns, strict=True) for entry in row]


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


async def run(ctx, unit, ring, mode, fields, count=0):
    await configure(ctx, unit, ring=RINGS.index(ring), mode=mode)
    await pulse(ctx, unit.start)
    pairs = await exchange(ctx, unit.i, join(ENTRY_BITS, 2, fields), unit.o, count // 2, seed=mode.value)
    await ctx.tick().repeat(16)
    assert ctx.get(unit.idle)
    return split(ENTRY_BITS, 2, pairs)


@DECODING_RINGS
def test_decode_beside_its_threshold(ring):
    unit = Columns(Features.of())
    x = straddling(ring, random.Random(ring.name), lambda x: codec.unpack(1, codec.decode(ring, x)))

    async def testbench(ctx):
        assert await run(ctx, unit, ring, Mode.DECODE, x, MESSAGE_BITS) == [0, 1] * (MESSAGE_BITS // 2)

    simulate(unit, testbench)


def test_help_rec_beside_its_threshold():
    unit, ring, rng = Columns(Features.of()), NEWHOPE1024, random.Random(0)
    bits = in_pairs(rng, 2, MESSAGE_BITS)
    dither = codec.pack(1, bits)
    # The low bit of a column's last hint tells which of the two grids was nearer.
    x = straddling(ring, rng, lambda x: [hint % 2 for hint in help_rec(ring, x, dither)[-MESSAGE_BITS:]])

    async def testbench(ctx):
        await run(ctx, unit, ring, Mode.DITHER, bits)
        await run(ctx, unit, ring, Mode.HELP, x)
        assert await run(ctx, unit, ring, Mode.PUT_HINTS, x, ring.n) == help_rec(ring, x, dither)

    simulate(unit, testbench)


def test_rec_beside_its_threshold():
    unit, ring, rng = Columns(Features.of()), NEWHOPE1024, random.Random(0)
    hints = in_pairs(rng, 4, ring.n)
    x = straddling(ring, rng, lambda x: codec.unpack(1, rec(ring, x, hints)))

    async def testbench(ctx):
        await run(ctx, unit, ring, Mode.GET_HINTS, hints)
        assert await run(ctx, unit, ring, Mode.RECONCILE, x, MESSAGE_BITS) == [0, 1] * (MESSAGE_BITS // 2)

    simulate(unit, testbench)
