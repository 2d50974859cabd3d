"""Project X-Ray's description of the chip: its tiles, their sites and wires, and what each configuration bit means.

A tile holds sites, such as slices, and pips, which are the switches between its wires. A feature is one setting of a
tile, and stands for a pattern of bits.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from . import FlowError
from .parts import Part

Bit = tuple[int, int]  # a frame and a place in it, counted from the tile's first

# Vivado sets these for one register before a multiplier. Project X-Ray has no name for them.
UNNAMED_FEATURES = {
    f"DSP48.DSP_{half}.{port}REG_1": (27, place + 160 * half)
    for half in (0, 1)
    for port, place in (("A", 111), ("B", 38))
}


class Pattern(NamedTuple):
    """The bits of a feature, or of one bit of a feature that has a value."""

    ones: frozenset[Bit]
    zeros: frozenset[Bit]


class Span(NamedTuple):
    """The configuration bits of a tile: the same words in each of some frames. A block RAM's contents are a second."""

    table: str  # names the file of its features
    frames: range
    places: range
    origin: int  # the place from which its features count. It differs where a half-tile borrows a whole one's table.


@dataclass(frozen=True, eq=False)
class Tile:
    name: str
    type: str
    position: tuple[int, int]
    spans: tuple[Span, ...]
    site_names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Site:
    name: str  # as in SLICE_X12Y34
    type: str
    tile: Tile
    x: int  # among the tile's sites of its kind
    y: int
    pins: Mapping[str, Any] = field(repr=False)  # each has its `wire`, its `delay`, and for an output its `res`


class Pip(NamedTuple):
    source: str
    timing: Mapping[str, Any]
    buffered: bool


@dataclass(frozen=True)
class TileType:
    """Pips are listed by the wire that they drive."""

    sites: list[Any]
    wires: Mapping[str, Any]  # `res` and `cap`, or None
    switched: Mapping[str, Mapping[str, Pip]]  # and then by the feature that turns them on
    fixed: Mapping[str, list[Pip]]
    default: Mapping[str, list[Pip]]  # on while no other is
    bitless: Collection[str]  # the names of the pips that no bit controls


class Database:
    def __init__(self, root: Path, part: Part) -> None:
        """`root` is the folder that holds `artix7`."""
        self.part, self.folder = part, root / "artix7"
        if not (self.folder / part.name).is_dir():
            raise FlowError(f"{root} is not a database of Project X-Ray with the part {part.name}")
        self._patterns: dict[str, dict[tuple[str, int], Pattern]] = {}
        self._tile_types: dict[str, TileType] = {}
        self._sites: dict[str, list[Site]] = {}

    def read_json(self, *path: str) -> Any:
        return json.loads(self.folder.joinpath(*path).read_bytes())

    @cached_property
    def tiles(self) -> dict[str, Tile]:
        return {name: _tile(name, facts) for name, facts in self.read_json(self.part.die, "tilegrid.json").items()}

    @cached_property
    def tile_at(self) -> dict[tuple[int, int], Tile]:
        return {tile.position: tile for tile in self.tiles.values()}

    @cached_property
    def joints(self) -> dict[tuple[str, str], list[tuple[int, int, str, str]]]:
        """For a type of tile and a wire, where the metal goes on: an offset, the type of tile there, and its wire."""
        joints = defaultdict(list)
        for joint in self.read_json(self.part.die, "tileconn.json"):
            (dx, dy), (here, there) = joint["grid_deltas"], joint["tile_types"]
            for near, far in joint["wire_pairs"]:
                joints[here, near].append((dx, dy, there, far))
                joints[there, far].append((-dx, -dy, here, near))
        return dict(joints)

    @cached_property
    def pads(self) -> dict[Site, str]:
        """The package's pin at each I/O site."""
        with open(self.folder / self.part.name / "package_pins.csv", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["site"].startswith("IOB")]
        return {
            site: row["pin"] for row in rows for site in self.sites(self.tiles[row["tile"]]) if site.name == row["site"]
        }

    def sites(self, tile: Tile) -> list[Site]:
        if tile.name not in self._sites:
            self._sites[tile.name] = [_site(tile, facts) for facts in self.tile_type(tile).sites]
        return self._sites[tile.name]

    def patterns(self, table: str) -> dict[tuple[str, int], Pattern]:
        """By the name of a feature and the index of a bit in its value."""
        if table not in self._patterns:
            patterns = {split_index(name): _pattern(bits) for name, bits in self._rows(f"segbits_{table}.db")}
            if table.startswith("dsp"):
                patterns |= {
                    (name, 0): Pattern(frozenset([bit]), frozenset()) for name, bit in UNNAMED_FEATURES.items()
                }
            self._patterns[table] = patterns
        return self._patterns[table]

    def tile_type(self, tile: Tile) -> TileType:
        if tile.type not in self._tile_types:
            self._tile_types[tile.type] = self._read_tile_type(tile)
        return self._tile_types[tile.type]

    def _read_tile_type(self, tile: Tile) -> TileType:
        facts = self.read_json(f"tile_type_{tile.type}.json")
        features = self.patterns(tile.spans[0].table) if tile.spans else {}
        tables = [*(span.table for span in tile.spans[:1]), tile.type.lower()]
        bitless = {name: kind for table in tables for name, (kind,) in self._rows(f"ppips_{table}.db")}
        switched: dict[str, dict[str, Pip]] = defaultdict(dict)
        unswitched: dict[str, dict[str, list[Pip]]] = defaultdict(lambda: defaultdict(list))
        for wire, pip in _directed_pips(facts):
            name = f"{wire}.{pip.source}"
            if (name, 0) in features:
                switched[wire][name] = pip
            else:
                unswitched[bitless.get(name, "unknown")][wire].append(pip)
        return TileType(facts["sites"], facts["wires"], switched, unswitched["always"], unswitched["default"], bitless)

    def _rows(self, file: str) -> Iterator[tuple[str, list[str]]]:
        """Not every type of tile has each file."""
        path = self.folder / file
        for line in path.read_text().splitlines() if path.exists() else ():
            name, *rest = line.split()
            yield name.partition(".")[2], rest


def split_index(feature: str) -> tuple[str, int]:
    """`INIT[7]` and `INIT[15:7]` both begin at bit 7 of `INIT`."""
    name, bracket, index = feature.partition("[")
    return name, int(index.rstrip("]").split(":")[-1]) if bracket else 0


def _pattern(words: list[str]) -> Pattern:
    bits: dict[bool, set[Bit]] = {True: set(), False: set()}
    for word in words:
        frame, place = word.lstrip("!").split("_")
        bits[word[0] != "!"].add((int(frame), int(place)))
    return Pattern(frozenset(bits[True]), frozenset(bits[False]))


def _tile(name: str, facts: Any) -> Tile:
    spans = []
    for bus, where in sorted(facts["bits"].items(), reverse=True):  # the contents of a block RAM come second
        alias = where.get("alias", {"type": facts["type"], "start_offset": 0})
        table = alias["type"].lower() + (".block_ram" if bus == "BLOCK_RAM" else "")
        frame, place = int(where["baseaddr"], 16), 32 * where["offset"]
        frames, places = range(frame, frame + where["frames"]), range(place, place + 32 * where["words"])
        spans.append(Span(table, frames, places, place - 32 * alias["start_offset"]))
    return Tile(name, facts["type"], (facts["grid_x"], facts["grid_y"]), tuple(spans), tuple(facts["sites"]))


def _site(tile: Tile, facts: Any) -> Site:
    matches = (re.fullmatch(rf"{facts['prefix']}_X(\d+)Y(\d+)", name) for name in tile.site_names)
    first_x, first_y = min((int(match[1]), int(match[2])) for match in matches if match)
    x, y = facts["x_coord"], facts["y_coord"]
    pins = {name: pin for name, pin in facts["site_pins"].items() if pin}
    return Site(f"{facts['prefix']}_X{first_x + x}Y{first_y + y}", facts["type"], tile, x, y, pins)


def _directed_pips(facts: Any) -> Iterator[tuple[str, Pip]]:
    for pip in facts["pips"].values():
        # A pseudo pip is a way through a site. A RAMB36 is decoded as its two halves, which drive the same wires.
        if pip["is_pseudo"] == "1" or "FIFO36" in pip["src_wire"]:
            continue
        buffered = not pip["is_pass_transistor"]
        yield pip["dst_wire"], Pip(pip["src_wire"], pip["src_to_dst"], buffered)
        if pip["is_directional"] == "0":
            yield pip["src_wire"], Pip(pip["dst_wire"], pip["dst_to_src"], buffered)
