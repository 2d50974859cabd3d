"""AMD's Vivado, in its non-project mode."""

import re

from kemsoc.soc.flow import xdc
from kemsoc.soc.flow.boards import TOP, Design
from kemsoc.soc.flow.flow import BITSTREAM, SCRIPT, Flow, Program, script
from kemsoc.soc.flow.sources import Sources

_VIVADO = Program(
    "vivado",
    "VIVADO",
    "Get Vivado from https://www.xilinx.com/support/download.html and source its settings64.sh, "
    "or write a folder for another machine with --no-compile.",
)
_TCL = "build.tcl"
_SLACK = "slack.txt"


def _files(design: Design, sources: Sources) -> dict[str, str]:
    return {
        SCRIPT: script(f"{_VIVADO} -mode batch -nojournal -source {_TCL}\n"),
        _TCL: _tcl(design, sources),
        xdc.FILE: _constraints(sources),
    }


def _constraints(sources: Sources) -> str:
    """Vivado derives the SoC's clock from the PLL's settings. No pin has a delay, since none is synchronous."""
    added = "".join(f"{line}\n" for line in sources.constraints)
    return f"""{xdc.pins_and_clock(sources)}{added}
set_property CFGBVS VCCO [current_design]
set_property CONFIG_VOLTAGE 3.3 [current_design]
set_property BITSTREAM.GENERAL.COMPRESS TRUE [current_design]
set_property BITSTREAM.CONFIG.CONFIGRATE 33 [current_design]
"""


def _tcl(design: Design, sources: Sources) -> str:
    return f"""# vivado -mode batch -source {_TCL}
cd [file dirname [file normalize [info script]]]
file delete {BITSTREAM}

read_verilog {{{" ".join(sources.verilog)}}}
read_xdc {xdc.FILE}
synth_design -top {TOP} -part {design.chip.part}{"" if design.dsp else " -max_dsp 0"}
opt_design
place_design
phys_opt_design
route_design
report_utilization -hierarchical -file utilization.rpt
report_timing_summary -max_paths 10 -file timing.rpt

# Vivado would write a bitstream whatever the slack.
set setup [get_property SLACK [get_timing_paths -setup]]
set hold [get_property SLACK [get_timing_paths -hold]]
set report [open {_SLACK} w]
puts $report "setup $setup hold $hold"
close $report
if {{![string is double -strict $setup] || ![string is double -strict $hold] || $setup < 0 || $hold < 0}} {{
    puts "ERROR: timing is not met: the slack is $setup ns for setup and $hold ns for hold. See timing.rpt."
    exit 1
}}
write_bitstream {BITSTREAM}
"""


def _fmax_hz(design: Design, report: str) -> float | None:
    slack = re.match(r"setup (-?\d+(?:\.\d+)?) ", report)
    return 1e9 / (1e9 / design.clock_hz - float(slack[1])) if slack else None


FLOW = Flow((_VIVADO,), _files, _SLACK, _fmax_hz)
