"""Where an engine's commands wait."""

from amaranth import Module, Shape
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from .gather import flow


class CommandQueue(wiring.Component):
    """Holds at least `depth` commands. One reaches `o` three cycles after it went in.

    i        : In   The commands.
    overflow : Out  This one has found the queue full, and is lost.
    o        : Out  The oldest, from a register: a block RAM's output comes too late in the cycle to be decoded.
    empty    : Out  None waits.
    """

    def __init__(self, shape: ShapeLike, depth: int) -> None:
        self._width, self._depth = Shape.cast(shape).width, depth
        super().__init__({"i": In(flow(shape)), "overflow": Out(1), "o": Out(stream.Signature(shape)), "empty": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.fifo = fifo = SyncFIFOBuffered(width=self._width, depth=self._depth + 1)
        m.d.comb += fifo.w_data.eq(self.i.payload)
        m.d.comb += fifo.w_en.eq(self.i.valid)
        m.d.comb += self.overflow.eq(self.i.valid & ~fifo.w_rdy)
        m.d.comb += fifo.r_en.eq(self.o.ready | ~self.o.valid)
        with m.If(fifo.r_en):
            m.d.sync += self.o.payload.eq(fifo.r_data)
            m.d.sync += self.o.valid.eq(fifo.r_rdy)
        m.d.comb += self.empty.eq((fifo.level == 0) & ~self.o.valid)
        return m
