"""Runs the arithmetic commands."""

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import ARITHMETIC, Source

from ..features import BUTTERFLIES, ENTRY_BITS, RING_SHAPE, SAMPLE_WORD, WORD, Features
from ..hash.sampler import largest_sample
from ..pipeline import delayed
from ..ram import WipedRam
from . import microcode
from .butterfly import Butterfly, largest_product, reciprocal
from .hazards import ROUND_TRIP
from .sequencer import WORDS, Addend, Multiplicand, Sequencer
from .transforms import LANE_BITS


def _exchanged(words: list[data.View], exchange: Value) -> list[list[Value]]:
    """The two words, after the bit that tells them apart has changed places with a bit of the lane number."""

    def choices(word: int, lane: int) -> Array:
        moved = (words[lane >> bit & 1][lane & ~(1 << bit) | word << bit] for bit in range(LANE_BITS))
        return Array([words[word][lane], *moved])

    return [[choices(word, lane)[exchange] for lane in range(BUTTERFLIES)] for word in range(2)]


class ArithmeticEngine(wiring.Component):
    """Eight butterflies between the accumulator, the operand store and the streams. Names end in their stage's number.

    The accumulator has two banks, chosen by the parity of the address, so the two words of a layer never collide. An
    operand is stored both as it is and times its column's root. The pipeline never stalls: `o.ready` is not
    heeded, and `room` must promise that `o` can take `LATENCY` more words.
    """

    LATENCY = 5 + Butterfly.LATENCY

    def __init__(self, features: Features) -> None:
        for ring in features.rings:
            if largest_sample(ring.q) * (ring.q - 1) > largest_product(ring.q):
                raise ValueError(f"the multipliers cannot reduce modulo {ring.q}")
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(ARITHMETIC)),
                "samples": In(stream.Signature(SAMPLE_WORD)),
                "i": In(stream.Signature(WORD)),
                "o": Out(stream.Signature(WORD)),
                "room": In(1),
                "idle": Out(1),
                "clean": Out(1),
                "computing": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        assert self.LATENCY == ROUND_TRIP
        m = Module()
        m.submodules.sequencer = sequencer = Sequencer(self._features)
        m.submodules.operands = operands = WipedRam(2 * WORD.size, WORDS)
        m.submodules.even, m.submodules.odd = banks = [WipedRam(WORD.size, WORDS // 2) for _ in range(2)]
        words = microcode.assemble(self._features.rings).twiddles
        m.submodules.twiddles = rom = Memory(shape=WORD, depth=len(words), init=words)
        twiddles = rom.read_port()
        wiring.connect(m, wiring.flipped(self.commands), sequencer.commands)
        m.d.comb += sequencer.ring.eq(self.ring), sequencer.room.eq(self.room)

        # Stage 1: the addresses.
        stream1 = Signal(SAMPLE_WORD)
        with m.If(sequencer.swap):
            m.d.sync += [stream1[lane].eq(stream1[lane ^ 1]) for lane in range(BUTTERFLIES)]
        for source, port in ((Source.SAMPLER, self.samples), (Source.UNPACKER, self.i)):
            with m.If(sequencer.source == source):
                m.d.comb += sequencer.stream_valid.eq(port.valid), port.ready.eq(sequencer.stream_ready)
                with m.If(sequencer.stream_ready):
                    m.d.sync += [held.eq(entry) for held, entry in zip(stream1, port.payload, strict=True)]
        op1 = sequencer.o
        homes1 = Cat(op1.first.xor(), op1.second.xor())
        addresses1 = [Mux(homes1[0] == number, op1.first[1:], op1.second[1:]) for number in range(2)]
        m.d.comb += [bank.read_address.eq(address) for bank, address in zip(banks, addresses1, strict=True)]
        m.d.comb += operands.read_address.eq(op1.operand), twiddles.addr.eq(op1.twiddle_base + op1.twiddle_offset)

        # Stage 2: the memories answer.
        op2, homes2 = delayed(m, op1), delayed(m, homes1)
        words3 = [delayed(m, Mux(home, banks[1].read_data, banks[0].read_data), shape=WORD) for home in homes2]
        plain2, wrapped2 = (WORD(operands.read_data.word_select(half, WORD.size)) for half in range(2))
        y2 = Cat(
            Array([twiddles.data[lane], plain2[lane], wrapped2[lane], wrapped2[lane ^ 1]])[op2.multipliers[lane % 2]]
            for lane in range(BUTTERFLIES)
        )
        y4 = delayed(m, y2, 2, shape=WORD)

        # Stage 3: the butterflies' inputs, which they hold from stage 4 to stage 11.
        op3, stream3 = delayed(m, op2), delayed(m, stream1, 2)
        op4 = delayed(m, op3)
        first3, second3 = _exchanged(words3, op3.before.as_value())
        constants = {
            name: self._features.constant(m, self.ring, of)
            for name, of in (
                ("q", lambda ring: ring.q),
                ("reciprocal", lambda ring: reciprocal(ring.q)),
                ("minus_q", lambda ring: 2 ** (ENTRY_BITS + 1) - ring.q),
            )
        }
        results11 = [Signal(WORD, name=name) for name in ("sums11", "differences11")]
        for lane in range(BUTTERFLIES):
            m.submodules[f"butterfly{lane}"] = butterfly = Butterfly()
            m.d.comb += [getattr(butterfly, name).eq(value) for name, value in constants.items()]
            addend = Mux(op3.addend == Addend.STREAM, stream3[lane], first3[lane])
            m.d.sync += butterfly.a.eq(Mux(op3.addend == Addend.ZERO, 0, addend))
            m.d.sync += butterfly.x.eq(Mux(op3.multiplicand == Multiplicand.SECOND, second3[lane], stream3[lane]))
            m.d.comb += butterfly.y.eq(y4[lane]), butterfly.chain.eq(op4.chain), butterfly.split.eq(op4.keep)
            m.d.comb += results11[0][lane].eq(butterfly.sum), results11[1][lane].eq(butterfly.difference)

        # Stage 11: the results leave, for the memories' own write registers.
        op11 = delayed(m, op4, Butterfly.LATENCY)
        m.d.comb += self.o.valid.eq(op11.emit), self.o.payload.eq(results11[0])
        m.d.comb += operands.write_enable.eq(op11.keep), operands.write_address.eq(op11.operand)
        m.d.comb += operands.write_data.eq(Cat(results11))
        placed11 = _exchanged(results11, op11.after.as_value())
        home11 = delayed(m, homes2[0], 2 + Butterfly.LATENCY)
        for number, bank in enumerate(banks):
            first = home11 == number
            m.d.comb += bank.write_enable.eq(Mux(first, op11.write_first, op11.write_second))
            m.d.comb += bank.write_address.eq(delayed(m, addresses1[number], 3 + Butterfly.LATENCY))
            m.d.comb += bank.write_data.eq(Mux(first, Cat(placed11[0]), Cat(placed11[1])))

        in_flight = Signal(self.LATENCY - 1)
        forgetting = Signal()
        m.d.sync += in_flight.eq(Cat(sequencer.issued, in_flight))
        m.d.sync += forgetting.eq(sequencer.forget | (forgetting & ~operands.clean))
        keeping = Signal(self.LATENCY)
        m.d.sync += keeping.eq(Cat(op1.keep, keeping))
        m.d.comb += [
            sequencer.may_forget.eq(~op1.keep & ~keeping.any()),
            sequencer.may_keep.eq(~forgetting),
            operands.wipe.eq(sequencer.forget),
            self.computing.eq(sequencer.issued),
            self.idle.eq(sequencer.idle & ~sequencer.issued & ~in_flight.any()),
            self.clean.eq(Cat(ram.clean for ram in (operands, *banks)).all()),
        ]
        return m
