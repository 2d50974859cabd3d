"""The simulator's SoC, with the accelerator's synthesised Xilinx netlist in place of its Verilog."""

import shutil
from pathlib import Path

from kemsoc.sim import verilator
from kemsoc.sim.gates import cells
from kemsoc.soc.flow import yosys
from kemsoc.soc.flow.area import ACCELERATOR
from kemsoc.support import cache

_EXTRACT = (
    f"read_json {yosys.NETLIST}; hierarchy -top {ACCELERATOR}; setattr -mod -unset keep_hierarchy; "
    # Verilator would take a bus whose bits feed each other for a loop.
    "flatten -noscopeinfo; splitnets; opt_clean -purge; rename -hide w:* c:*; "
    f"write_verilog -noattr {ACCELERATOR}.v"
)


def gateware(design):
    netlists, soc = yosys.synthesised(design), verilator.exported_soc() / "gateware"

    def make(work):
        shutil.copytree(soc, work, dirs_exist_ok=True)
        shutil.copy(netlists / yosys.NETLIST, work)
        yosys.run(_EXTRACT, work)
        for name in (yosys.NETLIST, "yosys.log"):
            (work / name).unlink()
        (work / "cells.v").write_text(cells.library())

    return cache.build(
        "gates", "Extracting the netlist", lambda: [netlists.name, soc, cells.library(), Path(__file__)], make
    )
