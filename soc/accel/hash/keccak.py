"""One round of Keccak-f[1600] (FIPS 202, section 3), in a form that takes few LUTs. Lane (x, y) has index x + 5y.

A bit of chi depends on three bits of the state, and on theta's effect on each: six inputs, so one LUT. A bit that also
absorbs has a seventh. It makes room by taking one of the three with theta already applied.
"""

from functools import reduce
from itertools import combinations
from operator import xor

from amaranth import Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.tables import keccak_rotations

ROUNDS = 24
LANE_BITS = 64
STATE = data.ArrayLayout(LANE_BITS, 25)
PLANE = data.ArrayLayout(LANE_BITS, 5)


def _origin(x: int, y: int) -> int:
    """The lane that pi moves to (x, y)."""
    return (x + 3 * y) % 5 + 5 * x


def _early_lanes(absorbed_lanes: int) -> list[int]:
    """The fewest lanes to apply theta to beforehand, so that each lane that absorbs reads one of them."""
    lanes = []
    for y in range(5):
        windows = [{(x + step) % 5 for step in range(3)} for x in range(5) if x + 5 * y < absorbed_lanes]
        choices = (set(columns) for count in range(3) for columns in combinations(range(5), count))
        lanes += [_origin(x, y) for x in sorted(next(each for each in choices if all(map(each.__and__, windows))))]
    return lanes


class Parities(wiring.Component):
    """Combinational.

    i : In   The state.
    o : Out  The parity of each of its columns.
    """

    i: In(STATE)
    o: Out(PLANE)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for x in range(5):
            m.d.comb += self.o[x].eq(reduce(xor, (self.i[x + 5 * y] for y in range(5))))
        return m


class Theta(wiring.Component):
    """Combinational.

    columns  : In   The parity of each column.
    effects  : Out  What theta adds to each lane of a column.
    i        : In   The lanes that are numbered in `lanes`.
    o        : Out  Those lanes after theta.
    """

    def __init__(self, lanes: list[int]) -> None:
        self._lanes = lanes
        some = data.ArrayLayout(LANE_BITS, len(lanes))
        super().__init__({"columns": In(PLANE), "effects": Out(PLANE), "i": In(some), "o": Out(some)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for x in range(5):
            m.d.comb += self.effects[x].eq(self.columns[(x - 1) % 5] ^ self.columns[(x + 1) % 5].rotate_left(1))
        for number, lane in enumerate(self._lanes):
            m.d.comb += self.o[number].eq(self.i[number] ^ self.effects[lane % 5])
        return m


class Round(wiring.Component):
    """Theta, rho, pi and chi, and then a sum. Combinational.

    i      : In   The state.
    addend : In   What is added to the first `absorbed_lanes` lanes: iota's constant, plus any block to absorb.
    o      : Out  The next state.
    """

    def __init__(self, absorbed_lanes: int) -> None:
        self._early = _early_lanes(absorbed_lanes)
        super().__init__(
            {"i": In(LANE_BITS).array(25), "addend": In(LANE_BITS).array(absorbed_lanes), "o": Out(LANE_BITS).array(25)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.parities = parities = Parities()
        m.submodules.theta = theta = Theta(self._early)
        m.d.comb += theta.columns.eq(parities.o)

        rotated = [Signal(LANE_BITS, name=f"rotated{index}") for index in range(25)]  # after theta and rho
        for index, (lane, rotation) in enumerate(zip(self.i, keccak_rotations(), strict=True)):
            m.d.comb += parities.i[index].eq(lane)
            if index in self._early:
                m.d.comb += theta.i[self._early.index(index)].eq(lane)
                mixed = theta.o[self._early.index(index)]
            else:
                mixed = lane ^ theta.effects[index % 5]
            m.d.comb += rotated[index].eq(mixed.rotate_left(rotation))

        for index, o in enumerate(self.o):
            y, x = divmod(index, 5)
            a, b, c = (rotated[_origin((x + step) % 5, y)] for step in range(3))
            m.d.comb += o.eq(a ^ (~b & c) ^ (self.addend[index] if index < len(self.addend) else 0))
        return m
