"""The RAM that the CPU and DMA share, against a bytearray."""

import random

import pytest
from litex.gen import LiteXModule
from litex.gen.sim import run_simulation
from litex.soc.interconnect import wishbone

from kemsoc.soc.system.memory import SharedMemory

SIZE = 256


class Bench(LiteXModule):
    def __init__(self, width):
        self.cpu, self.dma = wishbone.Interface(), wishbone.Interface(data_width=width)
        self.memory = SharedMemory("sram", SIZE, width)
        self.port = self.memory.port_for([self.cpu, self.dma])


def burst(bus, first, beats):
    """`beats` has a word and its byte enables for each write, or None for each read. Returns words and cycles."""
    seen, cycles = [], 0
    for number, beat in enumerate(beats):
        word, enables = beat or (0, 0)
        is_last = number == len(beats) - 1
        yield [bus.cyc.eq(1), bus.stb.eq(1), bus.we.eq(beat is not None), bus.adr.eq(first + number)]
        yield [bus.dat_w.eq(word), bus.sel.eq(enables)]
        yield bus.cti.eq(wishbone.CTI_BURST_END if is_last else wishbone.CTI_BURST_INCREMENTING)
        while True:
            yield
            cycles += 1
            if (yield bus.ack):
                break
        seen.append((yield bus.dat_r))
    yield [bus.cyc.eq(0), bus.stb.eq(0)]
    yield
    return seen, cycles


def traffic(bus, expected, places, seed):
    """Random bursts within the range of bytes `places`."""
    rng, step = random.Random(seed), len(bus.sel)
    for _ in range(40):
        count = rng.randint(1, 8)
        start = rng.randrange(places.start, places.stop - step * (count - 1), step)
        addresses = range(start, start + step * count, step)
        if rng.random() < 0.5:
            seen, _ = yield from burst(bus, start // step, [None] * count)
            assert seen == [int.from_bytes(expected[at : at + step], "little") for at in addresses]
            continue
        beats = [(rng.getrandbits(8 * step), rng.getrandbits(step)) for _ in addresses]
        yield from burst(bus, start // step, beats)
        for at, (word, enables) in zip(addresses, beats, strict=True):
            for lane, byte in enumerate(word.to_bytes(step, "little")):
                if enables >> lane & 1:
                    expected[at + lane] = byte


@pytest.mark.parametrize("width", [32, 64])
def test_two_masters_at_once_and_then_each_on_what_the_other_wrote(width):
    bench, expected, halves = Bench(width), bytearray(SIZE), (range(SIZE // 2), range(SIZE // 2, SIZE))
    finished = []

    def master(bus, own, other):
        yield from traffic(bus, expected, own, seed=own.start)
        finished.append(bus)
        while len(finished) < 2:
            yield
        yield from traffic(bus, expected, other, seed=own.start + 1)

    run_simulation(bench, [master(bench.cpu, *halves), master(bench.dma, *reversed(halves))])
    assert len(finished) == 2 and expected.count(0) < SIZE // 4


@pytest.mark.parametrize("beat", [None, (1, 1)], ids=["read", "write"])
def test_a_burst_takes_a_cycle_a_word_and_one_more(beat):
    bench, lengths = Bench(32), []

    def master():
        for count in (1, 2, 16):
            _, cycles = yield from burst(bench.cpu, 0, [beat] * count)
            lengths.append(cycles - count)

    run_simulation(bench, master())
    assert lengths == [1, 1, 1]
