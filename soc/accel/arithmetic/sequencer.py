"""Turns arithmetic commands into one operation on words a cycle."""

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import ARITHMETIC, OPERAND_ENTRIES, ArithmeticOp, Source
from kemsoc.spec.schemes import Layout

from ..features import BUTTERFLIES, RING_SHAPE, Features
from . import microcode
from .hazards import ROW_WORDS
from .microcode import STEP, Exchange
from .transforms import scrambled_bits

WORDS = OPERAND_ENTRIES // BUTTERFLIES  # of the accumulator, and of the operand store
COLUMN_BITS = (ROW_WORDS - 1).bit_length()


class Addend(enum.Enum, shape=2):
    ZERO = 0
    FIRST = 1
    STREAM = 2


class Multiplicand(enum.Enum, shape=1):
    SECOND = 0
    STREAM = 1


class Multiplier(enum.Enum, shape=2):
    TWIDDLE = 0
    OPERAND = 1
    WRAPPED = 2
    WRAPPED_NEIGHBOUR = 3  # from the other lane of the pair


class Operation(data.Struct):
    """Reads the accumulator's words `first` and `second`, and writes the butterflies' sums and differences back."""

    first: range(WORDS)
    second: range(WORDS)
    operand: range(WORDS)
    twiddle_base: range(microcode.MAX_TWIDDLE_WORDS)
    twiddle_offset: range(WORDS)
    before: Exchange
    after: Exchange
    addend: Addend
    multiplicand: Multiplicand
    multipliers: data.ArrayLayout(Multiplier, 2)  # of the even and of the odd lanes
    chain: 1
    write_first: 1
    write_second: 1
    keep: 1
    emit: 1


class Sequencer(wiring.Component):
    """`o` is registered, and does nothing in a cycle in which the stream is empty or there is no `room` to emit.

    Passes follow each other with only the pause that `hazards` asks for. A word is taken from the stream in the first
    of the cycles that use it; `swap` asks for its neighbouring lanes to change places.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(ARITHMETIC)),
                "source": Out(Source),
                "stream_valid": In(1),
                "stream_ready": Out(1),
                "swap": Out(1),
                "room": In(1),
                "forget": Out(1),
                "may_forget": In(1),
                "may_keep": In(1),
                "o": Out(Operation),
                "issued": Out(1),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        features = self._features

        def constant(of: object) -> Signal:
            return features.constant(m, self.ring, of)

        last_word, last_row = constant(lambda ring: ring.n // BUTTERFLIES - 1), constant(lambda ring: ring.rows - 1)
        interleaved = constant(lambda ring: ring.layout is Layout.INTERLEAVED)
        in_rows = constant(lambda ring: ring.layout is Layout.ROWS)

        command, running = Signal(ARITHMETIC), Signal()
        transform, streams, multiplies, keeps, forgets = (
            Signal(name=name) for name in ("transform", "streams", "multiplies", "keeps", "forgets")
        )
        cycle, row = Signal(range(WORDS)), Signal(range(8))
        step_number, next_step = Signal(range(microcode.STEPS)), Signal(range(microcode.STEPS))
        steps = microcode.assemble(features.rings).steps
        m.submodules.steps = rom = Memory(shape=STEP, depth=len(steps), init=steps)
        port = rom.read_port()
        step = port.data
        m.d.comb += port.addr.eq(Cat(next_step, self.ring)), next_step.eq(step_number)
        m.d.sync += step_number.eq(next_step)

        # A product spends a cycle on each row of the result, for each word of the stream.
        go, word_done, pass_done, finishes = Signal(), Signal(), Signal(), Signal()
        pause = Signal.like(step.pause)
        needs = [self.stream_valid | ~streams, self.room | ~command.emit, self.may_keep | ~keeps]
        m.d.comb += [
            go.eq(running & ~forgets & (pause == 0) & ((row != 0) | Cat(needs).all())),
            word_done.eq(go & (~multiplies | (row == last_row))),
            pass_done.eq(word_done & (cycle == Mux(transform, last_word >> 1, last_word))),
            self.forget.eq(running & forgets & self.may_forget),
            finishes.eq((pass_done & step.last) | self.forget),
            self.source.eq(command.source),
            self.stream_ready.eq(go & streams & (row == 0)),
            self.commands.ready.eq(~running | finishes),
            self.idle.eq(~running),
        ]
        with m.If(go):
            m.d.sync += row.eq(Mux(word_done, 0, row + 1))
        with m.If(word_done):
            m.d.sync += cycle.eq(Mux(pass_done, 0, cycle + 1))
        with m.If(pass_done):
            m.d.comb += next_step.eq(step_number + 1)
            m.d.sync += pause.eq(step.pause)
        with m.Elif(pause != 0):
            m.d.sync += pause.eq(pause - 1)

        with m.If(self.commands.ready):
            new = self.commands.payload
            op = ArithmeticOp
            m.d.sync += [
                running.eq(self.commands.valid),
                command.eq(new),
                transform.eq(new.op.as_value().matches(op.NTT, op.INTT)),
                streams.eq(new.op.as_value().matches(op.LOAD, op.ADD, op.SCALE_ADD, op.KEEP_STREAM, op.MULTIPLY)),
                multiplies.eq(new.op == op.MULTIPLY),
                keeps.eq(new.op.as_value().matches(op.KEEP, op.KEEP_STREAM)),
                forgets.eq(new.op == op.FORGET),
            ]
            with m.Switch(new.op):
                with m.Case(op.NTT):
                    m.d.comb += next_step.eq(microcode.FIRST_FORWARD)
                with m.Case(op.INTT):
                    m.d.comb += next_step.eq(microcode.FIRST_INVERSE)
                with m.Case(op.KEEP, op.KEEP_STREAM):
                    m.d.comb += next_step.eq(microcode.WRAP_FACTORS)
                with m.Default():
                    m.d.comb += next_step.eq(microcode.FIRST_FACTOR | new.factor.as_value())

        o = Signal(Operation)
        m.d.sync += self.o.eq(o), self.issued.eq(go)
        # Every slot of a ring with several has a power of two of words.
        slot = constant(lambda ring: ring.n // BUTTERFLIES % WORDS if 2 * ring.n <= OPERAND_ENTRIES else 0)
        base = Mux(command.slot[0], slot, 0) | Mux(command.slot[1], slot << 1, 0)
        m.d.comb += [
            o.first.eq(cycle),
            o.second.eq(o.first),
            o.operand.eq(base | cycle),
            o.twiddle_base.eq(step.base),
            o.twiddle_offset.eq((cycle >> step.shift) & ~(WORDS - 1 << step.span)),
            o.write_first.eq(go),
            o.emit.eq(go & command.emit),
        ]
        with m.If(~multiplies & command.scrambled):
            scrambled = constant(scrambled_bits)
            for bits in {scrambled_bits(ring) for ring in features.rings} - {0}:
                with m.If(scrambled == bits):
                    m.d.comb += o.first.eq(Cat(cycle[:bits][::-1], cycle[bits:]))

        with m.Switch(command.op):
            with m.Case(ArithmeticOp.LOAD):
                m.d.comb += o.multiplicand.eq(Multiplicand.STREAM)
            with m.Case(ArithmeticOp.ADD):
                m.d.comb += o.addend.eq(Addend.FIRST), o.multiplicand.eq(Multiplicand.STREAM)
            with m.Case(ArithmeticOp.SCALE_ADD):
                m.d.comb += o.addend.eq(Addend.STREAM)
            with m.Case(ArithmeticOp.KEEP):
                m.d.comb += o.addend.eq(Addend.FIRST), o.keep.eq(go)
            with m.Case(ArithmeticOp.KEEP_STREAM):
                m.d.comb += o.addend.eq(Addend.STREAM), o.multiplicand.eq(Multiplicand.STREAM), o.keep.eq(go)
            with m.Case(ArithmeticOp.NTT, ArithmeticOp.INTT):
                m.d.comb += [
                    o.first.eq(Array(Cat(cycle[:bit], 0, cycle[bit:]) for bit in range(len(cycle)))[step.position]),
                    o.second.eq(o.first | (1 << step.position)),
                    o.before.eq(step.before),
                    o.after.eq(step.after),
                    o.addend.eq(Addend.FIRST),
                    o.write_second.eq(go & ~step.half),
                ]
            with m.Case(ArithmeticOp.MULTIPLY):
                m.d.comb += o.addend.eq(Mux(command.fresh, Addend.ZERO, Addend.FIRST))
                m.d.comb += o.multiplicand.eq(Multiplicand.STREAM)
                m.d.comb += [each.eq(Multiplier.OPERAND) for each in o.multipliers]
                with m.If(interleaved & (row == 0)):
                    # (a0, a1) · (s0, s0), then (a1, a0) · (zeta s1, s1).
                    m.d.comb += o.multipliers[1].eq(Multiplier.WRAPPED_NEIGHBOUR), o.write_first.eq(0), o.emit.eq(0)
                with m.Elif(interleaved):
                    m.d.comb += o.multipliers[0].eq(Multiplier.WRAPPED_NEIGHBOUR), o.chain.eq(1), self.swap.eq(1)
                with m.Elif(in_rows):
                    column, stream_row = cycle[:COLUMN_BITS], cycle[COLUMN_BITS:]
                    wraps = row < stream_row
                    m.d.comb += o.first.eq(Cat(column, row))
                    m.d.comb += o.operand.eq(base | Cat(column, (row - stream_row + Mux(wraps, last_row + 1, 0))[:3]))
                    with m.If(wraps):
                        m.d.comb += [each.eq(Multiplier.WRAPPED) for each in o.multipliers]
                    with m.If(stream_row != 0):
                        m.d.comb += o.addend.eq(Addend.FIRST)
        return m
