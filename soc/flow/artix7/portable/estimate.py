"""The timing of a design that is placed but not yet routed, with each route's delay guessed from its length.

The cells' delays are rounded from Project X-Ray's, and the routes' are rough guesses. They only steer `refinement.py`.
"""

import heapq
import math
from dataclasses import dataclass, field
from enum import Enum, auto

_PS_PER_COLUMN, _PS_PER_ROW = 30, 48
_ROUTE_PS = 600  # of the shortest route, with the pin at its end
_PS_PER_DOUBLED_FANOUT = 50
_SOFTNESS_PS = 250  # a path that is this much quicker than another matters 1/e as much


class Kind(Enum):
    LUT = auto()
    MULTIPLEXER = auto()
    CARRY = auto()
    FLIP_FLOP = auto()
    DSP = auto()
    RAM18 = auto()
    RAM36 = auto()


_THROUGH_PS = {Kind.LUT: 124, Kind.MULTIPLEXER: 250, Kind.CARRY: 114}
_OUTPUT_PS = {Kind.FLIP_FLOP: 456, Kind.RAM18: 2450, Kind.RAM36: 2450}


@dataclass(eq=False)
class Cell:
    name: str
    kind: Kind
    x: int
    y: int
    registers: str = ""  # of a DSP block: those of A, B, C, M and P that it uses
    inputs: "list[Connection]" = field(default_factory=list)
    outputs: "list[Connection]" = field(default_factory=list)
    ready_ps: float = 0  # when its outputs settle


@dataclass(eq=False)
class Connection:
    source: Cell
    sink: Cell
    pin: str  # of the sink
    fixed_ps: float  # all of its delay that no move changes
    fanout: int
    arrival_ps: float = 0
    urgency: float = 0  # its share in that of the clocked inputs that it leads to

    def length_ps(self) -> float:
        return distance_ps(self.source.x - self.sink.x, self.source.y - self.sink.y)


def distance_ps(columns: float, rows: float) -> float:
    return _PS_PER_COLUMN * abs(columns) + _PS_PER_ROW * abs(rows)


def connect(source: Cell, sink: Cell, pin: str, fanout: int) -> None:
    connection = Connection(source, sink, pin, _fixed_ps(source, sink, pin, fanout), fanout)
    source.outputs.append(connection)
    sink.inputs.append(connection)


def _fixed_ps(source: Cell, sink: Cell, pin: str, fanout: int) -> float:
    route_ps = _ROUTE_PS + _PS_PER_DOUBLED_FANOUT * math.log2(fanout)
    beside = source.kind in _THROUGH_PS and (source.x, source.y) == (sink.x, sink.y)
    match sink.kind:
        case Kind.CARRY:  # all but the carry from below passes through the slice's sum logic
            return 0 if pin == "CIN" else 450 + (0 if beside else route_ps)
        case Kind.MULTIPLEXER:
            return route_ps if pin == "S0" else 0
        case Kind.FLIP_FLOP if pin == "D":
            return 90 if beside else route_ps
        case Kind.FLIP_FLOP:
            return route_ps + (450 if pin == "SR" else 250)
        case Kind.DSP:
            return route_ps + _dsp_setup_ps(sink.registers, pin)
        case Kind.RAM18 | Kind.RAM36:
            return route_ps + 600
    return route_ps


def _dsp_setup_ps(registers: str, pin: str) -> float:
    """A path that passes right through the block gets a guess for what follows."""
    operand = pin.rstrip("0123456789")
    if operand not in ("A", "B", "C") or operand in registers:
        return 450
    return 1900 if {"M", "P"} & set(registers) else 5500


def _dsp_output_ps(registers: str) -> float:
    return 450 if "P" in registers else 2300 if "M" in registers else 4000


class Estimate:
    def __init__(self, cells: list[Cell]) -> None:
        clocked = [cell for cell in cells if cell.kind not in _THROUGH_PS]
        for cell in clocked:
            cell.ready_ps = _dsp_output_ps(cell.registers) if cell.kind is Kind.DSP else _OUTPUT_PS[cell.kind]
        self._ends = [connection for cell in clocked for connection in cell.inputs]
        self._logic = _in_order([cell for cell in cells if cell.kind in _THROUGH_PS])

    def update(self, urgent_ends: int = 1) -> float:
        """Times every connection where its cells now are, and returns the slowest path's picoseconds.

        The slowest `urgent_ends` of the clocked inputs get an urgency of 1 or more. Below them it falls off steeply.
        """
        for cell in self._logic:
            cell.ready_ps = max(map(_arrive, cell.inputs), default=0) + _THROUGH_PS[cell.kind]
        slowest_ps = heapq.nlargest(urgent_ends, map(_arrive, self._ends))

        for end in self._ends:
            lateness = (end.arrival_ps - slowest_ps[-1]) / _SOFTNESS_PS
            end.urgency = math.exp(lateness) if lateness < 0 else 1 + lateness
        for cell in reversed(self._logic):
            urgency = sum(output.urgency for output in cell.outputs)
            shares = [math.exp((each.arrival_ps - cell.ready_ps) / _SOFTNESS_PS) for each in cell.inputs]
            total = sum(shares)
            for connection, share in zip(cell.inputs, shares, strict=True):
                connection.urgency = urgency * share / total
        return slowest_ps[0]


def _arrive(connection: Connection) -> float:
    route_ps = connection.fixed_ps + connection.length_ps()
    connection.arrival_ps = connection.source.ready_ps + route_ps
    return connection.arrival_ps


def _in_order(logic: list[Cell]) -> list[Cell]:
    """Each after those that feed it. The ring oscillators are loops, and so are left out."""
    awaited = {cell: sum(each.source.kind in _THROUGH_PS for each in cell.inputs) for cell in logic}
    order = [cell for cell in logic if not awaited[cell]]
    for cell in order:
        for sink in (output.sink for output in cell.outputs if output.sink in awaited):
            awaited[sink] -= 1
            if not awaited[sink]:
                order.append(sink)
    return order
