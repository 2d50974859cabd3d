import random
from collections import deque
from itertools import repeat

import pytest

from kemsoc.model.codec import pack
from kemsoc.soc.accel.features import Features
from kemsoc.soc.accel.reader import Reader
from kemsoc.soc.accel.transfer.packer import Packer
from kemsoc.soc.accel.transfer.unpacker import Unpacker
from tests.soc.accel.bench.configurations import DEFAULT, LARGEST, ML_KEM, SMALLEST, on
from tests.soc.accel.streams import configure, join, pace, pulse, simulate

# Each pair of a chunk and a word, with the widest and the narrowest coefficients.
EVERY_WIDTH = on(
    [SMALLEST, Features.of(None, 4), DEFAULT, Features.of(None, 32), LARGEST, Features.of(ML_KEM, 32, bus_bits=64)]
)
BOTH_SPEEDS = pytest.mark.parametrize("gaps", [False, True], ids=["at_full_speed", "with_gaps"])
FEED_LATENCY = 4  # from the arithmetic engine's FIFO through the scaler


def cases(features):
    """For each width, some fields and the words that they make."""
    rng = random.Random(0)
    for width in rng.sample(features.field_widths, len(features.field_widths)):
        fields = [2**width - 1] * 16 + [0] * 16 + rng.choices(range(2**width), k=96)
        yield width, fields, join(8, features.bus_bits // 8, pack(width, fields))


@EVERY_WIDTH
@BOTH_SPEEDS
def test_packer_at_every_width(features, gaps):
    packer, bits, rng = Packer(features), features.coefficient_bits, random.Random(1)
    paces = pace(0) if gaps else repeat(True)

    async def testbench(ctx):
        for width, fields, words in cases(features):
            await configure(ctx, packer, width=width)
            noisy = [field | rng.getrandbits(bits - width) << width for field in fields]
            chunks = deque(join(bits, features.size.codec_lanes, noisy))
            least = max(len(chunks), len(words))
            under_way, announced, shown = deque([None] * FEED_LATENCY), [], []
            while (
                chunks or any(each is not None for each in under_way) or any(announced[-2:]) or not ctx.get(packer.idle)
            ):
                feeding = bool(chunks) and ctx.get(packer.may_feed) and next(paces)
                under_way.append(chunks.popleft() if feeding else None)
                chunk = under_way.popleft()
                ctx.set(packer.feed, feeding)
                ctx.set(packer.i.valid, chunk is not None)
                ctx.set(packer.i.payload.as_value(), rng.getrandbits(128) if chunk is None else chunk)
                *_, announce, word = await ctx.tick().sample(packer.announce, packer.word)
                announced.append(announce)
                shown.append(word)
            assert [shown[cycle + 2] for cycle, announce in enumerate(announced) if announce] == words
            assert gaps or len(shown) <= least + FEED_LATENCY + 4

    simulate(packer, testbench)


@EVERY_WIDTH
@BOTH_SPEEDS
def test_unpacker_at_every_width(features, gaps):
    unpacker, bits, rng = Unpacker(features), features.coefficient_bits, random.Random(1)
    paces = pace(0) if gaps else repeat(True)

    async def testbench(ctx):
        for width, fields, words in cases(features):
            await configure(ctx, unpacker, width=width)
            await pulse(ctx, unpacker.start)
            left, under_way, chunks, steps = deque(words), deque([0] * Reader.LATENCY), [], 0
            while left or not ctx.get(unpacker.needs_word) or not ctx.get(unpacker.idle):
                needs_word = ctx.get(unpacker.needs_word)
                stepping = (bool(left) or not needs_word) and next(paces)
                under_way.append(left.popleft() if stepping and needs_word else rng.getrandbits(features.bus_bits))
                ctx.set(unpacker.step, stepping)
                ctx.set(unpacker.word, under_way.popleft())
                *_, valid, chunk = await ctx.tick().sample(unpacker.o.valid, unpacker.o.payload.as_value())
                chunks += [chunk] * valid
                steps += stepping
            assert chunks == join(bits, features.size.codec_lanes, [field << bits - width for field in fields])
            assert steps == max(len(chunks), len(words))

    simulate(unpacker, testbench)
