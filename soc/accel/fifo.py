"""A FIFO that keeps no trace of what has passed through it."""

from amaranth import Module, Mux, Shape, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out


class WipedFifo(wiring.Component):
    """One word a cycle each way; a word reaches `o` three cycles after it went in.

    Words that have been read are overwritten with zeros in the cycles that the writer leaves free. Reset drops the
    contents, which are then wiped likewise, even while reset is held. `clean` means that no word is left, at `o` too.

    Words read while `hold` is high stay in the FIFO, and a pulse on `rewind` offers them again. `level` counts the
    words that take room.
    """

    def __init__(self, shape: ShapeLike, depth: int) -> None:
        if depth < 4 or depth & (depth - 1):
            raise ValueError(f"depth must be a power of two from 4 up, not {depth}")
        self._width, self.depth = Shape.cast(shape).width, depth
        super().__init__(
            {
                "i": In(stream.Signature(shape)),
                "o": Out(stream.Signature(shape)),
                "hold": In(1),
                "rewind": In(1),
                "level": Out(range(depth + 1)),
                "clean": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = memory = Memory(shape=self._width, depth=self.depth, init=[])
        read, write = memory.read_port(), memory.write_port()

        # In order round the ring: wiped <= freed <= fetched <= stored <= head. Each has one bit more than an address.
        # They outlive a reset, so that the wipe knows what is left. Any value at power-on is harmless.
        wiped, freed, fetched, stored, head = (
            Signal(range(2 * self.depth), reset_less=True, name=name)
            for name in ("wiped", "freed", "fetched", "stored", "head")
        )
        enable = Signal(reset_less=True)
        address = Signal(range(self.depth), reset_less=True)
        settled = Signal(reset_less=True)
        dropping = Signal(init=1)
        word = Signal(self._width)

        push, free = Signal(), Signal()
        m.d.comb += push.eq(self.i.valid & self.i.ready)
        m.d.comb += free.eq(self.o.valid & self.o.ready & ~self.hold)
        m.d.sync += stored.eq(head), dropping.eq(0)
        # Both handshakes come late in the cycle, so they choose a sum rather than enter one.
        with m.If(push != free):
            m.d.sync += self.level.eq(Mux(push, self.level + 1, self.level - 1))

        # A register, since it reaches far back into the writer.
        full = self.level[-1] | (push & (self.level == self.depth - 1))
        m.d.sync += self.i.ready.eq(~full | free)

        m.d.sync += word.eq(Mux(push, self.i.payload, 0))
        m.d.sync += enable.eq(push | (wiped != freed)), address.eq(Mux(push, head, wiped))
        with m.If(push):
            m.d.sync += head.eq(head + 1)
        # A writer that laps the wipe does its work for it.
        with m.If(Mux(push, head == wiped ^ self.depth, wiped != freed)):
            m.d.sync += wiped.eq(wiped + 1)
        m.d.comb += write.en.eq(enable), write.addr.eq(address), write.data.eq(word)

        m.d.comb += read.en.eq(~self.o.valid | self.o.ready), read.addr.eq(fetched), self.o.payload.eq(read.data)
        with m.If(free):
            m.d.sync += freed.eq(freed + 1)
        with m.If(dropping):
            m.d.sync += freed.eq(head), fetched.eq(head), stored.eq(head)
        with m.Elif(self.rewind):
            m.d.sync += fetched.eq(freed), self.o.valid.eq(0)
        with m.Elif(read.en):
            m.d.sync += fetched.eq(fetched + (fetched != stored)), self.o.valid.eq(fetched != stored)

        m.d.sync += settled.eq((wiped == head) & ~enable)
        m.d.comb += self.clean.eq(settled & ~enable)
        return m
