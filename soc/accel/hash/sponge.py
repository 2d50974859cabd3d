"""The sponge of the four SHA-3 functions."""

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import Function
from kemsoc.spec.tables import keccak_round_constants

from .keccak import ROUNDS, Round

RATE_LANES = {Function.SHA3_256: 17, Function.SHA3_512: 9, Function.SHAKE128: 21, Function.SHAKE256: 17}
MAX_RATE = max(RATE_LANES.values())

# The last item of a message holds only its final `extra` bytes, 0 to 2, and zeros above them.
MESSAGE = data.StructLayout({"lane": 64, "last": 1, "extra": 2})


class LaneSelect(wiring.Component):
    """One of four lanes: a LUT a bit. Combinational."""

    i: In(64).array(4)
    select: In(2)
    o: Out(64)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += self.o.eq(Array(self.i)[self.select])
        return m


class Sponge(wiring.Component):
    """Absorbs `i` and pads it, then squeezes `o` without end: one lane and one round a cycle.

    A pulse on `start` clears the state at any time, and takes `function`. Output goes through a buffer of one block,
    which `o` can drain while the state works on the next block or the next hash. So a hash gets the buffer only with a
    pulse on `claim`, which drops what is in it. `fetched` tells of each block that goes in.
    """

    start: In(1)
    function: In(Function)
    claim: In(1)
    fetched: Out(1)
    i: In(stream.Signature(MESSAGE))
    o: Out(stream.Signature(64))
    active: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.round = round = Round()
        state = [Signal(64, name=f"lane{index}") for index in range(25)]
        m.d.comb += [i.eq(lane) for i, lane in zip(round.i, state, strict=True)]

        last_index = Signal(range(MAX_RATE))
        shake = Signal()
        index = Signal(range(MAX_RATE))
        rounds_left = Signal(range(ROUNDS + 1))
        closing, squeezing = Signal(), Signal()
        waiting = rounds_left != 0

        # The state follows the control by a cycle, so that its 1600 enables come straight from registers.
        addend = Signal(64)
        absorb = Signal(MAX_RATE)
        permute = Signal()
        constant = Signal(64)
        m.d.comb += round.constant.eq(constant), self.active.eq(permute | absorb.any())
        m.d.sync += permute.eq(waiting), absorb.eq(0)
        with m.Switch(rounds_left):
            for number, value in enumerate(keccak_round_constants()):
                with m.Case(ROUNDS - number):
                    m.d.sync += constant.eq(value)
        for number, lane in enumerate(state):
            if number < MAX_RATE:
                with m.If(permute | absorb[number]):
                    m.d.sync += lane.eq(Mux(permute, round.o[number], lane ^ addend))
            else:
                with m.If(permute):
                    m.d.sync += lane.eq(round.o[number])

        def advance() -> None:
            m.d.sync += index.eq(index + 1)
            with m.If(index == last_index):
                m.d.sync += index.eq(0), rounds_left.eq(ROUNDS)

        message = self.i.payload
        domain = Signal(24)
        m.d.comb += domain.eq(Mux(shake, 0x1F, 0x06) << Cat(Const(0, 3), message.extra))
        m.d.comb += self.i.ready.eq(~waiting & ~closing & ~squeezing)
        m.d.sync += addend.eq(Mux(closing, 1 << 63, message.lane | Mux(message.last, domain, 0)))
        with m.If(waiting):
            m.d.sync += rounds_left.eq(rounds_left - 1)
        with m.If(closing):
            m.d.sync += absorb.eq(1 << index), closing.eq(0), squeezing.eq(1)
            advance()
        with m.If(self.i.valid & self.i.ready):
            m.d.sync += absorb.eq(1 << index)
            with m.If(message.last):
                m.d.sync += index.eq(last_index), closing.eq(1)
            with m.Else():
                advance()

        # The buffer costs only flip-flops, since the multiplexer would otherwise read the state.
        block = [Signal(64, name=f"block{number}") for number in range(MAX_RATE)]
        read_index, read_last = Signal.like(index), Signal.like(index)
        claimed, buffered = Signal(), Signal()
        m.d.comb += self.fetched.eq(squeezing & claimed & ~waiting & ~permute & ~buffered)
        with m.If(~buffered):
            m.d.sync += [lane.eq(source) for lane, source in zip(block, state, strict=False)]
            m.d.sync += read_index.eq(0), read_last.eq(last_index)
        with m.If(self.fetched):
            m.d.sync += buffered.eq(1), rounds_left.eq(ROUNDS)

        groups = []
        for first in range(0, MAX_RATE - 1, 4):
            m.submodules[f"select{first}"] = select = LaneSelect()
            m.d.comb += [i.eq(lane) for i, lane in zip(select.i, block[first:], strict=False)]
            m.d.comb += select.select.eq(read_index)
            groups.append(select.o)
        with m.If(~self.o.valid | self.o.ready):
            m.d.sync += self.o.valid.eq(buffered), self.o.payload.eq(Array([*groups, block[-1]])[read_index[2:]])
            with m.If(buffered):
                m.d.sync += read_index.eq(read_index + 1), buffered.eq(read_index != read_last)
        with m.If(self.claim):
            m.d.sync += claimed.eq(1), buffered.eq(0), self.o.valid.eq(0)

        with m.If(self.start):
            m.d.sync += [lane.eq(0) for lane in state]
            m.d.sync += [each.eq(0) for each in (index, rounds_left, closing, squeezing, absorb, permute, claimed)]
            m.d.sync += shake.eq((self.function == Function.SHAKE128) | (self.function == Function.SHAKE256))
            with m.Switch(self.function):
                for function, lanes in RATE_LANES.items():
                    with m.Case(function):
                        m.d.sync += last_index.eq(lanes - 1)
        return m
