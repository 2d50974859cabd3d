"""Turns chunks of a hash into the words of a polynomial."""

from amaranth import Cat, Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import SAMPLINGS, Distribution

from ..features import RING_SHAPE, Features
from ..gather import Gather, flow
from ..pipeline import staged
from ..resets import add_with_own_reset
from .candidates import Candidates, is_wide
from .compactor import Compactor
from .narrow_binomials import NarrowBinomials
from .squeezer import chunk_layout


class Sampler(wiring.Component):
    """A chunk a cycle, with four cycles of latency and no stalls.

    ring     : In   Gives q.
    i        : In   The chunks.
    o        : Out  Words for a FIFO of samples.
    ahead    : Out  With each: it is for the second FIFO.
    finished : Out  A uniform hash has given all its coefficients.
    failing  : Out  One has ended too soon.
    short    : Out  The same, a cycle later. The chunks that were under way are lost, and the next must continue it.
    idle     : Out  No word is under way.
    """

    LATENCY = 4

    def __init__(self, features: Features, distributions: tuple[Distribution, ...]) -> None:
        self._features, self._distributions = features, distributions
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "i": In(flow(chunk_layout(features.size.hash_bits))),
                "o": Out(flow(features.samples(features.size.stream_lanes))),
                "ahead": Out(1),
                "finished": Out(1),
                "failing": Out(1),
                "short": Out(1),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        candidates = Candidates(self._features, self._distributions)
        m.submodules.compactor = compactor = Compactor(self._features, self._distributions)
        add_with_own_reset(m, {"candidates": candidates}, compactor.failing)
        m.submodules.gather = gather = Gather(compactor.o.payload.shape(), self.o.payload.shape())
        wiring.connect(m, wiring.flipped(self.i), candidates.i)
        wiring.connect(m, candidates.o, compactor.i)
        wiring.connect(m, compactor.o, gather.i)
        wiring.connect(m, gather.o, wiring.flipped(self.o))
        m.d.comb += candidates.ring.eq(self.ring)
        m.d.comb += self.finished.eq(compactor.finished)
        m.d.comb += self.failing.eq(compactor.failing)
        m.d.comb += self.short.eq(compactor.short)
        m.d.comb += self.ahead.eq(
            staged(m, self.i.payload.purpose.ahead, "ahead", first=0, last=self.LATENCY)[self.LATENCY]
        )
        units = [candidates, compactor]

        if not all(is_wide(SAMPLINGS[each]) for each in self._distributions):
            m.submodules.narrow = narrow = NarrowBinomials(self._features, self._distributions, self.LATENCY)
            wiring.connect(m, wiring.flipped(self.i), narrow.i)
            m.d.comb += narrow.ring.eq(self.ring)
            m.d.comb += gather.i.valid.eq(compactor.o.valid | narrow.o.valid)
            m.d.comb += gather.i.payload.eq(Mux(narrow.o.valid, narrow.o.payload, compactor.o.payload))
            units.append(narrow)
        m.d.comb += self.idle.eq(Cat(unit.idle for unit in units).all())
        return m
