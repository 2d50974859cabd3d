"""Brings a word of the stream from one of the FIFOs."""

from amaranth import Cat, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import Source

from ..features import Features
from ..fifo import outlet
from ..gather import Gather
from ..pipeline import staged


def stream_ports(features: Features) -> dict[Source, wiring.Signature]:
    """The FIFOs that this size has."""
    lanes = features.size.stream_lanes
    ports = {Source.UNPACKED: outlet(features.coefficients(lanes)), Source.SAMPLED: outlet(features.samples(lanes))}
    return ports | ({Source.SAMPLED_AHEAD: ports[Source.SAMPLED]} if features.size.sample_fifos > 1 else {})


def streams_signature(features: Features) -> wiring.Signature:
    return wiring.Signature({source.name.lower(): Out(port) for source, port in stream_ports(features).items()})


class Intake(wiring.Component):
    """A word comes in `parts` parts, one a cycle. No stalls.

    fifos     : Out  To the FIFOs.
    source    : In   The one to read.
    available : Out  It has a whole word. Only true while no parts are left to request.
    request   : In   Asks for that word.
    o         : Out  The word, from `parts` + 2 cycles later until the next one.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        self.parts = features.size.butterflies // features.size.stream_lanes
        super().__init__(
            {
                "fifos": Out(streams_signature(features)),
                "source": In(Source),
                "available": Out(1),
                "request": In(1),
                "o": Out(features.samples(features.size.butterflies)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        part = self._features.samples(self._features.size.stream_lanes)
        m.submodules.gather = gather = Gather(part, self.o.shape())

        # Stage 0 asks for each part, stage 1 takes it, and in stage 2 it is here.
        wanted = Cat(*staged(m, self.request, "requested", first=0, last=self.parts - 1).values()).any()
        source2 = staged(m, self.source, "source", first=0, last=2)[2]
        m.d.comb += gather.i.valid.eq(staged(m, wanted, "wanted", first=0, last=2)[2])
        for number, source in enumerate(stream_ports(self._features)):
            fifo = getattr(self.fifos, source.name.lower())
            m.d.sync += fifo.take.eq(wanted & (self.source == source))
            with m.If(self.source == source):
                # The FIFO has not yet counted a part that is being taken.
                m.d.comb += self.available.eq(fifo.holds[self.parts - 1 :].bit_select(fifo.take, 1))
            with m.If(source2 == source if number else 1):
                for lane, coefficient in zip(gather.i.payload, fifo.payload, strict=True):
                    m.d.comb += lane.eq(coefficient)

        with m.If(gather.o.valid):
            m.d.sync += self.o.eq(gather.o.payload)
        return m
