from kemsoc.soc.accel.command_queue import CommandQueue
from tests.soc.accel.streams import pace, pulse, simulate

DEPTH = 8


def test_it_keeps_every_command_that_does_not_overflow():
    queue, paces = CommandQueue(8, DEPTH), pace(0)

    async def testbench(ctx):
        kept, taken = [], []
        assert ctx.get(queue.empty)
        for command in range(2 * DEPTH):
            ctx.set(queue.i.payload, command)
            ctx.set(queue.i.valid, 1)
            kept += [] if ctx.get(queue.overflow) else [command]
            await pulse(ctx, queue.i.valid)
        while not ctx.get(queue.empty):
            ctx.set(queue.o.ready, next(paces))
            *_, moves, command = await ctx.tick().sample(queue.o.valid & queue.o.ready, queue.o.payload)
            taken += [command] * moves
        assert taken == kept == list(range(len(kept)))
        assert DEPTH <= len(kept) < 2 * DEPTH

    simulate(queue, testbench)
