"""Between 32-bit words and pairs of fields of 1 to 14 bits, least significant bit first."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import MAX_WIDTH

from ..features import ENTRY_BITS

PAIR = data.ArrayLayout(ENTRY_BITS, 2)
WIDTH = range(MAX_WIDTH + 1)


def low_bits(count: Value, width: int) -> Value:
    """A mask of the `count` lowest of `width` bits."""
    return ~(Const(2**width - 1) << count)[:width]


def _rotated(m: Module, word: Value, pairs: Value, direction: int) -> Signal:
    """`word` rotated left (1) or right (-1) by twice `pairs` bits, as two levels of four-way multiplexers."""
    stages = [Signal(32, name=f"rotated{stage}") for stage in range(3)]
    m.d.comb += stages[0].eq(word)
    for stage, step in enumerate((2, 8)):
        choices = Array(stages[stage].rotate_left(direction * step * count) for count in range(4))
        m.d.comb += stages[stage + 1].eq(choices[pairs.word_select(stage, 2)])
    return stages[-1]


def _from_pair(pairs: Value) -> Value:
    """A mask of the bits of a word from bit 2 · `pairs` up."""
    return (Const(2**32 - 1) << Cat(0, pairs))[:32]


class Packer(wiring.Component):
    """A pair a cycle, with two cycles of latency. The fields must fit `width`, and end with a word.

    A word that finds `o` taken waits in a spare register. So `i.ready` is a register too, which halves the transfer
    engine's longest handshake.
    """

    width: In(WIDTH)
    i: In(stream.Signature(PAIR))
    o: Out(stream.Signature(32))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        weight = Signal(MAX_WIDTH + 1)
        m.d.sync += weight.eq(1 << self.width)
        joined, valid = Signal(2 * MAX_WIDTH), Signal()
        partial, fill = Signal(32), Signal(4)  # in pairs of bits
        word, complete, spare, stalled = Signal(32), Signal(), Signal(32), Signal()
        m.d.comb += self.i.ready.eq(~stalled)
        with m.If(~stalled):
            # A multiplier is cheaper than a shifter.
            m.d.sync += joined.eq(self.i.payload[0] + self.i.payload[1] * weight), valid.eq(self.i.valid)
            placed, free = _rotated(m, joined, fill, 1), Signal(32)
            m.d.comb += free.eq(_from_pair(fill)), word.eq((partial & ~free) | (placed & free))
            total = fill + self.width
            m.d.comb += complete.eq(valid & total[4])
            m.d.sync += spare.eq(word), stalled.eq(complete)
            with m.If(valid):
                m.d.sync += fill.eq(total), partial.eq(Mux(total[4], placed, word))
        with m.If(~self.o.valid | self.o.ready):
            m.d.sync += self.o.payload.eq(Mux(stalled, spare, word)), self.o.valid.eq(stalled | complete), stalled.eq(0)
        return m


class Unpacker(wiring.Component):
    """A pair a cycle, with two cycles of latency. The fields must end with a word."""

    width: In(WIDTH)
    i: In(stream.Signature(32))
    o: Out(stream.Signature(PAIR))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        mask = Signal(MAX_WIDTH)
        m.d.sync += mask.eq(low_bits(self.width, MAX_WIDTH))
        joined, valid = Signal(2 * MAX_WIDTH), Signal()
        held, used = Signal(32), Signal(4)  # in pairs of bits; 0 means that nothing is held
        with m.If(~self.o.valid | self.o.ready):
            total = used + self.width
            m.d.comb += self.i.ready.eq((used == 0) | (total > 16))
            old = Mux(used == 0, 0, _from_pair(used))
            m.d.sync += joined.eq(_rotated(m, (held & old) | (self.i.payload & ~old), used, -1))
            m.d.sync += valid.eq(self.i.valid | ~self.i.ready)
            with m.If(self.i.valid | ~self.i.ready):
                m.d.sync += used.eq(total)
            with m.If(self.i.valid & self.i.ready):
                m.d.sync += held.eq(self.i.payload)
            m.d.sync += self.o.payload.eq(Cat(joined[:MAX_WIDTH] & mask, (joined >> self.width)[:MAX_WIDTH] & mask))
            m.d.sync += self.o.valid.eq(valid)
        return m
