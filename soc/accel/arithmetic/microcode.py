"""Lays the passes of `transforms` out as two ROMs: the steps, and the twiddle words that they point to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from amaranth.lib import data, enum

from kemsoc.spec.isa import Factor
from kemsoc.spec.schemes import RINGS, Ring

from . import hazards, transforms
from .transforms import Pass, Word

Table = tuple[Word, ...]

MAX_TWIDDLE_WORDS = 1024

# Where each command's steps begin, among the steps of a ring.
FIRST_FORWARD, FIRST_INVERSE, WRAP_FACTORS, FIRST_FACTOR, STEPS = 0, 12, 24, 28, 32


class Exchange(enum.Enum, shape=2):
    NONE = 0
    LANE_BIT_0 = 1
    LANE_BIT_1 = 2
    LANE_BIT_2 = 3


# Cycle t of a step takes the twiddle word at base + (t >> shift) mod 2^span.
STEP = data.StructLayout(
    {
        "position": 3,
        "before": Exchange,
        "after": Exchange,
        "half": 1,
        "last": 1,
        "pause": 3,  # idle cycles after it
        "base": range(MAX_TWIDDLE_WORDS),
        "shift": 3,
        "span": 3,
    }
)


@dataclass(frozen=True)
class Microcode:
    steps: tuple[dict[str, object], ...]  # at STEPS * ring + step
    twiddles: Table


def _shortest_table(words: tuple[Word, ...]) -> tuple[Table, int, int]:
    """The table, shift and span that give these words."""
    for span, shift in product(range(8), range(7)):
        table: dict[int, Word] = {}
        if all(table.setdefault((cycle >> shift) % 2**span, word) == word for cycle, word in enumerate(words)):
            return tuple(table.values()), shift, span
    raise ValueError(f"a step cannot have {len(words)} cycles")


def _exchange(lane_bit: int | None) -> Exchange:
    return Exchange["NONE" if lane_bit is None else f"LANE_BIT_{lane_bit}"]


def _steps(ring: Ring) -> Iterator[tuple[int, Pass, dict[str, object]]]:
    """Each step's number, its pass, and how it ends."""
    layers = {FIRST_FORWARD: transforms.forward(ring), FIRST_INVERSE: transforms.inverse(ring)}
    others = hazards.other_orders(ring)
    openings = [*others, *(hazards.layer_order(ring, passes[0]) for passes in layers.values())]
    for first, passes in layers.items():
        orders = [hazards.layer_order(ring, each) for each in passes]
        for number, each in enumerate(passes):
            following = orders[number + 1 : number + 2]
            pause = hazards.pause([orders[number]], following or openings)
            yield first + number, each, {"last": not following, "pause": pause}
    ending: dict[str, object] = {"last": True, "pause": hazards.pause(others, openings)}
    yield WRAP_FACTORS, transforms.wrap_factors(ring), ending
    for factor in Factor:
        yield FIRST_FACTOR + factor.value, transforms.factors(ring, factor), ending


@cache
def assemble(rings: tuple[Ring, ...]) -> Microcode:
    placed = [
        (STEPS * RINGS.index(ring) + number, each, ending, *_shortest_table(each.twiddles))
        for ring in rings
        for number, each, ending in _steps(ring)
    ]
    steps: list[dict[str, object]] = [{} for _ in range(STEPS * (max(map(RINGS.index, rings)) + 1))]
    rom: Table = ()
    # Long tables go first, since many a short one is part of them.
    for address, each, ending, table, shift, span in sorted(placed, key=lambda row: -len(row[3])):
        base = next((start for start in range(len(rom)) if rom[start : start + len(table)] == table), len(rom))
        if base == len(rom):
            rom += table
        if len(rom) > MAX_TWIDDLE_WORDS:
            raise ValueError("these rings have more twiddle words than a step can address")
        steps[address] = {
            "position": each.position,
            "before": _exchange(each.before),
            "after": _exchange(each.after),
            "half": each.half,
            **ending,
            "base": base,
            "shift": shift,
            "span": span,
        }
    return Microcode(tuple(steps), rom)
