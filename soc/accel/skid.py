"""A stage that cuts the path of a stream's `ready`."""

from amaranth import Module, Mux, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class SkidBuffer(wiring.Component):
    """Passes `i` to `o` in the same cycle. `i.ready` is a register, so it falls a cycle after `o` has stalled.

    The word that is taken meanwhile waits here, and leaves first.
    """

    def __init__(self, shape: ShapeLike) -> None:
        super().__init__({"i": In(stream.Signature(shape)), "o": Out(stream.Signature(shape))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        empty = Signal(init=1)  # no word waits
        waiting = Signal.like(self.i.payload)
        m.d.comb += self.i.ready.eq(empty)
        m.d.comb += self.o.valid.eq(self.i.valid | ~empty)
        m.d.comb += self.o.payload.eq(Mux(empty, self.i.payload, waiting))
        m.d.sync += empty.eq(~self.o.valid | self.o.ready)
        with m.If(empty):
            m.d.sync += waiting.eq(self.i.payload)
        return m
