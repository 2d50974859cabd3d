"""One round of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) has index x + 5y."""

from functools import reduce
from operator import xor

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.tables import keccak_rotations

ROUNDS = 24


class Parities(wiring.Component):
    """The parity of each column. Combinational."""

    i: In(64).array(25)
    o: Out(64).array(5)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += [self.o[x].eq(reduce(xor, self.i[x::5])) for x in range(5)]
        return m


class Theta(wiring.Component):
    """Adds to each bit the parities of two neighbouring columns. Combinational."""

    i: In(64).array(25)
    parities: In(64).array(5)
    o: Out(64).array(25)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for x in range(5):
            effect = Signal(64, name=f"effect{x}")
            m.d.comb += effect.eq(self.parities[(x - 1) % 5] ^ self.parities[(x + 1) % 5].rotate_left(1))
            m.d.comb += [o.eq(i ^ effect) for i, o in zip(self.i[x::5], self.o[x::5], strict=True)]
        return m


class Round(wiring.Component):
    """Theta, rho, pi, chi and iota. Combinational."""

    i: In(64).array(25)
    constant: In(64)
    o: Out(64).array(25)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.parities = parities = Parities()
        m.submodules.theta = theta = Theta()
        for index, lane in enumerate(self.i):
            m.d.comb += parities.i[index].eq(lane), theta.i[index].eq(lane)
        m.d.comb += [theta.parities[x].eq(parities.o[x]) for x in range(5)]

        moved = [Signal(64, name=f"moved{index}") for index in range(25)]
        for index, rotation in enumerate(keccak_rotations()):
            y, x = divmod(index, 5)
            m.d.comb += moved[y + 5 * ((2 * x + 3 * y) % 5)].eq(theta.o[index].rotate_left(rotation))

        for index, o in enumerate(self.o):
            y, x = divmod(index, 5)
            a, b, c = (moved[(x + step) % 5 + 5 * y] for step in range(3))
            m.d.comb += o.eq(a ^ (~b & c) ^ self.constant if index == 0 else a ^ (~b & c))
        return m
