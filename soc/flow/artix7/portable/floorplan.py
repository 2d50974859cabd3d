"""Where the block RAMs and DSP blocks of the largest accelerator go on the XC7A100T.

nextpnr's placer first lays out all cells as if blocks could go anywhere, and later puts each on the nearest free site.
That tears apart a design that needs more than one column of DSP blocks. So its blocks are fixed beforehand, and the
logic gathers round them. The engines' take the two columns on the right, and the CPU's the one on the left. The sponges
are drawn towards the middle. `docs/area.md` says how far this gets.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from . import padding
from .move_blocks import DSPS, RAMS, Block, Point, fit_in_a_tile, settle, sites

_DSPS_IN_A_COLUMN = 80
_MOST_USERS = 40  # of a net that says which lane a block is in


class _Band(NamedTuple):
    """In nextpnr's tiles, whose rows count from the top."""

    column: int
    top: int
    bottom: int


# The first pattern that is found in a block's name chooses its band.
_BANDS = {
    r"VexRiscv": _Band(24, 20, 36),
    r"^rom": _Band(19, 62, 114),
    r"\.(to_helper|helper\.)": _Band(94, 170, 175),
    r"\.(to_hash|from_hash|hash\.)": _Band(94, 57, 72),
    r"\.sampled_ahead\.": _Band(94, 145, 160),
    r"\.sampled\.": _Band(94, 109, 124),
    r"\.(unpacked|output)\.": _Band(115, 72, 114),
    r"\.dma\.": _Band(94, 20, 25),
    r"_queue\.": _Band(94, 31, 51),
    r"\.transfer\.": _Band(108, 46, 77),
    r"\.arithmetic\.(store|twiddles)": _Band(108, 109, 181),
    r"\.arithmetic\.": _Band(104, 83, 202),
    r"": _Band(19, 5, 57),
}
_SPONGES = {"hash": (67, 105), "helper": (67, 180)}


def apply_floorplan(context: Any) -> None:
    """Before nextpnr places the cells. Does nothing to a design that is smaller, or on another chip."""
    dsps = sum(cell.type in DSPS for _, cell in context.cells)
    if "xc7a100t" not in context.getChipName() or dsps <= _DSPS_IN_A_COLUMN:
        return
    _fix_blocks(context)
    for engine, point in _SPONGES.items():
        nets = sorted(name for name, _ in context.nets if f".{engine}.sponge.round.effects[" in name)
        padding.tether(context, nets[::2], point)  # more would squeeze it


def _fix_blocks(context: Any) -> None:
    for types in (RAMS, DSPS):
        cells = {name: cell for name, cell in context.cells if cell.type in types}
        bels = sites(context, types)
        targets = _targets({name: _label(cell) for name, cell in cells.items()})
        blocks = [Block(name, cell.type != types[0], targets[name], 1) for name, cell in cells.items()]
        tiles = _filled(list(bels), blocks)
        settle(tiles)
        for tile, own in tiles.items():
            for block in own:
                cell = cells[block.name]
                cell.setAttr("BEL", bels[tile][cell.type].pop())


def _targets(labels: dict[str, str]) -> dict[str, Point]:
    """The blocks of one memory, or of one kind of lane, are spread over their band in the order of their numbers."""
    rows: dict[tuple[_Band, str], list[str]] = defaultdict(list)
    for name, label in labels.items():
        band = next(band for pattern, band in _BANDS.items() if re.search(pattern, label))
        rows[band, re.sub(r"\d+", "", label)].append(name)
    targets: dict[str, Point] = {}
    for (band, _), names in rows.items():
        names.sort(key=lambda name: [int(number) for number in re.findall(r"\d+", labels[name])])
        for place, name in enumerate(names):
            targets[name] = band.column, band.top + (band.bottom - band.top) * (place + 0.5) / len(names)
    return targets


def _label(cell: Any) -> str:
    """Its name. yosys renames some DSP blocks, so each goes by the nearest cell that still names a lane."""
    if cell.type not in DSPS or "kemsoc_accelerator" not in cell.name:
        return _plain(cell.name)
    reached, names = [cell], {cell.name}
    for each in reached:
        if lane := re.match(r".*\.(butterfly|lane)\d+", _plain(each.name)):
            return lane[0]
        nets = (port.net for _, port in each.ports if port.net and len(port.net.users) <= _MOST_USERS)
        for other in (end.cell for net in nets for end in (net.driver, *net.users) if end.cell):
            if other.name not in names:
                names.add(other.name)
                reached.append(other)
    return _plain(cell.name)


def _plain(name: str) -> str:
    return re.sub(r"\$flatten|\\", "", name)


def _filled(points: list[Point], blocks: list[Block]) -> dict[Point, list[Block]]:
    """Each block in the nearest tile that has room."""
    tiles: dict[Point, list[Block]] = {point: [] for point in points}
    for block in sorted(blocks, key=lambda block: not block.is_whole):
        free = (point for point, own in tiles.items() if fit_in_a_tile([*own, block]))
        tiles[min(free, key=block.cost)].append(block)
    return tiles
