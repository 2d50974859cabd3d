"""Joins narrow words into wide ones."""

from amaranth import Cat, Module, Shape, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


def flow(shape: ShapeLike) -> stream.Signature:
    """A stream that cannot be stalled."""
    return stream.Signature(shape, always_ready=True)


class Gather(wiring.Component):
    """Takes a part a cycle, with no latency and no stalls. A word may be a single part.

    i : In   The parts, lowest first.
    o : Out  The word, which is valid together with its last part.
    """

    def __init__(self, part: ShapeLike, word: ShapeLike) -> None:
        self._width = Shape.cast(part).width
        self._parts, rest = divmod(Shape.cast(word).width, self._width)
        if rest or self._parts & (self._parts - 1):
            raise ValueError(f"a word of {word} is not a power of two of parts of {part}")
        super().__init__({"i": In(flow(part)), "o": Out(flow(word))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        earlier = Signal(self._width * (self._parts - 1))  # the parts before this one
        count = Signal(range(self._parts))  # of those that belong to this word
        word = Cat(earlier, self.i.payload)
        m.d.comb += self.o.payload.eq(word)
        m.d.comb += self.o.valid.eq(self.i.valid & count.all())
        with m.If(self.i.valid):
            m.d.sync += earlier.eq(word[self._width :])
            m.d.sync += count.eq(count + 1)
        return m
