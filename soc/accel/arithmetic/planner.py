"""Turns arithmetic commands into passes, each over one polynomial."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import ARITHMETIC, COMMANDS, VECTOR_SLOTS, ArithmeticOp, Engine, Source

from ..features import RING_SHAPE, Features, slots_of
from ..pipeline import among
from .interlock import Interlock
from .microcode import STEPS, Kind, Microcode, Start, assemble

_WITH_OTHER = [
    command.op for command in COMMANDS.values() if command.engine is Engine.ARITHMETIC and "other" in command.fields
]


def microcode_of(features: Features) -> Microcode:
    return assemble(features.rings, features.size.butterflies)


def pass_layout(features: Features) -> data.StructLayout:
    """A butterfly's `a` comes from `first`, and its `x` from `second`. Its sum goes back to `first`."""
    return data.StructLayout(
        {
            "op": ArithmeticOp,  # of its command
            "opens": 1,  # it is that command's first
            "step": microcode_of(features).layout,
            "first": range(features.slots),
            "second": range(features.slots),
            "source": Source,
            "fresh": 1,  # a product is not added to anything
            "forget": 1,  # a product leaves zeros in its operand
            "prepare": 1,  # TWIST writes its copy
            "output": 1,  # the sums also go to the transfer engine
        }
    )


class Planner(wiring.Component):
    """Offers a pass every two cycles. A command takes each step for all its polynomials before the next step, so that
    one's results have time to arrive while the others run.

    ring     : In   Chooses the steps.
    commands : In   Checked ones.
    o        : Out  The passes. One is not offered until it may start.
    running  : In   The last pass that was taken goes on in the next cycle.
    idle     : Out  There is no command.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(ARITHMETIC)),
                "o": Out(stream.Signature(pass_layout(features))),
                "running": In(1),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        features, microcode = self._features, microcode_of(self._features)
        new, planned = self.commands.payload, self.o.payload
        command = Signal(ARITHMETIC)  # the one that is being planned
        number = Signal(range(STEPS))  # of its step
        x = Signal(range(features.slots))  # the slot of this pass within the command's `slot`,
        y = Signal(range(features.slots))  # and within its `other`
        polynomials = Signal(range(VECTOR_SLOTS + 1))  # that are left in this step
        terms = Signal(range(VECTOR_SLOTS + 1))  # that are left for this polynomial; 0 except in a product
        first_term = Signal()
        stride = features.constant(m, self.ring, "stride", slots_of)

        m.submodules.steps = rom = Memory(shape=microcode.layout, depth=len(microcode.steps), init=microcode.steps)
        port = rom.read_port()
        step = port.data
        m.d.comb += port.addr.eq(Cat(number, self.ring) if len(features.rings) > 1 else number)

        last_term = terms <= 1
        twists = command.prepare | command.output
        last_step = step.last | (step.may_be_last & ~twists)
        streams = among(step.kind, [Kind.LOAD, Kind.ADD, Kind.CORRECT, Kind.PRODUCT])
        m.d.comb += planned.op.eq(command.op)
        m.d.comb += planned.step.eq(step)
        m.d.comb += planned.first.eq(Mux(step.kind == Kind.INVERSE, y, x))
        m.d.comb += planned.second.eq(Mux(among(step.kind, [Kind.ADD, Kind.FORWARD, Kind.TWIST]), x, y))
        m.d.comb += planned.source.eq(Mux(streams, command.source, Source.NONE))
        m.d.comb += planned.fresh.eq(command.fresh & first_term)
        m.d.comb += planned.forget.eq(command.forget)
        m.d.comb += planned.prepare.eq(command.prepare)
        m.d.comb += planned.output.eq(command.output & last_step & last_term)

        m.submodules.interlock = interlock = Interlock(features.slots, microcode)
        m.d.comb += interlock.reads[0].eq(x)
        m.d.comb += interlock.reads[1].eq(y)
        m.d.comb += interlock.accept.eq(self.o.valid & self.o.ready)
        m.d.comb += interlock.writes.eq(planned.first)
        # A product takes so long that the next term never has to wait for it.
        m.d.comb += interlock.pause.eq(Mux(last_term, step.pause, 0))
        m.d.comb += interlock.running.eq(self.running)

        def begin_step(of: data.View) -> None:
            m.d.sync += x.eq(of.slot)
            m.d.sync += y.eq(Mux(among(of.op, _WITH_OTHER), of.other, of.slot))
            m.d.sync += polynomials.eq(of["count"])

        with m.FSM():
            with m.State("Idle"):
                m.d.comb += self.commands.ready.eq(1)
                m.d.comb += self.idle.eq(1)
                m.d.sync += command.eq(new)
                m.d.sync += terms.eq(new.terms)
                m.d.sync += first_term.eq(1)
                m.d.sync += planned.opens.eq(1)
                begin_step(new)
                with m.Switch(new.op):
                    for op in ArithmeticOp:
                        with m.Case(op):
                            m.d.sync += number.eq(Start[op.name])
                with m.If((new.op == ArithmeticOp.NTT) & (new.source != Source.NONE)):
                    m.d.sync += number.eq(Start.LOAD_AND_NTT)
                with m.If(self.commands.valid):
                    m.next = "Fetching"

            # The ROM and the interlock each take a cycle.
            with m.State("Fetching"):
                m.next = "Offering"

            with m.State("Offering"):
                m.d.comb += self.o.valid.eq(~interlock.blocked)
                with m.If(self.o.valid & self.o.ready):
                    m.next = "Fetching"
                    m.d.sync += planned.opens.eq(0)
                    m.d.sync += first_term.eq(last_term)
                    m.d.sync += y.eq(y + stride)
                    with m.If(~last_term):
                        m.d.sync += terms.eq(terms - 1)
                    with m.Elif(polynomials != 1):
                        m.d.sync += polynomials.eq(polynomials - 1)
                        m.d.sync += x.eq(x + stride)
                        m.d.sync += terms.eq(command.terms)
                        with m.If(step.kind == Kind.PRODUCT):
                            m.d.sync += y.eq(command.other)
                    with m.Elif(~last_step):
                        m.d.sync += number.eq(number + 1)
                        begin_step(command)
                    with m.Else():
                        m.next = "Idle"
        return m
