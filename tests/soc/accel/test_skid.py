"""The stage that registers a stream's `ready`."""

import pytest

from kemsoc.soc.accel.skid import SkidBuffer
from tests.soc.accel.streams import exchange, simulate


@pytest.mark.parametrize("seed", range(3))
def test_every_word_passes_once_and_in_order(seed):
    unit, words = SkidBuffer(10), list(range(600))

    async def testbench(ctx):
        assert await exchange(ctx, unit.i, words, unit.o, len(words), seed=seed) == words

    simulate(unit, testbench)


def test_it_adds_no_cycle_and_its_ready_does_not_follow_the_readers():
    unit = SkidBuffer(8)

    async def testbench(ctx):
        ctx.set(unit.i.valid, 1)
        ctx.set(unit.i.payload, 7)
        assert (ctx.get(unit.o.valid), ctx.get(unit.o.payload), ctx.get(unit.i.ready)) == (1, 7, 1)
        await ctx.tick()  # the reader has stalled
        ctx.set(unit.i.payload, 8)
        ctx.set(unit.o.ready, 1)
        assert (ctx.get(unit.o.payload), ctx.get(unit.i.ready)) == (7, 0)
        await ctx.tick()
        assert (ctx.get(unit.o.payload), ctx.get(unit.i.ready)) == (8, 1)

    simulate(unit, testbench)
