"""A modular multiplier, and the sum and difference around it."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..features import Features
from ..pipeline import staged
from . import reduction
from .reduction import BarrettReduction, FixedReduction, modulus_signature


class Butterfly(wiring.Component):
    """(a + x·y, a − x·y) mod q. One a cycle, with no stalls. `x` and `y` belong to stage 0, and each port says its own.

    modulus    : In   Steady.
    x          : In   A coefficient, straight from a register.
    y          : In   A twiddle factor or a sample, likewise.
    a          : In   Stage 1. Up to q; or below 2q if x·y is 0, and only the sum is used.
    chained    : In   Stage 5. `neighbour` stands in for `a` in the sum.
    split      : In   Stage 5. The results are (a, −x·y) instead.
    erases     : In   Stage 6. The difference is 0 instead.
    total      : Out  Stage 6. The sum, a cycle early.
    neighbour  : In   The `total` of another butterfly, whose operation is one cycle older.
    sum        : Out  Stage `LATENCY`.
    difference : Out  Stage `LATENCY`.
    """

    REDUCED = 2 + reduction.LATENCY  # the stage that has x·y mod q
    LATENCY = REDUCED + 1

    def __init__(self, features: Features) -> None:
        self._moduli = {ring.q for ring in features.rings}
        bits = features.coefficient_bits
        super().__init__(
            {
                "modulus": In(modulus_signature(bits)),
                "x": In(bits),
                "y": In(features.sample_bits),
                "a": In(bits),
                "chained": In(1),
                "split": In(1),
                "erases": In(1),
                "total": Out(bits),
                "neighbour": In(bits),
                "sum": Out(bits),
                "difference": Out(bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, q = len(self.x), self.modulus.q
        reduce: FixedReduction | BarrettReduction
        if len(self._moduli) == 1:
            reduce = FixedReduction(*self._moduli, len(self.x) + len(self.y))
        else:
            reduce = BarrettReduction(bits)
            wiring.connect(m, wiring.flipped(self.modulus), reduce.modulus)
        m.submodules.reduce = reduce
        m.d.comb += reduce.i.eq(staged(m, self.x * self.y, "product", first=0, last=2, shape=len(reduce.i))[2])

        # Stage 6.
        a5 = staged(m, self.a, "a", first=1, last=self.REDUCED - 1)[self.REDUCED - 1]
        addend6 = Signal(bits)
        minuend6 = Signal(bits)
        split6 = Signal()
        m.d.sync += addend6.eq(Mux(self.chained, self.neighbour, a5))
        m.d.sync += minuend6.eq(Mux(self.split, 0, a5))
        m.d.sync += split6.eq(self.split)

        plus6 = addend6 + Mux(split6, 0, reduce.o)
        less6 = plus6 - q
        minus6 = minuend6 - reduce.o
        m.d.comb += self.total.eq(Mux(less6[-1], plus6, less6))
        m.d.sync += self.sum.eq(self.total)
        m.d.sync += self.difference.eq(Mux(self.erases, 0, minus6 + Mux(minus6[-1], q, 0)))
        return m
