import random

import pytest

from kemsoc.soc.accel.hash.sponge import MESSAGE, RATE_LANES, Sponge
from kemsoc.spec.isa import Function
from tests.soc.accel.bench.model import DIGEST_BYTES, HASHES
from tests.soc.accel.streams import exchange, join, pulse, simulate, split


def items(message):
    whole, extra = divmod(len(message), 8)
    lanes = [{"lane": lane} for lane in join(8, 8, message[: 8 * whole])]
    last = {"lane": int.from_bytes(message[8 * whole :], "little"), "last": 1, "extra": extra}
    return [MESSAGE.const(item).as_bits() for item in (*lanes, last)]


@pytest.mark.parametrize("function", Function)
def test_messages_that_end_around_the_edge_of_a_block(function):
    sponge, rate, rng = Sponge(), 8 * RATE_LANES[function], random.Random(function.name)
    length = DIGEST_BYTES.get(function, 2 * rate + 8)

    async def testbench(ctx):
        ctx.set(sponge.function, function)
        for size in (0, 1, 34, rate - 16, rate - 8, rate - 7, rate - 6, rate, rate + 2, 2 * rate - 8, 2 * rate + 1):
            message = rng.randbytes(size)
            await pulse(ctx, sponge.start)
            await pulse(ctx, sponge.claim)
            lanes = await exchange(ctx, sponge.i, items(message), sponge.o, length // 8, seed=size)
            assert bytes(split(8, 8, lanes)) == HASHES[function](message, length)

    simulate(sponge, testbench)


def test_start_clears_the_state_at_any_time():
    sponge = Sponge()

    async def testbench(ctx):
        for delay in (0, 1, 2, 3, 12, 24, 25, 26, 27, 28):
            ctx.set(sponge.function, Function.SHAKE128)
            await pulse(ctx, sponge.start)
            await pulse(ctx, sponge.claim)
            await exchange(ctx, sponge.i, items(b"leftovers"), sponge.o, 0)
            for _ in range(delay):
                await ctx.tick()
            ctx.set(sponge.function, Function.SHA3_256)
            await pulse(ctx, sponge.start)
            await pulse(ctx, sponge.claim)
            lanes = await exchange(ctx, sponge.i, items(b"ab"), sponge.o, 4, stalls=False)
            assert bytes(split(8, 8, lanes)) == HASHES[Function.SHA3_256](b"ab", 32)

    simulate(sponge, testbench)


def test_a_block_stays_in_the_buffer_until_the_next_hash_claims_it():
    sponge, rate = Sponge(), RATE_LANES[Function.SHAKE128]

    async def testbench(ctx):
        for function, message in ((Function.SHAKE128, b"a"), (Function.SHA3_512, b"b")):
            ctx.set(sponge.function, function)
            await pulse(ctx, sponge.start)
            if function is Function.SHAKE128:
                await pulse(ctx, sponge.claim)
            await exchange(ctx, sponge.i, items(message), sponge.o, 0)
            await ctx.tick().repeat(60)
        lanes = await exchange(ctx, sponge.i, [], sponge.o, rate)
        assert bytes(split(8, 8, lanes)) == HASHES[Function.SHAKE128](b"a", 8 * rate)
        await pulse(ctx, sponge.claim)
        lanes = await exchange(ctx, sponge.i, [], sponge.o, 8)
        assert bytes(split(8, 8, lanes)) == HASHES[Function.SHA3_512](b"b", 64)

    simulate(sponge, testbench)
