import random

import pytest

from kemsoc.model.symmetric import chacha20
from kemsoc.soc.accel.hash.chacha import NOISE_BLOCKS, ChaCha20
from kemsoc.spec.sizes import SIZES
from tests.soc.accel.hash.blocks import read_hash
from tests.soc.accel.streams import join, pulse, simulate, until

BLOCK_BYTES = 64


@pytest.mark.parametrize(("bits", "cores"), sorted({(size.hash_bits, size.chacha_cores) for size in SIZES.values()}))
def test_key_streams_one_after_another(bits, cores):
    unit, rng = ChaCha20(bits, cores), random.Random(0)
    # The key, the nonce's byte, whether it is a digest, and how late the reader is. This one stalls the rounds.
    cases = [(b"\xff" * 32, 0xFF, True, 0), (rng.randbytes(32), 0x5A, False, 12), (bytes(32), 3, True, 50)]

    async def testbench(ctx):
        for key, byte, digest, delay in cases:
            await until(ctx, unit.idle)
            ctx.set(unit.nonce, byte)
            ctx.set(unit.purpose.digest, digest)
            for word in join(8, bits // 8, key):
                ctx.set(unit.key.payload, word)
                await pulse(ctx, unit.key.valid)
            nonce, blocks = byte.to_bytes(8, "big" if digest else "little"), cores if digest else NOISE_BLOCKS
            assert await read_hash(ctx, unit.o, cores * BLOCK_BYTES, delay) == chacha20(
                key, nonce, blocks * BLOCK_BYTES
            )

    simulate(unit, testbench)
