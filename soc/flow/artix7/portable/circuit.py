"""A circuit of gates and blocks: the form in which a bitstream is compared with its netlist, timed and simulated.

A net has the name of what drives it: `SLICE_X2Y3/A6LUT` for a gate, `SLICE_X2Y3/AFF.Q` for a block's output.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .database import Site
from .routing import Node

ZERO, ONE = "0", "1"


class Wire(NamedTuple):
    """How a net reaches an input. The other fields give the delay, and only a decoded circuit has them."""

    net: str
    route: tuple[Node, Site, str] | None = None  # the last node, and the site's pin that it feeds
    muxes: tuple[tuple[Site, str, str], ...] = ()  # within slices: from where, and to where


@dataclass(frozen=True)
class Gate:
    table: int  # as a LUT's INIT: the first input is the lowest bit of the index
    inputs: dict[str, Wire]
    site: Site | None = None


@dataclass(frozen=True)
class Block:
    """One of AMD's primitives: a flip-flop, RAMB18E1, DSP48E1, PLLE2_ADV, IBUF or OBUF. A bus's pins are A0, A1, ..."""

    type: str
    parameters: dict[str, int | str]
    inputs: dict[str, Wire]
    site: Site | None = None


@dataclass
class Circuit:
    gates: dict[str, Gate] = field(default_factory=dict)
    blocks: dict[str, Block] = field(default_factory=dict)  # a pad has the name of its pin, as in D10

    def loop_cuts(self) -> set[str]:
        """One gate of each loop of gates. In this design those are the ring oscillators."""
        cuts, entered, left = set(), set(), set()

        def visit(net: str) -> None:
            if net in entered:
                if net not in left:
                    cuts.add(net)
            elif net in self.gates:
                entered.add(net)
                for wire in self.gates[net].inputs.values():
                    visit(wire.net)
                left.add(net)

        for net in self.gates:
            visit(net)
        return cuts


def truth_table(inputs: int, function: Callable[..., int]) -> int:
    rows = range(2**inputs)
    return sum(function(*(row >> place & 1 for place in range(inputs))) << row for row in rows)


BUFFER = truth_table(1, lambda i: i)
INVERTER = truth_table(1, lambda i: 1 - i)
XOR = truth_table(2, lambda a, b: a ^ b)
MUX = truth_table(3, lambda low, high, select: high if select else low)


def simplified(table: int, nets: Sequence[str]) -> tuple[int, tuple[str, ...]]:
    """The one form of a gate's function: its nets sorted, and none constant, repeated or without effect."""
    kept = sorted(set(nets) - {ZERO, ONE})
    table = _composed(table, nets, kept)
    needed = [net for place, net in enumerate(kept) if depends_on(table, len(kept), place)]
    return (table if needed == kept else _composed(table, kept, needed)), tuple(needed)


def depends_on(table: int, inputs: int, place: int) -> bool:
    column = _columns(inputs)[place]
    return (table ^ table << 2**place) & column != 0


def _composed(table: int, nets: Iterable[str], variables: list[str]) -> int:
    """The table over `variables` of a gate whose inputs are `nets`. Every other net but ONE counts as zero."""
    everywhere = 2**2 ** len(variables) - 1
    columns = {ONE: everywhere, **dict(zip(variables, _columns(len(variables)), strict=True))}
    selects = [columns.get(net, 0) for net in nets]
    rows = [everywhere * (table >> row & 1) for row in range(2 ** len(selects))]
    for select in selects:
        rows = [low & ~select | high & select for low, high in zip(rows[::2], rows[1::2], strict=True)]
    return rows[0]


@cache
def _columns(inputs: int) -> list[int]:
    """The truth table of each input by itself."""
    return [sum((row >> place & 1) << row for row in range(2**inputs)) for place in range(inputs)]
