"""Moves each block RAM and DSP block next to its logic. It runs in nextpnr, after its placer.

nextpnr's placer gives each block the nearest site that is still free, and never moves it far again. So the last ones
may land across the chip, a RAMB36 most of all, since it needs a tile whose halves are both free.
"""

from collections import defaultdict
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

Point = tuple[float, float]

RAMS = ("RAMB18E1_RAMB18E1", "RAMB36E1_RAMB36E1")  # the type of a tile's halves, and that of the whole
DSPS = ("DSP48E1_DSP48E1",)
_COLUMNS_PER_ROW = 1.6  # that a signal crosses in the same time
_CPU_WEIGHT = 8  # its paths through the caches are the longest of the design
_MOST_USERS = 100  # a net with more is a clock, a reset or a constant


class Block(NamedTuple):
    name: str
    is_whole: bool  # it takes both halves of a tile
    target: Point
    weight: float

    def cost(self, tile: Point) -> float:
        """A square, since the longest route counts and not their sum."""
        columns, rows = tile[0] - self.target[0], tile[1] - self.target[1]
        return self.weight * ((columns / _COLUMNS_PER_ROW) ** 2 + rows**2)


def fit_in_a_tile(blocks: list[Block]) -> bool:
    return sum(1 + block.is_whole for block in blocks) <= 2


def settle(tiles: dict[Point, list[Block]]) -> None:
    """Exchanges blocks between tiles for as long as that lowers their cost."""

    def cost(places: tuple[Point, Point], contents: tuple[list[Block], list[Block]]) -> float:
        return sum(block.cost(tile) for tile, blocks in zip(places, contents, strict=True) for block in blocks)

    improved = True
    while improved:
        improved = False
        for first, second in combinations(tiles, 2):
            present = tiles[first], tiles[second]
            best = min(_shares(tiles[first] + tiles[second]), key=lambda share: cost((first, second), share))
            if cost((first, second), best) < cost((first, second), present) - 1:
                tiles[first], tiles[second] = best
                improved = True


def _shares(blocks: list[Block]) -> list[tuple[list[Block], list[Block]]]:
    """Every way in which two tiles can hold the blocks."""
    choices = (list(some) for count in range(3) for some in combinations(blocks, count))
    shares = ((some, [block for block in blocks if block not in some]) for some in choices)
    return [share for share in shares if all(map(fit_in_a_tile, share))]


def move_blocks(context: Any) -> None:
    """`context` is nextpnr's."""
    for types in (RAMS, DSPS):
        _move(context, types)


def sites(context: Any, types: tuple[str, ...]) -> dict[Point, dict[str, list[str]]]:
    """The bels of each tile, by type. A bel is nextpnr's name for the place of one cell."""
    bels: dict[Point, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for bel in context.getBels():
        if (kind := context.getBelType(bel)) in types:
            bels[_point(context, bel)][kind].append(bel)
    return bels


def _move(context: Any, types: tuple[str, ...]) -> None:
    bels = sites(context, types)
    cells = {name: cell for name, cell in context.cells if cell.type in types}
    tiles: dict[Point, list[Block]] = {tile: [] for tile in bels}
    for name, cell in cells.items():
        weight = _CPU_WEIGHT if "VexRiscv" in name else 1
        tiles[_point(context, cell.bel)].append(Block(name, cell.type != types[0], _target(context, cell), weight))

    settle(tiles)
    strengths = {name: cell.belStrength for name, cell in cells.items()}
    for cell in cells.values():
        context.unbindBel(cell.bel)
    for tile, blocks in tiles.items():
        for block in blocks:
            cell = cells[block.name]
            context.bindBel(bels[tile][cell.type].pop(), cell, strengths[block.name])


def _target(context: Any, cell: Any) -> Point:
    """The middle of the cells that it is wired to."""
    nets = [port.net for _, port in cell.ports if port.net and len(port.net.users) <= _MOST_USERS]
    ends = (end.cell for net in nets for end in (net.driver, *net.users) if end.cell)
    points = [_point(context, other.bel) for other in ends if other.name != cell.name] or [_point(context, cell.bel)]
    return fmean(x for x, _ in points), fmean(y for _, y in points)


def _point(context: Any, bel: str) -> Point:
    location = context.getBelLocation(bel)
    return location.x, location.y
