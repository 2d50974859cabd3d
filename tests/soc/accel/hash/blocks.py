"""The squeezer's side of a buffer of output."""

from tests.soc.accel.streams import pulse, until


async def read_block(ctx, block, length, delay=0):
    """Accepts a block after `delay` cycles, and releases it as early as is allowed. Returns its bytes and `final`."""
    size, data = len(block.word) // 8, b""
    await until(ctx, block.offered)
    for _ in range(delay):
        await ctx.tick()
    final = ctx.get(block.final)
    await pulse(ctx, block.accept)
    assert ctx.get(block.word) == 0
    ctx.set(block.reading, 1)
    for index in range(length // size):
        ctx.set(block.index, index)
        ctx.set(block.release, index == length // size - 3)
        await ctx.tick()
        data += ctx.get(block.word).to_bytes(size, "little")
    ctx.set(block.reading, 0)
    return data, final


async def read_hash(ctx, block, length, delay=0):
    """`length` bytes of each block, up to the final one."""
    data, final = b"", False
    while not final:
        more, final = await read_block(ctx, block, length, delay)
        data += more
    return data
