"""The options and the log of nextpnr for the ECP5."""

import re

from kemsoc.soc.flow.boards import Design
from kemsoc.soc.flow.yosys import FLAT_NETLIST

LOG = "nextpnr.log"

_ROUTED = re.compile(r"Routing complete\.|Router2 time")  # the last words of each of its two routers
_FMAX = re.compile(r"Max frequency for clock +'.*': ([\d.]+) MHz")


def options(design: Design) -> str:
    """The ring oscillators are loops. nextpnr fails on missed timing unless it is told otherwise."""
    return f"--json {FLAT_NETLIST} --freq {design.clock_hz / 1e6:g} --ignore-loops --seed 1 --quiet --log {LOG}"


def fmax_hz(design: Design, log: str) -> float | None:
    """The log has estimates from before routing too, and may have a line for the PLL's input clock."""
    *before, routed = _ROUTED.split(log)
    return min((float(fmax) * 1e6 for fmax in _FMAX.findall(routed)), default=None) if before else None
