import random

from kemsoc.model.codec import pack
from kemsoc.soc.accel.features import ENTRY_BITS
from kemsoc.soc.accel.transfer.packing import Packer, Unpacker
from kemsoc.spec.isa import MAX_WIDTH
from tests.soc.accel.streams import configure, exchange, join, simulate


def cases():
    """For each width, the same fields as pairs and as words."""
    rng = random.Random(0)
    for width in rng.sample(range(1, MAX_WIDTH + 1), MAX_WIDTH):
        fields = [2**width - 1] * 32 + [0] * 32 + rng.choices(range(2**width), k=192)
        yield width, join(ENTRY_BITS, 2, fields), join(8, 4, pack(width, fields))


def test_packer_at_every_width():
    packer = Packer()

    async def testbench(ctx):
        for width, pairs, words in cases():
            await configure(ctx, packer, width=width)
            assert await exchange(ctx, packer.i, pairs, packer.o, len(words), seed=width) == words

    simulate(packer, testbench)


def test_unpacker_at_every_width():
    unpacker = Unpacker()

    async def testbench(ctx):
        for width, pairs, words in cases():
            await configure(ctx, unpacker, width=width)
            assert await exchange(ctx, unpacker.i, words, unpacker.o, len(pairs), seed=width) == pairs

    simulate(unpacker, testbench)
