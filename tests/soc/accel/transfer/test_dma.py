# amaranth: UnusedElaboratable=no
import random

import pytest

from kemsoc.soc.accel.transfer.dma import BURST_WORDS, CycleType, Dma
from tests.soc.accel.streams import exchange, join, pulse, simulate

ORIGIN, SIZE = WINDOW = 0x8000, 1024


class Slave:
    """A memory with registered answers. In a burst it fetches the next word before it has seen the address."""

    def __init__(self, bus, *, bursts=True, wait_rate=0.0, failing=False):
        self.bus, self.bursts, self.wait_rate, self.failing = bus, bursts, wait_rate, failing
        self.memory, self.cycles = bytearray(random.Random(1).randbytes(SIZE)), 0

    async def serve(self, ctx):
        bus, rng, ack, expected, bursting = self.bus, random.Random(2), False, None, False
        async for _, _, asked, we, adr, sel, cti, word in ctx.tick().sample(
            bus.cyc & bus.stb, bus.we, bus.adr, bus.sel, bus.cti, bus.dat_w
        ):
            self.cycles += asked
            start = 4 * adr - ORIGIN
            assert 0 <= start < SIZE or not asked, "an address outside the window"
            assert asked or not bursting, "a burst that pauses"
            if ack:
                assert asked and adr == expected
                for byte in range(4):
                    if we and sel >> byte & 1:
                        self.memory[start + byte] = word >> 8 * byte & 0xFF
                bursting = cti is CycleType.INCREMENTING
                assert not (bursting and (adr + 1) % BURST_WORDS == 0), "a burst that leaves its block"
            expected, start = adr + ack, start + 4 * ack
            answers = asked and (not ack or (self.bursts and bursting)) and rng.random() >= self.wait_rate
            ack = bool(answers and not self.failing)
            ctx.set(bus.ack, ack)
            ctx.set(bus.err, answers and self.failing)
            ctx.set(bus.dat_r, int.from_bytes(self.memory[start : start + 4], "little") if ack else rng.getrandbits(32))


async def start(ctx, dma, offset, words, *, write):
    ctx.set(dma.transfer, {"address": ORIGIN + offset, "words": words, "write": write})
    await pulse(ctx, dma.start)


async def finish(ctx, dma):
    for _ in range(1000):
        if ctx.get(dma.idle):
            return
        await ctx.tick()
    raise AssertionError("the transfer does not end")


@pytest.mark.parametrize("bursts", [False, True], ids=["classic", "bursting"])
@pytest.mark.parametrize("wait_rate", [0, 0.4])
def test_reads_and_writes_at_every_alignment(bursts, wait_rate):
    dma, rng = Dma(WINDOW), random.Random(0)
    slave = Slave(dma.bus, bursts=bursts, wait_rate=wait_rate)
    spans = [(0, 1), (4 * BURST_WORDS - 4, 2), (4 * BURST_WORDS - 8, 3), (SIZE - 36, 8), (200, 70)]

    async def testbench(ctx):
        for offset, words in ((first + shift, words) for first, words in spans for shift in range(4)):
            await start(ctx, dma, offset, words, write=False)
            read = await exchange(ctx, dma.i, [], dma.o, words, seed=offset)
            assert read == join(8, 4, slave.memory[offset : offset + 4 * words])
            await finish(ctx, dma)

            data, expected = rng.randbytes(4 * words), slave.memory.copy()
            expected[offset : offset + len(data)] = data
            await start(ctx, dma, offset, words, write=True)
            await exchange(ctx, dma.i, join(8, 4, data), dma.o, 0, seed=offset)
            await finish(ctx, dma)
            assert slave.memory == expected
        assert not ctx.get(dma.outside | dma.bus_error)

    simulate(dma, testbench, slave.serve)


def test_a_read_waits_for_a_taker_that_stalls_for_long():
    dma = Dma(WINDOW)
    slave = Slave(dma.bus)

    async def testbench(ctx):
        await start(ctx, dma, 3, 100, write=False)
        await ctx.tick().repeat(200)
        assert await exchange(ctx, dma.i, [], dma.o, 100) == join(8, 4, slave.memory[3:403])

    simulate(dma, testbench, slave.serve)


def test_a_burst_moves_a_word_a_cycle():
    dma, words = Dma(WINDOW), 4 * BURST_WORDS
    slave = Slave(dma.bus)

    async def testbench(ctx):
        await start(ctx, dma, 0, words, write=False)
        await exchange(ctx, dma.i, [], dma.o, words, stalls=False)
        assert slave.cycles == words + words // BURST_WORDS

    simulate(dma, testbench, slave.serve)


@pytest.mark.parametrize(
    ("offset", "failing", "expected"), [(-1, False, (1, 0)), (SIZE - 7, False, (1, 0)), (0, True, (0, 1))]
)
def test_faults(offset, failing, expected):
    dma = Dma(WINDOW)

    async def testbench(ctx):
        await start(ctx, dma, offset, 2, write=False)
        await ctx.tick().repeat(20)
        assert (ctx.get(dma.outside), ctx.get(dma.bus_error)) == expected

    simulate(dma, testbench, Slave(dma.bus, failing=failing).serve)


@pytest.mark.parametrize(("offset", "outside"), [(0, 0), (128, 1), (255, 1), (256, 0), (384, 1)])
def test_a_window_of_two_ranges_leaves_out_what_lies_between(offset, outside):
    dma = Dma((ORIGIN, 128, ORIGIN + 256, 128))

    async def testbench(ctx):
        await start(ctx, dma, offset, 2, write=False)
        await ctx.tick().repeat(20)
        assert ctx.get(dma.outside) == outside

    simulate(dma, testbench, Slave(dma.bus).serve)


def test_a_transfer_crosses_ranges_that_touch_and_stops_at_a_gap():
    dma = Dma((ORIGIN + 128, 128, ORIGIN + 512, 128, ORIGIN, 128))
    slave = Slave(dma.bus)
    before, data = bytes(slave.memory), random.Random(3).randbytes(64)

    async def testbench(ctx):
        for offset in (101, 530):
            await start(ctx, dma, offset, 16, write=False)
            assert await exchange(ctx, dma.i, [], dma.o, 16) == join(8, 4, before[offset : offset + 64])
            await finish(ctx, dma)
        assert not ctx.get(dma.outside)
        await start(ctx, dma, 225, 16, write=True)
        await exchange(ctx, dma.i, join(8, 4, data), dma.o, 0)
        await ctx.tick().repeat(100)
        assert ctx.get(dma.outside)
        assert slave.memory == before[:225] + data[:31] + before[256:]

    simulate(dma, testbench, slave.serve)


@pytest.mark.parametrize("window", [(0, 0), (4, 128), (0, 100), (-128, 256), (2**32 - 128, 256)])
def test_the_window_is_whole_blocks(window):
    with pytest.raises(ValueError, match="whole blocks"):
        Dma(window)
