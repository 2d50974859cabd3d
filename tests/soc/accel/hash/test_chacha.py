import random

from kemsoc.model.symmetric import chacha20
from kemsoc.soc.accel.hash.chacha import ChaCha20
from tests.soc.accel.streams import exchange, join, pulse, simulate, split


def test_key_streams_one_after_another():
    unit, rng = ChaCha20(), random.Random(0)
    cases = [
        (rng.randbytes(32), 0x5A, False, 4096),
        (b"\xff" * 32, 0xFF, True, 136),
        (bytes(32), 0, False, 8),
        (rng.randbytes(32), 3, True, 64),
    ]

    async def testbench(ctx):
        for key, byte, last, length in cases:
            ctx.set(unit.nonce, byte)
            ctx.set(unit.nonce_last, last)
            await pulse(ctx, unit.start)
            lanes = await exchange(ctx, unit.key, join(8, 8, key), unit.o, length // 8, seed=length)
            nonce = byte.to_bytes(8, "big" if last else "little")
            assert bytes(split(8, 8, lanes)) == chacha20(key, nonce, length)

    simulate(unit, testbench)
