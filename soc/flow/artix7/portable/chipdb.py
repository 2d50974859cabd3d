"""Gives nextpnr's chip database the delays that its generator leaves out, so that it optimises the right paths.

As it comes, the database times no DSP block and few paths of a RAMB36, and has 20 ps for LUT pins that take up to
516 ps. The figures here are rounded from Project X-Ray's. They only steer nextpnr: `timing.py` judges the result.

The file is the tree of structures in nextpnr's `himbaechel/chipdb.h`. A pointer is an offset from its own place, and
a list is a pointer and a length. Common names are numbers that only nextpnr can look up, so cells and pins are found
through their bels and wires, whose names are in the file.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

_MAGIC_AND_VERSION = struct.pack("<2i", 0x00CA7CA7, 6)

_LUT_PIN_PS = (516, 507, 344, 284, 112, 5)
_LUT_PS = 124
_OUTPUT_MUX_PS = 195
_PIP_LOAD_FF = 9  # what the next pip adds to a wire. nextpnr leaves out all loads while it routes.
_FLIP_FLOP_PS = {"AQ": 456, "AFFMUX_OUT": 90, "CEUSEDMUX_OUT": 250, "SRUSEDMUX_OUT": 450}  # by the pin's wire
# nextpnr has one timing for all DSP blocks. This is that of a block whose only register follows the multiplier.
_DSP_SETUP_PS = {"A": 1900, "B": 1750, "C": 700, "CE": 500, "RST": 500}
_DSP_OUTPUT_PS = 2300


class _List(NamedTuple):
    """Where a structure holds a list, and the size of each item."""

    offset: int
    item_bytes: int


_TILE_TYPES, _SPEED_GRADES, _NAMES = _List(28, 40), _List(68, 32), _List(4, 4)
_BELS, _WIRES, _PIPS, _BEL_PINS = _List(4, 36), _List(12, 48), _List(20, 24), _List(24, 12)
_PIP_CLASSES, _CELL_TIMINGS = _List(4, 52), _List(20, 12)
_TIMED_PINS, _CLOCKED_ARCS = _List(4, 24), _List(16, 56)
_CHIP_NAMES = 76
_BEL_TYPE = _BEL_PIN_WIRE = 4
_PIP_KIND, _PIP_CLASS, _PIP_EXTRA = 12, 16, 20
_EXTRA_BEL, _EXTRA_CONFIG = 4, 8
_CLASS_DELAY, _CLASS_RESISTANCE = 12, 44  # each the slow corner's maximum, as are the next two
_ARC_SETUP, _ARC_OUTPUT = 20, 52
_SITE_PIPS, _LUT_PERMUTATION, _LUT_AS_WIRE = (1, 2, 3), 4, 5


def retimed(original: bytes) -> bytes:
    """Returns the database unchanged if its format is another, or if it already times DSP blocks."""
    chipdb = _Chipdb(original)
    if not original.startswith(_MAGIC_AND_VERSION, chipdb.chip):
        return original
    dsp_type, dsp_pins = chipdb.bel("DSP48_X0Y0.DSP48E1")
    if dsp_type in chipdb.cell_timings():
        return original
    _retime_pips(chipdb)
    _retime_flip_flops(chipdb)
    _clock_large_block_rams(chipdb)
    _add_dsp_timing(chipdb, dsp_type, dsp_pins)
    return bytes(chipdb.data)


class _Chipdb:
    """Every structure is known by its offset in `data`."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        self.chip = self.follow(0)

    @property
    def grade(self) -> int:
        return self.items(self.chip, _SPEED_GRADES)[0]

    def get(self, place: int) -> int:
        return int.from_bytes(self.data[place : place + 4], "little", signed=True)

    def put(self, place: int, *values: int) -> None:
        struct.pack_into(f"<{len(values)}i", self.data, place, *values)

    def follow(self, pointer: int) -> int:
        return pointer + self.get(pointer)

    def items(self, owner: int, field: _List) -> range:
        first, count = self.follow(owner + field.offset), self.get(owner + field.offset + 4)
        return range(first, first + count * field.item_bytes, field.item_bytes)

    def new_list(self, owner: int, field: _List, count: int) -> range:
        """Replaces a list with one of zeros, at the end of the file."""
        self.data += bytes(-len(self.data) % 4)
        self.put(owner + field.offset, len(self.data) - owner - field.offset, count)
        self.data += bytes(count * field.item_bytes)
        return self.items(owner, field)

    def name(self, place: int) -> str:
        """The name whose number is at `place`. It is empty if it is a common one."""
        table = self.follow(self.chip + _CHIP_NAMES)
        index = self.get(place) - self.get(table)
        if index < 0:
            return ""
        start = self.follow(self.items(table, _NAMES)[index])
        return self.data[start : self.data.index(0, start)].decode()

    def bel(self, name: str) -> tuple[int, dict[str, int]]:
        """The number of a bel's type, and those of its pins by the names of their wires."""
        tile, bel = next(
            (tile, bel)
            for tile in self.items(self.chip, _TILE_TYPES)
            for bel in self.items(tile, _BELS)
            if self.name(bel) == name
        )
        wires, pins = self.items(tile, _WIRES), self.items(bel, _BEL_PINS)
        named = {self.name(wires[self.get(pin + _BEL_PIN_WIRE)]).partition(".")[2]: self.get(pin) for pin in pins}
        return self.get(bel + _BEL_TYPE), named

    def cell_timings(self) -> dict[int, int]:
        return {self.get(cell): cell for cell in self.items(self.grade, _CELL_TIMINGS)}

    def clocked_arcs(self, cell: int) -> Iterator[tuple[int, int]]:
        """Each with the number of its pin."""
        for pin in self.items(cell, _TIMED_PINS):
            for arc in self.items(pin, _CLOCKED_ARCS):
                yield self.get(pin), arc


def _retime_pips(chipdb: _Chipdb) -> None:
    size = _PIP_CLASSES.item_bytes
    classes = chipdb.items(chipdb.grade, _PIP_CLASSES)
    for timing in classes:
        load = chipdb.get(timing + _CLASS_RESISTANCE) * _PIP_LOAD_FF // 1000
        chipdb.put(timing + _CLASS_DELAY, chipdb.get(timing + _CLASS_DELAY) + load)

    added: dict[int, int] = {}  # the number of a new class, by its delay
    for tile in chipdb.items(chipdb.chip, _TILE_TYPES):
        if any(chipdb.name(bel).startswith("SLICE") for bel in chipdb.items(tile, _BELS)):
            for pip in chipdb.items(tile, _PIPS):
                if (delay := _slice_pip_ps(chipdb, pip)) is not None:
                    chipdb.put(pip + _PIP_CLASS, added.setdefault(delay, len(classes) + len(added)))

    longer = chipdb.new_list(chipdb.grade, _PIP_CLASSES, len(classes) + len(added))
    chipdb.data[longer.start : longer.start + size * len(classes)] = chipdb.data[classes.start : classes.stop]
    for delay, number in added.items():
        chipdb.put(longer[number], *[delay] * 4)


def _slice_pip_ps(chipdb: _Chipdb, pip: int) -> int | None:
    kind, extra = chipdb.get(pip + _PIP_KIND), chipdb.follow(pip + _PIP_EXTRA)
    config = chipdb.get(extra + _EXTRA_CONFIG)
    if kind == _LUT_PERMUTATION:
        return _LUT_PIN_PS[config >> 4 & 15]
    if kind == _LUT_AS_WIRE:
        return _LUT_PIN_PS[config >> 1 & 7] + _LUT_PS
    if kind in _SITE_PIPS:
        return _OUTPUT_MUX_PS if chipdb.name(extra + _EXTRA_BEL).endswith("OUTMUX") else 0
    return None


def _retime_flip_flops(chipdb: _Chipdb) -> None:
    cell_type, pins = chipdb.bel("SLICE_X0Y0.AFF")
    delays = {pins[wire]: delay for wire, delay in _FLIP_FLOP_PS.items()}
    for pin, arc in chipdb.clocked_arcs(chipdb.cell_timings()[cell_type]):
        chipdb.put(arc + (_ARC_OUTPUT if pin == pins["AQ"] else _ARC_SETUP), delays[pin])


def _clock_large_block_rams(chipdb: _Chipdb) -> None:
    """Their arcs name clock pins that only a RAMB18 has. The design has one clock, so any of their own will do."""
    _, pins = chipdb.bel("RAMB36_X0Y0.RAMB36E1")
    for cell in chipdb.cell_timings().values():
        if chipdb.name(cell).startswith("RAMB36"):
            for _, arc in chipdb.clocked_arcs(cell):
                chipdb.put(arc, pins["CLKARDCLKLINV_OUT"])


def _add_dsp_timing(chipdb: _Chipdb, cell_type: int, pins: dict[str, int]) -> None:
    clock = pins["CLKINV_OUT"]
    arcs: dict[int, tuple[int, int] | None] = {clock: None}
    for wire, pin in pins.items():
        if re.fullmatch(r"P\d+", wire):
            arcs[pin] = _ARC_OUTPUT, _DSP_OUTPUT_PS
        elif port := re.fullmatch(r"([ABC])\d+|(CE|RST)[ABCMP]\d?", wire):
            arcs[pin] = _ARC_SETUP, _DSP_SETUP_PS[port[1] or port[2]]

    # nextpnr finds cells and pins by bisection, so both lists are sorted.
    pin_lists = {number: chipdb.items(cell, _TIMED_PINS) for number, cell in chipdb.cell_timings().items()}
    cells = chipdb.new_list(chipdb.grade, _CELL_TIMINGS, len(pin_lists) + 1)
    for cell, number in zip(cells, sorted([*pin_lists, cell_type]), strict=True):
        timed = pin_lists.get(number, range(0))
        chipdb.put(cell, number, timed.start - cell - _TIMED_PINS.offset, len(timed))
    entries = chipdb.new_list(chipdb.cell_timings()[cell_type], _TIMED_PINS, len(arcs))
    for entry, pin in zip(entries, sorted(arcs), strict=True):
        chipdb.put(entry, pin, pin == clock)
        if timing := arcs[pin]:
            (arc,) = chipdb.new_list(entry, _CLOCKED_ARCS, 1)
            chipdb.put(arc, clock)
            chipdb.put(arc + timing[0], timing[1])
