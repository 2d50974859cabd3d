# amaranth: UnusedElaboratable=no
import random
from itertools import repeat

import pytest
from amaranth import Module
from amaranth.lib import wiring

from kemsoc.soc.accel.fifo import WipedFifo
from kemsoc.soc.accel.reader import Reader
from tests.soc.accel.streams import join, pace, simulate

EVERY_RATIO = pytest.mark.parametrize("parts", [1, 2, 4])


def read(parts, data, writes, reads):
    """Sends bytes through a FIFO. Returns those that the reader gave, and the cycles in which they were requested."""
    m, words, requests, payloads = Module(), join(8, parts, data), [], []
    m.submodules.fifo = fifo = WipedFifo(8 * parts, 16, margin=2)
    m.submodules.reader = reader = Reader(8 * parts, 8)
    wiring.connect(m, reader.fifo, fifo.o)

    async def testbench(ctx):
        for cycle in range(6 * len(data)):
            writing = bool(words) and ctx.get(fifo.i.room) and next(writes)
            ctx.set(fifo.i.valid, writing)
            ctx.set(fifo.i.payload, words.pop(0) if writing else 0)
            requesting = ctx.get(reader.available) and next(reads)
            ctx.set(reader.request, requesting)
            requests.extend([cycle] * requesting)
            payloads.append(ctx.get(reader.payload))
            await ctx.tick()

    simulate(m, testbench)
    return bytes(payloads[cycle + Reader.LATENCY] for cycle in requests), requests


@EVERY_RATIO
def test_parts_come_lowest_first(parts):
    data = random.Random(parts).randbytes(240)
    slowly = (each and number % parts == 0 for number, each in enumerate(pace(0)))
    assert read(parts, data, slowly, pace(1))[0] == data


@EVERY_RATIO
def test_a_part_a_cycle(parts):
    data = random.Random(parts).randbytes(80)
    result, requests = read(parts, data, repeat(True), repeat(True))
    assert (result, requests[-1] - requests[0]) == (data, len(data) - 1)


@pytest.mark.parametrize("word", [12, 24])
def test_a_word_is_a_power_of_two_of_parts(word):
    with pytest.raises(ValueError, match="power of two"):
        Reader(word, 8)
