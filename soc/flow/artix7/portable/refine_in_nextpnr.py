"""Joins `refinement.py` to nextpnr. `context` is nextpnr's, and a bel is its name for the place of one cell."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from . import padding
from .estimate import Cell, Kind, connect
from .floor import Floor, Spot
from .refinement import refine

_KINDS = {
    "SLICE_LUTX": Kind.LUT,
    "SELMUX2_1": Kind.MULTIPLEXER,
    "CARRY4": Kind.CARRY,
    "SLICE_FFX": Kind.FLIP_FLOP,
    "DSP48E1_DSP48E1": Kind.DSP,
    "RAMB18E1_RAMB18E1": Kind.RAM18,
    "RAMB36E1_RAMB36E1": Kind.RAM36,
}
_BLOCKS = (Kind.DSP, Kind.RAM18, Kind.RAM36)
_BELS_IN_A_QUARTER = 16  # nextpnr numbers the bels of a tile's slices in these steps
_FIRST_LUT, _FIRST_FLIP_FLOP = 0, 2  # their numbers within a quarter
_DSP_REGISTERS = ("AREG", "BREG", "CREG", "MREG", "PREG")
_CONTROL_PINS = ("CK", "CE", "SR")

_Address = tuple[Kind, int, int, int]  # of a spot


class _Bel(NamedTuple):
    kind: Kind
    spot: _Address
    number: int  # within that spot


def refine_placement(context: Any) -> None:
    theirs = {name: cell for name, cell in context.cells if cell.type in _KINDS and not padding.is_padding(name)}
    bels = {name: _bel(context, name) for name in context.getBels() if context.getBelType(name) in _KINDS}
    cells = _cells(context, theirs)
    spots = _spots({cell: bels[theirs[cell.name].bel] for cell in cells}, list(bels.values()))
    floor = Floor(spots, {cell: _controls(theirs[cell.name]) for cell in cells if cell.kind is Kind.FLIP_FLOP})

    before_ps, after_ps = refine(cells, floor)
    print(f"Moving cells took the slowest path from about {before_ps / 1000:.1f} ns to {after_ps / 1000:.1f} ns.")

    places = []
    for cell, spot in floor.spot_of.items():
        number = _FIRST_FLIP_FLOP if floor.is_lone_flip_flop(cell) else bels[theirs[cell.name].bel].number
        places.append((theirs[cell.name], spot, number))
    # The refinement has taken the padding's places for empty.
    empty = (spot for spot in spots if spot.kind is Kind.LUT and not spot.cells)
    places += [(cell, next(empty), _FIRST_LUT) for name, cell in context.cells if padding.is_padding(name)]
    _bind(context, places, bels)


def _cells(context: Any, theirs: dict[str, Any]) -> list[Cell]:
    """Clocks, constants and pads have no cell here, and so their nets are left out."""
    cells = {}
    for name, cell in theirs.items():
        location = context.getBelLocation(cell.bel)
        registers = "".join(key[0] for key, value in cell.params if key in _DSP_REGISTERS and "1" in value)
        cells[name] = Cell(name, _KINDS[cell.type], location.x, location.y, registers)
    for _, net in context.nets:
        if net.driver.cell and net.driver.cell.name in cells:
            users = [(cells[user.cell.name], user.port) for user in net.users if user.cell.name in cells]
            for sink, pin in users:
                connect(cells[net.driver.cell.name], sink, pin, len(users))
    return list(cells.values())


def _bel(context: Any, name: str) -> _Bel:
    kind, location = _KINDS[context.getBelType(name)], context.getBelLocation(name)
    if kind in _BLOCKS:
        return _Bel(kind, (kind, location.x, location.y, location.z), 0)
    quarter, number = divmod(location.z, _BELS_IN_A_QUARTER)
    return _Bel(kind, (Kind.LUT, location.x, location.y, quarter), number)


def _spots(homes: dict[Cell, _Bel], bels: list[_Bel]) -> list[Spot]:
    """A RAMB36 stays where it is, and fills its tile. A multiplexer makes no spot, since the pads' tiles have some."""
    filled = {(cell.x, cell.y) for cell in homes if cell.kind is Kind.RAM36}
    spots = {bel.spot: Spot(*bel.spot) for bel in bels if bel.kind in (Kind.LUT, Kind.DSP, Kind.RAM18)}
    for cell, home in homes.items():
        if cell.kind is not Kind.RAM36:
            spots[home.spot].cells.append(cell)
    return [spot for spot in spots.values() if (spot.x, spot.y) not in filled]


def _controls(flip_flop: Any) -> Hashable:
    """What the flip-flops of a slice must have in common."""
    nets = {pin: port.net.name for pin, port in flip_flop.ports if pin in _CONTROL_PINS and port.net}
    inversions = frozenset(name for name, value in flip_flop.params if name.endswith("_INVERTED") and "1" in value)
    return tuple(map(nets.get, _CONTROL_PINS)), inversions, "X_FFSYNC" in flip_flop.attrs


def _bind(context: Any, places: list[tuple[Any, Spot, int]], bels: dict[str, _Bel]) -> None:
    names = {(bel.spot, bel.number): name for name, bel in bels.items()}
    strengths = [cell.belStrength for cell, _, _ in places]
    for cell, _, _ in places:
        context.unbindBel(cell.bel)
    for (cell, spot, number), strength in zip(places, strengths, strict=True):
        context.bindBel(names[(spot.kind, spot.x, spot.y, spot.number), number], cell, strength)
    if illegal := [cell.name for cell, _, _ in places if not context.isBelLocationValid(cell.bel, False)]:
        raise RuntimeError(f"the refinement left cells where they cannot be: {', '.join(illegal[:5])}")
