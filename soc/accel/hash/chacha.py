"""The ChaCha20 key stream, as NewHope's 2016 versions use it."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import SEED_LANES

ROUNDS = 20
BLOCK_LANES = 8
MAX_BLOCKS = 64


def _half_round(m: Module, words: list[Signal], first: int, second: int) -> list[Signal]:
    """Half of a quarter round on each column, with these two rotations."""
    result = [Signal(32, name=f"rotated{first}_{index}") for index in range(16)]
    for column in range(4):
        (a, b, c, d), (a1, b1, c1, d1) = words[column::4], result[column::4]
        m.d.comb += a1.eq(a + b), d1.eq((d ^ a1).rotate_left(first))
        m.d.comb += c1.eq(c + d1), b1.eq((b ^ c1).rotate_left(second))
    return result


class ChaCha20(wiring.Component):
    """A block every 21 cycles. A round takes two stages, so two blocks go round at once. It repeats after 4096 bytes.

    After a pulse on `start` it takes four lanes of `key`. The 8-byte nonce is zero but for one byte, `nonce`, which is
    its last if `nonce_last` and its first otherwise; both must stay as they are. One block waits in a buffer, and
    everything stalls if the next finds it full.
    """

    start: In(1)
    nonce: In(8)
    nonce_last: In(1)
    key: In(stream.Signature(64))
    o: Out(stream.Signature(64))
    active: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key = [Signal(64, name=f"key{index}") for index in range(SEED_LANES)]
        keyed = Signal(SEED_LANES)
        m.d.comb += self.key.ready.eq(1)
        with m.If(self.key.valid):
            m.d.sync += [lane.eq(later) for lane, later in zip(key, [*key[1:], self.key.payload], strict=True)]
            m.d.sync += keyed.eq(Cat(1, keyed))

        def initial(counter: Value) -> list[Value]:
            words = [Const(int.from_bytes(text, "little"), 32) for text in (b"expa", b"nd 3", b"2-by", b"te k")]
            words += [lane.word_select(half, 32) for lane in key for half in range(2)]
            words += [counter, Const(0), Mux(self.nonce_last, 0, self.nonce), Mux(self.nonce_last, self.nonce, 0) << 24]
            return [(word | Const(0, 32))[:32] for word in words]

        # A block is loaded in the last cycle of a period, and comes out in the last but one of the period after next.
        state, halfway = ([Signal(32, name=f"{name}{index}") for index in range(16)] for name in ("word", "halfway"))
        block = [Signal(64, name=f"block{index}") for index in range(BLOCK_LANES)]
        cycle, loading = Signal(range(ROUNDS + 1)), Signal(init=1)
        counter, block_counter = Signal(range(MAX_BLOCKS)), Signal(range(MAX_BLOCKS))
        loaded, buffered = Signal(2), Signal()
        finished = ~loading & (cycle == ROUNDS - 1)
        m.d.comb += self.active.eq(keyed[-1] & ~(finished & buffered))
        first_half, second_half = _half_round(m, state, 16, 12), _half_round(m, halfway, 8, 7)
        with m.If(self.active):
            m.d.sync += cycle.eq(Mux(loading, 0, cycle + 1)), loading.eq(finished)
            m.d.sync += [word.eq(value) for word, value in zip(halfway, first_half, strict=True)]
            # Mirroring row r about r/2 turns the diagonals into columns, and doing it again turns them back.
            for index, (word, value) in enumerate(zip(state, initial(counter), strict=True)):
                row, column = divmod(index, 4)
                m.d.sync += word.eq(Mux(loading, value, second_half[4 * row + (row - column) % 4]))
            with m.If(loading):
                m.d.sync += counter.eq(counter + 1), loaded.eq(Cat(1, loaded))
            with m.If(finished):
                m.d.sync += [lane.eq(Cat(state[2 * index : 2 * index + 2])) for index, lane in enumerate(block)]
                m.d.sync += buffered.eq(loaded[-1]), block_counter.eq(counter - 2)

        # The final sum is made on the way out, which takes two adders and not sixteen.
        index, valid = Signal(range(BLOCK_LANES)), Signal()
        lane, addend = Signal(64), Signal(64)
        with m.If(~self.o.valid | self.o.ready):
            words = initial(block_counter)
            m.d.sync += lane.eq(Array(block)[index]), valid.eq(buffered)
            m.d.sync += addend.eq(Array(Cat(words[first : first + 2]) for first in range(0, 16, 2))[index])
            m.d.sync += self.o.payload.eq(Cat((lane[:32] + addend[:32])[:32], (lane[32:] + addend[32:])[:32]))
            m.d.sync += self.o.valid.eq(valid)
            with m.If(buffered):
                m.d.sync += index.eq(index + 1), buffered.eq(index != BLOCK_LANES - 1)

        with m.If(self.start):
            controls = (keyed, loading, counter, loaded, buffered, index, valid, self.o.valid)
            m.d.sync += [each.eq(each.init) for each in controls]
        return m
