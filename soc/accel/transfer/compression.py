"""Compress and Decompress, each as one multiplication and a fixed shift."""

from functools import cache

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import MAX_WIDTH, Coding
from kemsoc.spec.schemes import RINGS

from ..features import ENTRY_BITS, RING_SHAPE, Features
from ..pipeline import delayed
from .packing import PAIR, WIDTH, low_bits

MAX_COMPRESSED = 11
MAX_DOUBLED = MAX_WIDTH // 2
_SHIFT = 24
_SETTINGS = {"ring": In(RING_SHAPE), "width": In(WIDTH), "coding": In(Coding)}


def _multiplier(q: int, width: int) -> int:
    return (2 ** (_SHIFT + width) + q // 2) // q


@cache
def compressed_widths(q: int) -> tuple[int, ...]:
    """The widths at which the multiplication is exact for every entry."""
    return tuple(
        width
        for width in range(1, MAX_COMPRESSED + 1)
        if all(
            (x * _multiplier(q, width) + 2 ** (_SHIFT - 1)) >> _SHIFT == ((x << width) + q // 2) // q for x in range(q)
        )
    )


class _Coder(wiring.Component):
    """A pair a cycle, with three cycles of latency. The other inputs must be steady for two cycles before the first."""

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__({**_SETTINGS, "i": In(stream.Signature(PAIR)), "o": Out(stream.Signature(PAIR))})


class Compressor(_Coder):
    """round(2^width · x / q) mod 2^width for `compressed_widths`, or x mod 2^width if RAW."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        multiplier, mask = Signal(_SHIFT), Signal(MAX_WIDTH)
        m.d.sync += mask.eq(low_bits(self.width, MAX_WIDTH)), multiplier.eq(0)
        for ring in self._features.rings:
            for width in compressed_widths(ring.q):
                selected = self.ring == RINGS.index(ring) if len(self._features.rings) > 1 else 1
                with m.If(selected & (self.width == width)):
                    m.d.sync += multiplier.eq(_multiplier(ring.q, width))

        m.d.comb += self.i.ready.eq(~self.o.valid | self.o.ready)
        with m.If(self.i.ready):
            m.d.sync += self.o.valid.eq(delayed(m, self.i.valid, 2))
            for i, o in zip(self.i.payload, self.o.payload, strict=True):
                x1 = delayed(m, i)
                x2, scaled2 = delayed(m, x1), delayed(m, x1 * multiplier)
                # Rounding has a stage of its own, for chips on which the product takes two multipliers and a sum.
                rounded2 = scaled2[_SHIFT:][:MAX_COMPRESSED] + scaled2[_SHIFT - 1]
                m.d.sync += o.eq(Mux(self.coding == Coding.RAW, x2, rounded2) & mask)
        return m


class DoubleCompressor(wiring.Component):
    """Two compressors side by side, with four cycles of latency.

    With `both`, for widths up to `MAX_DOUBLED`, each gives its pair as one field of twice the width, so that the packer
    takes four entries a cycle. Without it, `o` is the first one's pair.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        ports = {"both": In(1), "i": In(stream.Signature(data.ArrayLayout(PAIR, 2))), "o": Out(stream.Signature(PAIR))}
        super().__init__({**_SETTINGS, **ports})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.first, m.submodules.second = halves = [Compressor(self._features) for _ in range(2)]
        m.d.comb += self.i.ready.eq(halves[0].i.ready)
        for half, pair in zip(halves, self.i.payload, strict=True):
            m.d.comb += [getattr(half, name).eq(getattr(self, name)) for name in _SETTINGS]
            m.d.comb += half.i.payload.eq(pair), half.i.valid.eq(self.i.valid)
            m.d.comb += half.o.ready.eq(~self.o.valid | self.o.ready)
        with m.If(halves[0].o.ready):
            m.d.sync += self.o.valid.eq(halves[0].o.valid), self.o.payload.eq(halves[0].o.payload)
            with m.If(self.both):
                for half, field in zip(halves, self.o.payload, strict=True):
                    low, high = (entry[:MAX_DOUBLED] for entry in half.o.payload)
                    m.d.sync += field.eq(low | high << self.width[: MAX_DOUBLED.bit_length()])
        return m


class Decompressor(_Coder):
    """q · y / 2^width, rounded or floored; q less that if NEGATED; or y itself if RAW."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        q = self._features.constant(m, self.ring, lambda ring: ring.q)
        multiplier, half = Signal(ENTRY_BITS + MAX_COMPRESSED - 1), Signal(MAX_COMPRESSED)
        scaled_q = (q << MAX_COMPRESSED) >> self.width
        m.d.sync += multiplier.eq(Mux(self.coding == Coding.RAW, 2**MAX_COMPRESSED, scaled_q))
        m.d.sync += half[-1].eq(self.coding != Coding.FLOORED)

        m.d.comb += self.i.ready.eq(~self.o.valid | self.o.ready)
        with m.If(self.i.ready):
            m.d.sync += self.o.valid.eq(delayed(m, self.i.valid, 2))
            for i, o in zip(self.i.payload, self.o.payload, strict=True):
                y1 = delayed(m, i)
                x2 = delayed(m, y1 * multiplier + half)[MAX_COMPRESSED:][:ENTRY_BITS]
                m.d.sync += o.eq(Mux(self.coding == Coding.NEGATED, q - x2, x2))
        return m
