"""Where the cells of a placed design sit, and the moves that leave its placement legal.

- Two quarters of slices exchange their cells, if each slice's flip-flops then still have the same controls.
- A slice with a carry chain or a wide multiplexer moves whole, and with the other slices of its chain.
- A LUT leaves its quarter for an empty one, with the flip-flop that it feeds there.
- Any other flip-flop leaves for a quarter that has none.
- A DSP block or a RAMB18 changes places with another, or takes a free site.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from .estimate import Cell, Kind

QUARTERS = 4
_RIGID = (Kind.CARRY, Kind.MULTIPLEXER)


@dataclass(eq=False)
class Spot:
    """A quarter of a slice, or the site of a block."""

    kind: Kind  # LUT stands for all that a slice holds
    x: int
    y: int
    number: int  # among the spots of its kind in the tile
    cells: list[Cell] = field(default_factory=list)


Move = dict[Cell, Spot]


class Group(NamedTuple):
    """Cells that can move together."""

    cells: list[Cell]
    start: Spot
    move_to: Callable[[Spot], Move]  # which is empty if it would break a rule


class Floor:
    def __init__(self, spots: list[Spot], controls: dict[Cell, Hashable]) -> None:
        """`controls` has each flip-flop's clock, enable and reset."""
        self.spot_of = {cell: spot for spot in spots for cell in spot.cells}
        self._controls = controls
        self._spots = {(spot.kind, spot.x, spot.y, spot.number): spot for spot in spots}
        self._tiles: dict[Kind, dict[int, dict[int, list[Spot]]]] = {}
        for spot in spots:
            self._tiles.setdefault(spot.kind, {}).setdefault(spot.x, {}).setdefault(spot.y, []).append(spot)
        self._slices = {spot: self._quarters_beside(spot) for spot in spots if spot.kind is Kind.LUT}

    def nearest_tile(self, kind: Kind, x: float, y: float) -> list[Spot]:
        columns = self._tiles[kind]
        column = columns.get(round(x)) or columns[min(columns, key=lambda each: abs(each - x))]
        return column.get(round(y)) or column[min(column, key=lambda each: abs(each - y))]

    def groups(self, cell: Cell) -> list[Group]:
        """The ways in which it can move."""
        spot = self.spot_of[cell]
        if spot.kind is not Kind.LUT:
            return [Group([cell], spot, lambda target: _swap(spot, target))]
        if self._is_rigid(spot):
            chain = self._chain(spot)
            cells = [each for quarter in chain for each in quarter.cells]
            groups = [Group(cells, chain[0], lambda target: self._swap_slices(chain, target))]
        else:
            groups = [Group(spot.cells, spot, lambda target: self._swap_quarters(spot, target))]
        if loose := self._loose(cell):
            groups.append(Group(loose, spot, lambda target: self._leave(loose, target)))
        return groups

    def apply(self, move: Move) -> None:
        for cell, spot in move.items():
            self.spot_of[cell].cells.remove(cell)
            spot.cells.append(cell)
            self.spot_of[cell] = spot
            cell.x, cell.y = spot.x, spot.y

    def is_lone_flip_flop(self, cell: Cell) -> bool:
        """One that may have moved in by itself, and so must take the first of the quarter's two places."""
        flip_flops = [each for each in self.spot_of[cell].cells if each.kind is Kind.FLIP_FLOP]
        return flip_flops == [cell] and not self._is_rigid(self.spot_of[cell])

    def _swap_quarters(self, first: Spot, second: Spot) -> Move:
        if self._is_rigid(second) or not self._admits(first, second.cells) or not self._admits(second, first.cells):
            return {}
        return _swap(first, second)

    def _swap_slices(self, chain: list[Spot], target: Spot) -> Move:
        """To the same side of the target's tile, since nextpnr uses the carry chains of one side only."""
        move: Move = {}
        for height, own in enumerate(chain[::QUARTERS]):
            other = self._spots.get((Kind.LUT, target.x, target.y - height, own.number))
            if other is None or self._chained(other, upwards=True) or self._chained(other, upwards=False):
                return {}
            for first, second in zip(self._slices[own], self._slices[other], strict=True):
                move |= _swap(first, second)
        return move

    def _leave(self, cells: list[Cell], target: Spot) -> Move:
        """A flip-flop by itself fits beside other LUTs, since it comes in by the quarter's bypass input."""
        has_lut = cells[0].kind is Kind.LUT
        if any(has_lut or each.kind is not Kind.LUT for each in target.cells):
            return {}
        return dict.fromkeys(cells, target) if not self._is_rigid(target) and self._admits(target, cells) else {}

    def _loose(self, cell: Cell) -> list[Cell]:
        """The fewest cells with which it can leave its quarter, the LUT first. Empty if it cannot."""
        if cell.kind is Kind.FLIP_FLOP:
            feeder = self._feeder(cell)
            return self._loose(feeder) if feeder else [cell]
        sinks = [output.sink for output in cell.outputs]
        if cell.kind is not Kind.LUT or not sinks or any(sink.kind in _RIGID for sink in sinks):
            return []
        flip_flops = (each for each in self.spot_of[cell].cells if each.kind is Kind.FLIP_FLOP)
        return [cell, *(each for each in flip_flops if self._feeder(each) is cell)]

    def _feeder(self, flip_flop: Cell) -> Cell | None:
        """The logic that reaches its input without leaving the slice."""
        spot = self.spot_of[flip_flop]
        for source in (each.source for each in flip_flop.inputs if each.pin == "D"):
            home = self.spot_of.get(source)
            if (source.kind is Kind.LUT and home is spot) or (source.kind in _RIGID and home in self._slices[spot]):
                return source
        return None

    def _admits(self, spot: Spot, cells: list[Cell]) -> bool:
        """Whether their flip-flops suit those in the other quarters of its slice."""
        others = (cell for each in self._slices[spot] if each is not spot for cell in each.cells)
        return len({self._controls[cell] for cell in (*cells, *others) if cell.kind is Kind.FLIP_FLOP}) <= 1

    def _is_rigid(self, spot: Spot) -> bool:
        return any(cell.kind in _RIGID for each in self._slices[spot] for cell in each.cells)

    def _chain(self, spot: Spot) -> list[Spot]:
        """The quarters of its slice, and of the others on that slice's carry chain, from the bottom."""
        while below := self._chained(spot, upwards=False):
            spot = below
        quarters = list(self._slices[spot])
        while above := self._chained(quarters[-1], upwards=True):
            quarters += self._slices[above]
        return quarters

    def _chained(self, spot: Spot, *, upwards: bool) -> Spot | None:
        """A spot of the slice that continues this one's carry chain."""
        for carry in (cell for cell in self._slices[spot][0].cells if cell.kind is Kind.CARRY):
            for connection in carry.outputs if upwards else carry.inputs:
                if connection.pin == "CIN":
                    return self.spot_of[connection.sink if upwards else connection.source]
        return None

    def _quarters_beside(self, spot: Spot) -> list[Spot]:
        first = spot.number - spot.number % QUARTERS
        return [self._spots[Kind.LUT, spot.x, spot.y, first + quarter] for quarter in range(QUARTERS)]


def _swap(first: Spot, second: Spot) -> Move:
    return dict.fromkeys(first.cells, second) | dict.fromkeys(second.cells, first)
