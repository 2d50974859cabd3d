# amaranth: UnusedElaboratable=no
import random
from itertools import repeat

import pytest
from amaranth import ResetInserter, Signal

from kemsoc.soc.accel import fifo as fifo_module
from kemsoc.soc.accel.fifo import COUNTED_WORDS, WipedFifo
from tests.soc.accel.streams import pace, pulse, simulate, until

DEPTH = 16


def words(count, seed=0):
    return random.Random(seed).choices(range(1, 2**16), k=count)


@pytest.fixture
def memories(monkeypatch):
    """The memories that FIFOs make, since no port shows a word that has been read."""
    made, memory = [], fifo_module.Memory

    def recorded(**arguments):
        made.append(memory(**arguments))
        return made[-1]

    monkeypatch.setattr(fifo_module, "Memory", recorded)
    return made


async def exchange(ctx, fifo, items, count, writes, reads):
    """Writes `items` to an empty FIFO with a margin of 1, and returns the first `count`. Checks its flags too."""
    written, taken, results = 0, 0, []
    earlier = [0] * (1 + fifo._show_ahead)  # `written` in the last cycles; the words of the first may be taken
    has_room = False
    while written < len(items) or taken < count:
        level = written - taken
        assert ctx.get(fifo.o.holds) == 2 ** min(level, COUNTED_WORDS) - 1
        writing = written < len(items) and has_room and next(writes)
        taking = taken < min(earlier[0], count) and next(reads)
        ctx.set(fifo.i.valid, writing)
        ctx.set(fifo.i.payload, items[written] if writing else 0xFFFF)
        ctx.set(fifo.o.take, taking)
        shown = ctx.get(fifo.o.payload)
        await ctx.tick()
        if taking:
            results.append(shown if fifo._show_ahead else ctx.get(fifo.o.payload))
        has_room = ctx.get(fifo.i.room)
        assert has_room == (level < fifo._depth - 1)
        earlier, written, taken = [*earlier[1:], written], written + writing, taken + taking
    ctx.set(fifo.i.valid, 0)
    ctx.set(fifo.o.take, 0)
    return results


@pytest.mark.parametrize("depth", [4, DEPTH])
def test_words_come_out_in_order(depth):
    fifo, items = WipedFifo(16, depth, margin=1), words(1000)

    async def testbench(ctx):
        assert await exchange(ctx, fifo, items, len(items), pace(0), pace(1)) == items

    simulate(fifo, testbench)


def test_it_can_show_the_oldest_word_ahead():
    fifo, items = WipedFifo(16, DEPTH, margin=1, show_ahead=True), words(1000)

    async def testbench(ctx):
        assert await exchange(ctx, fifo, items, len(items), pace(0), pace(1)) == items

    simulate(fifo, testbench)


@pytest.mark.parametrize("margin", [1, 2, 7, DEPTH - 1])
def test_the_margin_is_left_when_room_falls(margin):
    fifo, items = WipedFifo(16, DEPTH, margin=margin), words(DEPTH)

    async def testbench(ctx):
        rooms, results = [], []
        for item in items:
            ctx.set(fifo.i.payload, item)
            await pulse(ctx, fifo.i.valid)
            await ctx.tick()
            rooms.append(ctx.get(fifo.i.room))
        assert rooms == [1] * (DEPTH - margin - 1) + [0] * (margin + 1)
        while ctx.get(fifo.o.holds):
            await pulse(ctx, fifo.o.take)
            results.append(ctx.get(fifo.o.payload))
        assert results == items

    simulate(fifo, testbench)


@pytest.mark.parametrize("show_ahead", [False, True], ids=["plain", "show_ahead"])
@pytest.mark.parametrize("cause", ["reading", "short reset", "held reset"])
def test_clean_means_that_no_word_is_left(memories, cause, show_ahead):
    fifo, reset, rng = WipedFifo(16, DEPTH, margin=1, show_ahead=show_ahead), Signal(), random.Random(cause)

    async def testbench(ctx):
        for seed in range(20):
            items = words(rng.randint(1, 5 * DEPTH), seed)
            taken = len(items) if cause == "reading" else max(0, len(items) - rng.randint(1, DEPTH - 1))
            # At full speed the writer leaves the wipe no cycle, and laps it.
            paces = (pace(seed), pace(seed + 1)) if seed % 2 else (repeat(True), repeat(True))
            assert await exchange(ctx, fifo, items, taken, *paces) == items[:taken]
            assert not ctx.get(fifo.clean)
            if cause != "reading":
                await pulse(ctx, reset)
                ctx.set(reset, cause == "held reset")
            assert await until(ctx, fifo.clean) <= DEPTH + 4
            assert [ctx.get(memories[0].data[address]) for address in range(DEPTH)] == [0] * DEPTH
            assert (ctx.get(fifo.o.payload), ctx.get(fifo.o.holds)) == (0, 0)
            ctx.set(reset, 0)

    simulate(ResetInserter(reset)(fifo), testbench)


@pytest.mark.parametrize(
    ("depth", "margin", "complaint"),
    [(24, 1, "power of two"), (2, 1, "power of two"), (8, 0, "margin"), (8, 8, "margin")],
)
def test_impossible_sizes_are_refused(depth, margin, complaint):
    with pytest.raises(ValueError, match=complaint):
        WipedFifo(8, depth, margin=margin)
