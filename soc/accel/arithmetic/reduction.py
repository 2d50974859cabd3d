"""Two ways to reduce a product modulo q. Both take one a cycle, with four cycles of latency and no stalls."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..pipeline import lookup, staged

LATENCY = 4
BARRETT_PRODUCT_BITS = 29
_DROPPED, _SCALE = 8, 28  # so that each factor of Barrett's estimate fits one port of a 25 × 18 multiplier
_TABLE_BITS = 6  # a LUT's inputs
_FOLDED_BITS = 5  # which leaves one of those for the sum


def reciprocal(q: int) -> int:
    return 2**_SCALE // q


def largest_product(q: int) -> int:
    """Up to here Barrett's estimate of the quotient is at most one too small."""
    return min(2**BARRETT_PRODUCT_BITS - 1, (q - 2**_DROPPED) * 2**_SCALE // (2**_SCALE % q))


def modulus_signature(bits: int) -> wiring.Signature:
    """Steady constants of the ring in use.

    q          : Out  The modulus.
    reciprocal : Out  `reciprocal(q)`.
    minus_q    : Out  Modulo 2^(bits + 1).
    """
    return wiring.Signature({"q": Out(bits), "reciprocal": Out(17), "minus_q": Out(bits + 1)})


class BarrettReduction(wiring.Component):
    """For a modulus that can change. It takes two multipliers, each with a register on both sides.

    modulus : In   Of `bits` bits.
    i       : In   Up to `largest_product`, straight from a register.
    o       : Out  Its residue.
    """

    def __init__(self, bits: int) -> None:
        super().__init__({"modulus": In(modulus_signature(bits)), "i": In(BARRETT_PRODUCT_BITS), "o": Out(bits)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        low = len(self.o) + 1  # the remainder is below 2q, so as many bits are enough
        estimate1 = Signal(_SCALE - _DROPPED + low)
        quotient2 = Signal(low)
        remainder3 = Signal(low)
        product2 = staged(m, self.i[:low], "product", first=0, last=2)[2]
        m.d.sync += estimate1.eq(self.i[_DROPPED:] * self.modulus.reciprocal)
        m.d.sync += quotient2.eq(estimate1[_SCALE - _DROPPED :])
        m.d.sync += remainder3.eq(product2 + quotient2 * self.modulus.minus_q)
        less3 = remainder3 - self.modulus.q
        m.d.sync += self.o.eq(Mux(less3[-1], remainder3, less3))
        return m


class FixedReduction(wiring.Component):
    """For a constant modulus, with no multiplier: the high bits are shifted out, and their residues added back.

    i : In   Any value of `product_bits` bits.
    o : Out  Its residue modulo `q`.
    """

    def __init__(self, q: int, product_bits: int) -> None:
        if product_bits > q.bit_length() + 3 * _TABLE_BITS:
            raise ValueError(f"products of {product_bits} bits are too wide to reduce modulo {q}")
        self._q = q
        super().__init__({"i": In(product_bits), "o": Out(q.bit_length())})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        q, bits = self._q, len(self.o)

        # Stages 1 and 2: the sum of the low bits, and of a residue for each group of high bits.
        terms = [
            lookup(self.i[first : first + _TABLE_BITS], lambda group, first=first: (group << first) % q, bits)
            for first in range(bits, len(self.i), _TABLE_BITS)
        ]
        high1 = Signal(bits + 1)
        low1 = Signal(bits + 1)
        sum2 = Signal(range(2**bits + len(terms) * q))
        m.d.sync += high1.eq(sum(terms[:2]))
        m.d.sync += low1.eq(sum(terms[2:], self.i[:bits]))
        m.d.sync += sum2.eq(high1 + low1)

        # Stage 3: its top bits tell a multiple of q to take away, which leaves a value from -q up to q.
        low = len(sum2) - _FOLDED_BITS
        signed3 = Signal(bits + 1)
        folded = lookup(sum2[low:], lambda top: (top << low) % q - q, bits + 1)
        m.d.sync += signed3.eq(sum2[:low] + folded)

        # Stage 4.
        m.d.sync += self.o.eq(signed3 + Mux(signed3[-1], q, 0))
        return m
