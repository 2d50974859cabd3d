"""An engine's end of a FIFO that it reads."""

from amaranth import Module, Shape, Signal, Value
from amaranth.hdl import ShapeLike
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .fifo import outlet
from .pipeline import staged


class Reader(wiring.Component):
    """Hands out a FIFO's words in parts of the shape `part`, lowest first. One part a cycle, with no stalls.

    fifo      : Out  To the FIFO, whose words have the shape `word`.
    available : Out  A part may be requested in this cycle.
    request   : In   Asks for it.
    payload   : Out  That part, `LATENCY` cycles later.
    """

    LATENCY = 2

    def __init__(self, word: ShapeLike, part: ShapeLike) -> None:
        self._width = Shape.cast(part).width
        self._parts, rest = divmod(Shape.cast(word).width, self._width)
        if rest or self._parts & (self._parts - 1):
            raise ValueError(f"a word of {word} is not a power of two of parts of {part}")
        super().__init__({"fifo": Out(outlet(word)), "available": Out(1), "request": In(1), "payload": Out(part)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        part = Signal(range(self._parts))  # the next to be requested
        with m.If(self.request):
            m.d.sync += part.eq(part + 1)
        m.d.sync += self.fifo.take.eq(self.request & part.all())
        # The FIFO has not yet counted a word that is being taken.
        m.d.comb += self.available.eq(self.fifo.holds.bit_select(self.fifo.take, 1))

        requested = staged(m, part, "part", first=0, last=self.LATENCY)[self.LATENCY]
        m.d.comb += self.payload.eq(Value.cast(self.fifo.payload).word_select(requested, self._width))
        return m
