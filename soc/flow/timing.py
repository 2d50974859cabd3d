"""Compares the SoC's timing with that of the same SoC without its accelerator and entropy source.

python -m kemsoc.soc.flow.timing paths    the longest path through the cells of the Arty's netlist
python -m kemsoc.soc.flow.timing fmax     the fastest clock after place and route for the ULX3S, in build/
"""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from kemsoc.errors import Error, ToolError
from kemsoc.soc.flow import bitstream, yosys
from kemsoc.soc.flow.boards import TOP, Design
from kemsoc.support import cache

LONGEST_PATH_RATIO = 1.15  # at most
FMAX_RATIO = 0.9  # at least

_PATH = "path.txt"
_ANALYSIS = (
    f"read_json {yosys.FLAT_NETLIST}",
    # JSON does not carry the cells' delays, so the library is read anew.
    "delete =A:blackbox",
    "read_verilog -lib -specify +/xilinx/cells_sim.v",
    "read_verilog -lib +/xilinx/cells_xtra.v",
    f"hierarchy -top {TOP}",
    # Paths begin at inputs, and none leads through the PLL. Cut out, it leaves the clock as an input.
    "rename -enumerate t:PLLE2_ADV",
    "expose -evert t:PLLE2_ADV",
    f"tee -o {_PATH} sta",
)


def path_report(design: Design) -> str:
    """What yosys's `sta` says: the longest path cell by cell, and a histogram of all."""
    netlists = yosys.synthesised(design)

    def make(work: Path) -> None:
        shutil.copy(netlists / yosys.FLAT_NETLIST, work)
        yosys.run("; ".join(_ANALYSIS), work)
        (work / yosys.FLAT_NETLIST).unlink()

    return (cache.build("paths", "Timing the netlist", lambda: [netlists.name, *_ANALYSIS], make) / _PATH).read_text()


def longest_path_ns(report: str) -> float:
    arrival = re.search(r"Latest arrival time in '.*' is (\d+):", report)
    if arrival is None:
        raise ToolError(f"yosys found no path:\n{report}")
    return int(arrival[1]) / 1000


def compare_paths() -> bool:
    design = Design.default("arty")
    report = path_report(design)
    whole, bare = longest_path_ns(report), longest_path_ns(path_report(replace(design, bare=True)))
    print(report[report.index("Latest arrival") : report.index("(<primary input>)")])
    print(f"Longest path: {whole:.2f} ns, bare {bare:.2f} ns: {whole / bare:.2f} (at most {LONGEST_PATH_RATIO})")
    return whole <= LONGEST_PATH_RATIO * bare


def compare_fmax() -> bool:
    design = Design.default("ulx3s")
    bare, whole = _fmax_mhz(replace(design, bare=True), "ulx3s-bare"), _fmax_mhz(design, "ulx3s")
    print(f"Routed Fmax: {whole:.1f} MHz, bare {bare:.1f} MHz: {whole / bare:.2f} (at least {FMAX_RATIO})")
    return whole >= FMAX_RATIO * bare


def _fmax_mhz(design: Design, name: str) -> float:
    folder = Path("build", name)
    bitstream.write_folder(design, folder)
    print(f"Placing and routing in {folder} ...", file=sys.stderr, flush=True)
    return bitstream.compile_folder(design, folder) / 1e6


if __name__ == "__main__":
    comparison = {"paths": compare_paths, "fmax": compare_fmax}.get(" ".join(sys.argv[1:]))
    try:
        sys.exit(__doc__ if comparison is None else not comparison())
    except Error as error:
        sys.exit(f"kemsoc: {error}")
