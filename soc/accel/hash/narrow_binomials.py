"""Turns a chunk into noise with η = 2 or 3, which takes no arithmetic."""

from amaranth import Array, Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import SAMPLINGS, Distribution

from ..features import RING_SHAPE, Features
from ..gather import flow
from ..pipeline import among, lookup, staged
from .candidates import is_wide
from .squeezer import chunk_layout

VALUE_BITS = 3  # from -3 to 3


class NarrowBinomials(wiring.Component):
    """One coefficient a cycle for each 8 bits of a word, with `latency` cycles of latency and no stalls.

    ring : In   Gives q.
    i    : In   Chunks. Those of other distributions are ignored.
    o    : Out  The coefficients, below q.
    idle : Out  None is under way.
    """

    def __init__(self, features: Features, distributions: tuple[Distribution, ...], latency: int) -> None:
        self._features, self._latency = features, latency
        self._etas = {each: SAMPLINGS[each].eta for each in distributions if not is_wide(SAMPLINGS[each])}
        self._lanes = features.size.hash_bits // 8
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "i": In(flow(chunk_layout(features.size.hash_bits))),
                "o": Out(flow(features.samples(self._lanes))),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        chunk = self.i.payload
        ours = self.i.valid & among(chunk.purpose.distribution, self._etas)
        valid = staged(m, ours, "valid", first=0, last=self._latency)
        m.d.comb += self.o.valid.eq(valid[self._latency])
        m.d.comb += self.idle.eq(~Cat(*valid.values())[1:].any())

        values = Signal(data.ArrayLayout(VALUE_BITS, self._lanes))
        for number, (distribution, eta) in enumerate(self._etas.items()):

            def difference(bits: int, eta: int = eta) -> int:
                return (bits % 2**eta).bit_count() - (bits >> eta).bit_count()

            with m.If(chunk.purpose.distribution == distribution if number else 1):
                for lane in range(self._lanes):
                    m.d.comb += values[lane].eq(lookup(chunk.bits.word_select(lane, 2 * eta), difference, VALUE_BITS))

        negatives = [
            self._features.constant(m, self.ring, f"q_less_{less}", lambda ring, less=less: ring.q - less)
            for less in (3, 2, 1)
        ]
        residues = Array([0, 1, 2, 3, negatives[0], *negatives])  # no value is -4
        for lane, value in enumerate(staged(m, values, "values", first=0, last=self._latency)[self._latency]):
            m.d.comb += self.o.payload[lane].eq(residues[value])
        return m
