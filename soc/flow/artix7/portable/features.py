"""A chip's configuration as features: from and to FASM, nextpnr's text for them, and from and to frames."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from . import FlowError
from .bitfile import Frames
from .database import Bit, Database, Pattern, Span, Tile, split_index

Features = defaultdict[str, dict[str, int]]  # by tile and by name. A feature that has no value is 1.

_LINE = re.compile(r"(\w+)\.([\w.\[:\]]+)(?: = \d+'([bh])(\w+))?")
_BASES = {"b": 2, "h": 16}


def parse_fasm(text: str) -> Features:
    features: Features = defaultdict(dict)
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        match = _LINE.fullmatch(line)
        if match is None:
            raise FlowError(f"nextpnr wrote a line that is not FASM: {line}")
        tile, feature, base, digits = match.groups()
        name, index = split_index(feature)
        value = int(digits, _BASES[base]) if base else 1
        features[tile][name] = features[tile].get(name, 0) | value << index
    return features


def fasm(features: Features) -> str:
    def line(tile: str, name: str, value: int) -> str:
        width = value.bit_length()
        return f"{tile}.{name}\n" if value == 1 else f"{tile}.{name}[{width - 1}:0] = {width}'h{value:x}\n"

    return "".join(line(tile, *feature) for tile, own in features.items() for feature in own.items() if feature[1])


def assemble(features: Features, database: Database) -> Frames:
    ones = {frame: 0 for tile in database.tiles.values() for span in tile.spans for frame in span.frames}
    zeros = dict(ones)
    for tile_name, own in features.items():
        for name, value in own.items():
            for span, pattern in _patterns_of(database, database.tiles[tile_name], name, value):
                for frames, bits in ((ones, pattern.ones), (zeros, pattern.zeros)):
                    for frame, place in bits:
                        frames[span.frames[frame]] |= 1 << span.origin + place
    if clashes := [f"{frame:#010x}" for frame in ones if ones[frame] & zeros[frame]]:
        raise FlowError(f"features contradict each other in the frames {', '.join(clashes)}")
    return ones


def disassemble(frames: Frames, database: Database) -> Features:
    """Raises FlowError if a bit is set that belongs to no feature."""
    features: Features = defaultdict(dict)
    unexplained = dict(frames)
    for tile in database.tiles.values():
        for span in tile.spans:
            bits = set(_set_bits(frames, span))
            by_bit = _by_first_bit(database, span.table)
            for first in (None, *bits) if bits else ():
                for name, index, pattern in by_bit.get(first, ()):
                    if pattern.ones <= bits and pattern.zeros.isdisjoint(bits):
                        features[tile.name][name] = features[tile.name].get(name, 0) | 1 << index
                        for frame, place in pattern.ones:
                            unexplained[span.frames[frame]] &= ~(1 << span.origin + place)
    strays = [f"bit {place} of frame {frame:#010x}" for frame, bits in unexplained.items() for place in _ones(bits)]
    if strays:
        raise FlowError(f"{len(strays)} bits belong to no known feature, such as {strays[0]}")
    return features


def _patterns_of(database: Database, tile: Tile, name: str, value: int) -> Iterator[tuple[Span, Pattern]]:
    for index in _ones(value):
        found = [(span, each) for span in tile.spans if (each := database.patterns(span.table).get((name, index)))]
        if not found and name not in database.tile_type(tile).bitless:
            raise FlowError(f"Project X-Ray's database lacks the feature {tile.name}.{name}")
        yield from found


@cache
def _by_first_bit(database: Database, table: str) -> dict[Bit | None, list[tuple[str, int, Pattern]]]:
    """None stands for the features that set no bit."""
    by_bit = defaultdict(list)
    for (name, index), pattern in database.patterns(table).items():
        by_bit[min(pattern.ones, default=None)].append((name, index, pattern))
    return by_bit


def _set_bits(frames: Frames, span: Span) -> Iterator[Bit]:
    mask = (1 << len(span.places)) - 1
    for frame, address in enumerate(span.frames):
        for place in _ones(frames.get(address, 0) >> span.places.start & mask):
            yield frame, span.places.start + place - span.origin


def _ones(value: int) -> Iterator[int]:
    while value:
        yield (value & -value).bit_length() - 1
        value &= value - 1
