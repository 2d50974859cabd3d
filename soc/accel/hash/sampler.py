"""Turns hash output into the entries of a polynomial."""

from collections.abc import Callable

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import Distribution

from ..features import LANES, RING_SHAPE, SAMPLE_BITS, Features

SAMPLES = data.ArrayLayout(SAMPLE_BITS, LANES)


def fold(q: int, signed: bool) -> int:
    """What is taken from a 16-bit word with its top bit set. It brings the word within the multipliers' range."""
    return 2**15 - (2**15 - (2**16 if signed else 0)) % q


def largest_sample(q: int) -> int:
    return max(2**15 - 1, *(2**16 // q * q - 1 - fold(q, signed) for signed in (False, True)))


def _lookup(bits: Value, function: Callable[[int], int], width: int) -> Value:
    """A function of up to six bits, as one LUT for each bit of the result."""
    arguments = range(2 ** len(bits))
    tables = (sum((function(each) >> bit & 1) << each for each in arguments) for bit in range(width))
    return Cat(Const(table, len(arguments)).bit_select(bits, 1) for table in tables)


def _weight(bits: Value) -> Value:
    if len(bits) <= 6:
        return _lookup(bits, int.bit_count, len(bits).bit_length())
    return _weight(bits[:6]) + _weight(bits[6:])


def _small_binomial(bits: Value) -> Value:
    eta = len(bits) // 2
    return _lookup(bits, lambda value: (value % 2**eta).bit_count() - (value >> eta).bit_count(), 3)


class Sampler(wiring.Component):
    """Four candidates a cycle (two for BINOMIAL16), gathered into words of four entries. Five cycles of latency.

    A pulse on `start`, unless `busy`, takes `distribution` and asks for `words` words. The last has left once `drained`
    is high. Binomial entries are below q. Uniform ones are only congruent, and at most `largest_sample`. Everything
    stalls while `o` is not ready.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "distribution": In(Distribution),
                "words": In(range(257)),
                "start": In(1),
                "busy": Out(1),
                "i": In(stream.Signature(64)),
                "o": Out(stream.Signature(SAMPLES)),
                "active": Out(1),
                "drained": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()

        def mode(distribution: Distribution) -> Value:
            if distribution not in self._features.distributions:
                return Const(0)
            flag = Signal(name=distribution.name.lower())
            with m.If(self.start):
                m.d.sync += flag.eq(self.distribution == distribution)
            return flag

        uniform12, unsigned, signed, eta2, eta3, eta8, eta16 = map(mode, Distribution)
        uniform16 = unsigned | signed
        whole_lanes = uniform16 | eta8 | eta16

        def constant(of: object) -> Value:
            return self._features.constant(m, self.ring, of)

        q = constant(lambda ring: ring.q)
        bound, correction = Signal(SAMPLE_BITS), Signal(SAMPLE_BITS)
        m.d.sync += bound.eq(Mux(uniform16, constant(lambda ring: 2**16 // ring.q * ring.q), q))
        folds = [constant(lambda ring, sign=sign: 2**16 - fold(ring.q, sign)) for sign in (True, False)]
        m.d.sync += correction.eq(Mux(uniform16, Mux(signed, *folds), q))

        valid1, valid2, valid3, valid4 = (Signal(name=f"valid{stage}") for stage in range(1, 5))
        phase, part = Signal(2), Signal(2)
        fill = Signal(range(LANES))
        words_left = Signal.like(self.words)
        m.d.comb += self.active.eq(valid4 & self.o.ready), self.drained.eq(~self.busy & ~valid4 & ~self.o.valid)

        with m.If(~self.o.valid | self.o.ready):
            # Stage 1: a chunk of 64 bits, or of 48 cut from three lanes in four phases. Small η use it in parts.
            held, chunk = Signal(64), Signal(64)
            lane = self.i.payload
            with m.If(~valid1 | (part == Mux(eta2, 2, eta3))):
                m.d.comb += self.i.ready.eq(phase != 3)
                m.d.sync += valid1.eq(self.i.valid | (phase == 3)), part.eq(0)
                cuts = [lane[:48], Cat(held[48:], lane[:32]), Cat(held[32:], lane[:16]), held[16:]]
                m.d.sync += chunk.eq(Cat(Array(cuts)[phase], lane[48:]))
                with m.If(self.i.valid | (phase == 3)):
                    m.d.sync += held.eq(lane), phase.eq(phase + ~whole_lanes)
            with m.Else():
                m.d.sync += part.eq(part + 1)

            # Stage 2: the fields, and the bit counts. wt(a) - wt(b) is wt(a, ~b) less the length of b.
            fields, smalls = Signal(SAMPLES), Signal(data.ArrayLayout(range(-3, 4), LANES))
            weights = Signal(data.ArrayLayout(range(17), LANES))
            m.d.sync += valid2.eq(valid1)
            for index in range(LANES):
                word = chunk.word_select(index, 16)
                m.d.sync += fields[index].eq(Mux(uniform16, word, chunk.word_select(index, 12)))
                nibble = Array(chunk.word_select(LANES * each + index, 4) for each in (0, 1, 2, 2))[part]
                sextet = Mux(part[0], chunk.word_select(LANES + index, 6), chunk.word_select(index, 6))
                m.d.sync += smalls[index].eq(Mux(eta3, _small_binomial(sextet), _small_binomial(nibble)))
                counted = Signal(16, name=f"counted{index}")
                m.d.comb += counted.eq(word ^ Mux(eta16, 0xFFFF if index % 2 else 0, 0xFF00))
                m.d.sync += weights[index].eq(_weight(counted))

            # Stage 3: the candidates, and which of them count. Adding the correction reduces or folds them.
            candidates, accepted = Signal(SAMPLES), Signal(LANES)
            m.d.sync += valid3.eq(valid2)
            for index in range(LANES):
                noise = Signal(range(-16, 17), name=f"noise{index}")
                m.d.comb += noise.eq(Mux(eta8, weights[index] - 8, smalls[index]))
                if index < 2:
                    with m.If(eta16):
                        m.d.comb += noise.eq(weights[2 * index] + weights[2 * index + 1] - 16)
                uniform = uniform12 | uniform16
                m.d.sync += candidates[index].eq(Mux(uniform, fields[index], noise))
                m.d.sync += accepted[index].eq(Mux(uniform, fields[index] < bound, ~eta16 | (index < 2)))

            # Stage 4: where in the word each goes.
            entries, sources = Signal(SAMPLES), Signal(data.ArrayLayout(range(LANES), LANES))
            kept, complete = Signal(LANES), Signal()
            before = Signal(data.ArrayLayout(3, LANES + 1))
            m.d.comb += before[0].eq(fill), [before[n].eq(fill + _weight(accepted[:n])) for n in range(1, LANES + 1)]
            for index, candidate in enumerate(candidates):
                m.d.sync += entries[index].eq(candidate + Mux(candidate[-1], correction, 0))
                for position in range(LANES):
                    with m.If(accepted[index] & (before[index][:2] == position)):
                        m.d.sync += sources[position].eq(index)
            wanted = valid3 & self.busy
            m.d.sync += complete.eq(wanted & before[-1][2]), kept.eq(Cat(position < fill for position in range(LANES)))
            with m.If(wanted):
                m.d.sync += fill.eq(before[-1]), words_left.eq(words_left - before[-1][2])
                m.d.sync += self.busy.eq((words_left != 1) | ~before[-1][2])
            m.d.sync += valid4.eq(wanted)

            # Stage 5: the word, from the entries left over and the new ones.
            left_over = Signal(SAMPLES)
            m.d.sync += self.o.valid.eq(complete)
            for position in range(LANES):
                new = entries[sources[position]]
                old = kept[position] if position < LANES - 1 else Const(0)
                m.d.sync += self.o.payload[position].eq(Mux(old, left_over[position], new))
                with m.If(valid4 & (complete | ~old)):
                    m.d.sync += left_over[position].eq(new)

        with m.If(self.start):
            m.d.sync += [each.eq(0) for each in (valid1, valid2, valid3, phase, part, fill)]
            m.d.sync += words_left.eq(self.words), self.busy.eq(1)
        return m
