"""Counts what a Xilinx netlist takes of the chip."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kemsoc.errors import ToolError
from kemsoc.soc.flow.netlist import Cell, Netlist

ACCELERATOR = "kemsoc_accelerator"

# A cell belongs to the unit of the innermost of these modules, which `soc/accel/verilog.py` keeps from being flattened.
_UNITS = {
    f"{ACCELERATOR}.hash": "hash engine",
    f"{ACCELERATOR}.arithmetic": "arithmetic engine",
    f"{ACCELERATOR}.transfer": "transfer engine",
    ACCELERATOR: "queues, FIFOs and control",
}
REST = "CPU, memories and peripherals"

# Memories and shift registers take the LUTs that UG474 lists for them.
_LUTS = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(("SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
}
_FLIP_FLOPS = ("FDRE", "FDSE", "FDCE", "FDPE")
_FREE = ("INV", "MUXF7", "MUXF8", "CARRY4", "IBUF", "OBUF", "BUFG", "PLLE2_ADV")


@dataclass(frozen=True)
class Area:
    """The fields are public: they are keys of the JSON output."""

    lut: int
    ff: int
    dsp: int
    bram36: float

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Area":
        counts = Counter(cell.type for cell in cells)
        if unknown := set(counts) - {*_LUTS, *_FLIP_FLOPS, *_FREE, "DSP48E1", "RAMB18E1", "RAMB36E1"}:
            raise ToolError(f"the netlist has cells whose area is not known: {', '.join(sorted(unknown))}")
        return cls(
            lut=sum(counts[name] * luts for name, luts in _LUTS.items()),
            ff=sum(counts[name] for name in _FLIP_FLOPS),
            dsp=counts["DSP48E1"],
            bram36=counts["RAMB36E1"] + counts["RAMB18E1"] / 2,
        )


CAPACITIES = {"a7-35": Area(20_800, 41_600, 90, 50), "a7-100": Area(63_400, 126_800, 240, 135)}


@dataclass(frozen=True)
class Report:
    soc: Area
    accel: Area
    units: dict[str, Area]

    @classmethod
    def of(cls, netlist: Netlist) -> "Report":
        cells = list(netlist.cells())
        return cls(
            soc=Area.of(cells),
            accel=Area.of(cell for cell in cells if ACCELERATOR in cell.modules),
            units={unit: Area.of(cell for cell in cells if _unit(cell) == unit) for unit in (*_UNITS.values(), REST)},
        )


def _unit(cell: Cell) -> str:
    return next((_UNITS[module] for module in reversed(cell.modules) if module in _UNITS), REST)
