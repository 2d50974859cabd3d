"""Which rings and units an accelerator is built with, and constants that follow the ring in use."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from amaranth import Const, Module, Signal, Value
from amaranth.lib import data

from kemsoc.spec.isa import Distribution
from kemsoc.spec.schemes import RINGS, SCHEMES, Family, Layout, Ring, Scheme

ENTRY_BITS = 14  # of a reduced entry
SAMPLE_BITS = 16  # of a uniform sample, which is left for the multipliers to reduce
LANES = 4  # entries that the sampler makes at a time
BUTTERFLIES = 8

# The words of polynomial memory, and of the streams to and from it.
WORD = data.ArrayLayout(ENTRY_BITS, BUTTERFLIES)
SAMPLE_WORD = data.ArrayLayout(SAMPLE_BITS, BUTTERFLIES)

RING_SHAPE = range(8)


def distributions(scheme: Scheme) -> frozenset[Distribution]:
    uniform = f"UNIFORM{scheme.uniform.bits}" + ("_SIGNED" if scheme.uniform.signed else "")
    names = (uniform, f"BINOMIAL{scheme.noise.eta1}", f"BINOMIAL{scheme.noise.eta2}")
    return frozenset(Distribution[name] for name in names)


@dataclass(frozen=True)
class Features:
    rings: tuple[Ring, ...]
    distributions: frozenset[Distribution]
    decoding: bool  # of messages that take several entries a bit
    reconciliation: bool

    @classmethod
    def of(cls, schemes: Iterable[Scheme] | None = None) -> "Features":
        """The least that runs these schemes; by default, all."""
        chosen = tuple(SCHEMES.values() if schemes is None else schemes)
        if not chosen:
            raise ValueError("an accelerator needs at least one scheme")
        return cls(
            rings=tuple(ring for ring in RINGS if any(scheme.ring == ring for scheme in chosen)),
            distributions=frozenset().union(*map(distributions, chosen)),
            decoding=any(scheme.ring.layout is not Layout.INTERLEAVED for scheme in chosen),
            reconciliation=any(scheme.family is Family.NEWHOPE_USENIX for scheme in chosen),
        )

    @property
    def chacha(self) -> bool:
        return Distribution.BINOMIAL16 in self.distributions

    def constant(self, m: Module, ring: Value, of: Callable[[Ring], int]) -> Value:
        """`of(ring)`, one cycle after `ring` changes. It takes no logic if all rings agree."""
        values = {RINGS.index(each): int(of(each)) for each in self.rings}
        shape = range(max(*values.values(), 1) + 1)
        if len(set(values.values())) == 1:
            return Const(next(iter(values.values())), shape)
        result = Signal(shape, reset_less=True, name="ring_constant")
        with m.Switch(ring):
            for index, value in values.items():
                with m.Case(index):
                    m.d.sync += result.eq(value)
            with m.Default():
                m.d.sync += result.eq(0)
        return result
