"""Shortens the connections of a placed design, and those on its slowest paths most of all, by moving cells.

nextpnr's placer puts each cell on a free site near the place that it wants, and afterwards moves it by three tiles at
most. Where the chip is crowded, the last cells land far away. Their routes crowd it further, and set the clock.

Each round here times the design. It then offers some cells a few places nearer to those that they are wired to.
"""

import math
import random
from collections.abc import Iterator

from .estimate import Cell, Connection, Estimate, distance_ps
from .floor import Floor, Group, Move, Spot

# For each round, the weight of a net's length beside urgency. Moves for length alone spoil some paths, which the last
# rounds mend.
_WIRE_WEIGHTS = (1.0,) * 28 + (0.1,) * 12
_URGENT_ENDS = (0.02, 0.001)  # for each cell of the design, in the first round and in the last
_CONNECTIONS_IN_A_ROUND = 0.06  # for each cell of the design
_OFFERS = 8  # to each group of cells
_STRIDES = (0.3, 1.3)  # of those offers, as shares of the way to where the group is pulled
_SCATTER = 2  # of those offers, in tiles
_MEMORY = 0.7  # the share of a connection's urgency that outlasts a round, so that it is not lengthened again at once
_WARINESS_PS = 200  # lengthening a connection costs e times more for each of these, since it may become the slowest


def refine(cells: list[Cell], floor: Floor) -> tuple[float, float]:
    """Returns the estimate of the slowest path before and after, in picoseconds. It never ends slower than it began."""
    estimate, mover = Estimate(cells), _Mover(cells, floor)
    first, last = (max(1, share * len(cells)) for share in _URGENT_ENDS)
    before_ps = estimate.update(round(first))
    best_ps, best = before_ps, dict(floor.spot_of)
    for number, wire_weight in enumerate(_WIRE_WEIGHTS, start=1):
        mover.weigh(wire_weight)
        for cell in mover.choose():
            mover.improve(cell)
        slowest_ps = estimate.update(round(first * (last / first) ** (number / len(_WIRE_WEIGHTS))))
        if slowest_ps <= best_ps:
            best_ps, best = slowest_ps, dict(floor.spot_of)
    floor.apply(best)
    return before_ps, best_ps


class _Mover:
    def __init__(self, cells: list[Cell], floor: Floor) -> None:
        self._floor, self._random = floor, random.Random(0)
        self._urgencies = {connection: 0.0 for cell in cells for connection in cell.inputs}
        self._weights: dict[Connection, float] = {}

    def weigh(self, wire_weight: float) -> None:
        self._urgencies = {each: _MEMORY * old + each.urgency for each, old in self._urgencies.items()}
        self._weights = {each: urgency + wire_weight / each.fanout for each, urgency in self._urgencies.items()}

    def choose(self) -> list[Cell]:
        """At random, and more often those at the ends of long and heavy connections."""
        odds = [weight * each.length_ps() for each, weight in self._weights.items()]
        if not any(odds):
            return []
        count = math.ceil(_CONNECTIONS_IN_A_ROUND * len(self._floor.spot_of))
        chosen = self._random.choices(list(self._weights), odds, k=count)
        ends = dict.fromkeys(cell for each in chosen for cell in (each.source, each.sink))
        return [cell for cell in ends if cell in self._floor.spot_of]

    def improve(self, cell: Cell) -> None:
        moves = [group.move_to(target) for group in self._floor.groups(cell) for target in self._offers(group)]
        # The empty move costs nothing, so only a gain is taken.
        self._floor.apply(min([{}, *moves], key=self._cost))

    def _offers(self, group: Group) -> Iterator[Spot]:
        """Spots on its way to the middle of the cells that pull at it."""
        own, start = set(group.cells), group.start
        pulls = [
            (self._weights[each], far.x - cell.x, far.y - cell.y)
            for cell in group.cells
            for each in (*cell.inputs, *cell.outputs)
            if (far := each.sink if each.source is cell else each.source) not in own
        ]
        if not pulls:
            return
        total = sum(weight for weight, _, _ in pulls)
        columns = sum(weight * x for weight, x, _ in pulls) / total
        rows = sum(weight * y for weight, _, y in pulls) / total
        for _ in range(_OFFERS):
            stride = self._random.uniform(*_STRIDES)
            x = self._random.gauss(start.x + stride * columns, _SCATTER)
            y = self._random.gauss(start.y + stride * rows, _SCATTER)
            tile = self._floor.nearest_tile(start.kind, x, y)
            if (tile[0].x, tile[0].y) != (start.x, start.y):
                empty = [spot for spot in tile if not spot.cells]
                yield self._random.choice(self._random.choice((tile, empty or tile)))

    def _cost(self, move: Move) -> float:
        """Below zero if it is a gain."""
        cost = 0.0
        for cell in move:
            for each in (*cell.inputs, *(output for output in cell.outputs if output.sink not in move)):
                source, sink = move.get(each.source, each.source), move.get(each.sink, each.sink)
                change_ps = distance_ps(source.x - sink.x, source.y - sink.y) - each.length_ps()
                cost += self._weights[each] * change_ps
                if change_ps > 0:
                    cost += each.urgency * (_WARINESS_PS * math.expm1(change_ps / _WARINESS_PS) - change_ps)
        return cost
