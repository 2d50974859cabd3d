"""The ChaCha20 key stream, as NewHope's 2016 versions use it."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import SAMPLINGS, Distribution
from kemsoc.spec.schemes import SEED_BYTES

from ..gather import flow
from .jobs import Purpose, output_block

ROUNDS = 20
BLOCK = data.ArrayLayout(32, 16)
_NOISE = SAMPLINGS[Distribution.BINOMIAL16_OF_1024]
NOISE_BLOCKS = _NOISE.coefficients * _NOISE.bits // BLOCK.size
_CONSTANTS = [Const(int.from_bytes(text, "little"), 32) for text in (b"expa", b"nd 3", b"2-by", b"te k")]


def _half_round(m: Module, words: list[Signal], first: int, second: int) -> list[Signal]:
    """Half of a quarter round on each column, with these two rotations."""
    result = [Signal(32, name=f"rotated{first}_{index}") for index in range(16)]
    for column in range(4):
        a, b, c, d = words[column::4]
        new_a, new_b, new_c, new_d = result[column::4]
        m.d.comb += new_a.eq(a + b)
        m.d.comb += new_d.eq((d ^ new_a).rotate_left(first))
        m.d.comb += new_c.eq(c + new_d)
        m.d.comb += new_b.eq((b ^ new_c).rotate_left(second))
    return result


class Rounds(wiring.Component):
    """A loop of two stages, each half a round, so two blocks go round at once.

    advance : In   Moves both on by a stage.
    load    : In   With it: `initial` enters the first stage, in place of the block that comes round.
    initial : In   The state before the rounds.
    keep    : In   Copies the first stage to `result`.
    result  : Out  The state after the rounds, if it was kept at the right time.
    """

    advance: In(1)
    load: In(1)
    initial: In(BLOCK)
    keep: In(1)
    result: Out(BLOCK)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        state = [Signal(32, name=f"word{index}") for index in range(16)]
        halfway = [Signal(32, name=f"halfway{index}") for index in range(16)]
        first_half = _half_round(m, state, 16, 12)
        second_half = _half_round(m, halfway, 8, 7)
        for index in range(16):
            # Mirroring row r about r/2 turns the diagonals into columns, and doing it again turns them back.
            row, column = divmod(index, 4)
            mirrored = second_half[4 * row + (row - column) % 4]
            with m.If(self.advance):
                m.d.sync += halfway[index].eq(first_half[index])
                m.d.sync += state[index].eq(Mux(self.load, self.initial[index], mirrored))
            with m.If(self.keep):
                m.d.sync += self.result[index].eq(state[index])
        return m


class ChaCha20(wiring.Component):
    """Each of `cores` cores gives a block every 21 cycles. They stall if the last ones have not been read by then.

    key     : In   The words of the key. The stream starts after the last.
    nonce   : In   With them: the one byte of the 8-byte nonce that is not zero.
    purpose : In   With them. A digest has its nonce byte last, and gets one block. Noise has it first.
    o       : Out  The blocks of all cores, as one.
    active  : Out  The rounds advance.
    idle    : Out  No stream is under way, and no block waits to be accepted.
    """

    def __init__(self, word_bits: int, cores: int) -> None:
        self._word_bits, self._cores = word_bits, cores
        super().__init__(
            {
                "key": In(flow(word_bits)),
                "nonce": In(8),
                "purpose": In(Purpose),
                "o": Out(output_block(word_bits)),
                "active": Out(1),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key = Signal(8 * SEED_BYTES)
        nonce = Signal(64)
        key_words = Signal(range(len(key) // self._word_bits))  # that have come
        with m.If(self.key.valid):
            m.d.sync += key.eq(Cat(key[self._word_bits :], self.key.payload))
            m.d.sync += key_words.eq(key_words + 1)
            m.d.sync += nonce.eq(Mux(self.purpose.digest, self.nonce << 56, self.nonce))
            m.d.sync += self.o.purpose.eq(self.purpose)

        def initial(period: Value, core: int) -> Value:
            counter = Cat(Const(core, range(self._cores)), period)
            return Cat(*_CONSTANTS, key, counter, Const(0, 64 - len(counter)), nonce)

        # A block is loaded in the first cycle of a period, and is finished in the last cycle of the next.
        periods = NOISE_BLOCKS // self._cores
        loading = Signal()
        keeping = Signal()
        loaded = Signal(range(periods))  # the number of the period whose blocks are loaded next
        kept = Signal(range(periods))  # that of the blocks in the buffer
        cycle = Signal(range(ROUNDS))
        first_period = Signal()  # no block is finished in it
        free = Signal(init=1)  # the buffer may be overwritten
        released = Signal(2)  # one and two cycles ago
        m.d.sync += released.eq(Cat(self.o.release, released))
        with m.If(released[-1]):
            m.d.sync += free.eq(1)
        with m.If(self.o.accept):
            m.d.sync += self.o.offered.eq(0)

        # The enables reach a thousand flip-flops each, so they are registers, and the rounds follow a cycle behind.
        advancing = Signal()
        m.d.sync += self.active.eq(advancing)
        m.d.sync += loading.eq(0)
        m.d.sync += keeping.eq(0)
        with m.If(keeping):
            m.d.sync += self.o.offered.eq(1)

        with m.FSM():
            with m.State("Idle"):
                m.d.comb += self.idle.eq(~keeping & ~self.o.offered)
                m.d.sync += loaded.eq(0)
                m.d.sync += first_period.eq(1)
                with m.If(self.key.valid & key_words.all()):
                    m.next = "Loading"

            with m.State("Loading"):
                m.d.comb += advancing.eq(1)
                m.d.sync += loading.eq(1)
                m.d.sync += cycle.eq(0)
                m.next = "Mixing"

            with m.State("Mixing"):
                m.d.comb += advancing.eq(1)
                m.d.sync += cycle.eq(cycle + 1)
                with m.If(cycle == ROUNDS - 2):
                    m.next = "Finishing"

            with m.State("Finishing"):
                with m.If(first_period):
                    m.d.comb += advancing.eq(1)
                    m.d.sync += first_period.eq(0)
                    m.next = "Loading"
                with m.Elif(free):
                    final = self.o.purpose.digest | (loaded == 1)  # it has wrapped round
                    m.d.comb += advancing.eq(1)
                    m.d.sync += keeping.eq(1)
                    m.d.sync += free.eq(0)
                    m.d.sync += kept.eq(loaded - 2)
                    m.d.sync += self.o.final.eq(final)
                    with m.If(final):
                        m.next = "Idle"
                    with m.Else():
                        m.next = "Loading"
        with m.If(loading):
            m.d.sync += loaded.eq(loaded + 1)

        results = []
        for core in range(self._cores):
            m.submodules[f"core{core}"] = rounds = Rounds()
            m.d.comb += rounds.advance.eq(self.active)
            m.d.comb += rounds.load.eq(loading)
            m.d.comb += rounds.initial.eq(initial(loaded, core))
            m.d.comb += rounds.keep.eq(keeping)
            results.append(rounds.result)

        self._read(m, Cat(results), Cat(initial(kept, core) for core in range(self._cores)))
        return m

    def _read(self, m: Module, results: Value, initials: Value) -> None:
        """The final sum is made on the way out, which takes one or two adders and not sixteen."""
        words = len(results) // self._word_bits
        index = self.o.index[: (words - 1).bit_length()]
        terms = []
        for name, source in (("result1", results), ("initial1", initials)):
            terms.append(Signal(self._word_bits, name=name))
            chosen = Array(source.word_select(number, self._word_bits) for number in range(words))[index]
            m.d.sync += terms[-1].eq(Mux(self.o.reading, chosen, 0))
        for part in range(self._word_bits // 32):
            m.d.comb += self.o.word.word_select(part, 32).eq(sum(term.word_select(part, 32) for term in terms))
