"""Keeps nextpnr's placer from filling every LUT of a region, where Keccak's wires would be more than it can route.

The placer has no setting for its density. So some LUTs of every tile are taken beforehand, by cells that do nothing.
"""

import math
from typing import Any

_PREFIX = "$padding"  # of their names

# The last two LUTs of a tile's second slice, which nextpnr never uses for a carry chain.
_BELS = ("SLICE_X1Y0.D6LUT", "SLICE_X1Y0.C6LUT")
_LUTS_IN_A_TILE = 8
_LUTS_FOR_A_CARRY = 5  # that nextpnr adds, on average
_FEWEST_LUTS = 4000  # a smaller design has no Keccak
_FULLEST = 0.72  # the share of the chip's LUTs that the design and the padding may take together


def is_padding(cell_name: str) -> bool:
    return cell_name.startswith(_PREFIX)


def luts_per_tile(used: int, tiles: int) -> int:
    if used < _FEWEST_LUTS:
        return 0
    spare = _FULLEST * _LUTS_IN_A_TILE - used / tiles
    return max(0, min(len(_BELS), int(spare)))


def add(context: Any) -> None:
    """Before nextpnr packs the cells."""
    types = [cell.type for _, cell in context.cells]
    used = sum(each.startswith(("LUT", "INV")) for each in types) + _LUTS_FOR_A_CARRY * types.count("CARRY4")
    bels = [bel for bel in context.getBels() if bel.endswith(_BELS)]
    chosen = _BELS[: luts_per_tile(used, len(bels) // len(_BELS))]
    context.createNet(_PREFIX)
    for bel in (bel for bel in bels if bel.endswith(chosen)):
        name = f"{_PREFIX}/{bel}"
        cell = context.createCell(name, "LUT6")
        cell.setParam("INIT", "0" * 64)
        for pin in (f"I{number}" for number in range(6)):  # the placer takes a LUT's size from its inputs
            cell.addInput(pin)
            context.connectPort(_PREFIX, name, pin)


def fix(context: Any) -> None:
    """Before nextpnr places the cells. Its packer would take a cell with a fixed place for a pad."""
    for name, cell in context.cells:
        if is_padding(name):
            cell.setAttr("BEL", name.removeprefix(f"{_PREFIX}/"))


def tether(context: Any, nets: list[str], point: tuple[int, int]) -> None:
    """Draws the nets' cells towards a tile, by wiring each net to an input of the padding there."""

    def distance(name: str) -> float:
        location = context.getBelLocation(name.removeprefix(f"{_PREFIX}/"))
        return math.dist(point, (location.x, location.y))

    nearest = sorted((name for name, _ in context.cells if is_padding(name)), key=distance)
    for net, name in zip(nets, nearest, strict=False):
        context.disconnectPort(name, "A1")
        context.connectPort(net, name, "A1")


def disconnect(context: Any) -> None:
    """Before nextpnr routes. It has no call that removes a cell."""
    for name, cell in context.cells:
        if is_padding(name):
            for pin in [pin for pin, port in cell.ports if port.net]:
                context.disconnectPort(name, pin)
