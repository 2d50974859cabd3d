"""Has LiteX write Vivado's script and constraints, since its own have been through Vivado on many designs."""

import re
from pathlib import Path
from typing import Any

from kemsoc.soc.flow.boards import TOP

SCRIPT = "build.tcl"
SLACK = "slack.txt"

_CONFIGURATION = (
    "set_property CFGBVS VCCO [current_design]",
    "set_property CONFIG_VOLTAGE 3.3 [current_design]",
    "set_property BITSTREAM.GENERAL.COMPRESS TRUE [current_design]",
    "set_property BITSTREAM.CONFIG.CONFIGRATE 33 [current_design]",
)
_PREAMBLE = f"""# vivado -mode batch -source {SCRIPT}
cd [file dirname [file normalize [info script]]]
file delete {TOP}.bit {TOP}.bin
"""
_SLACK_CHECK = f"""
# Vivado would write a bitstream whatever the slack.
set setup [get_property SLACK [get_timing_paths -setup]]
set hold [get_property SLACK [get_timing_paths -hold]]
set report [open {SLACK} w]
puts $report "setup $setup hold $hold"
close $report
if {{![string is double -strict $setup] || ![string is double -strict $hold] || $setup < 0 || $hold < 0}} {{
    puts "ERROR: timing is not met: the slack is $setup ns for setup and $hold ns for hold. See {TOP}_timing.rpt."
    exit 1
}}
"""
_SOURCE_FOLDER = re.compile(r"^(read_verilog \{).*/", re.MULTILINE)  # LiteX names each source by its absolute path


def generate(platform: Any, fragment: Any, gateware: Path, *, part: str, dsp: bool) -> Any:
    """Writes the Verilog as any toolchain may take it, and Vivado's two files into `vivado/` beside its folder.

    Vivado derives the SoC's clock from the PLL's settings. No pin has a delay, since none is synchronous.
    """
    platform.device = part
    for command in _CONFIGURATION:
        platform.add_platform_command(command)
    # LiteX fills in these commands as format strings.
    platform.toolchain.bitstream_commands.append(_SLACK_CHECK.replace("{", "{{").replace("}", "}}"))
    names = platform.build(
        fragment,
        build_dir=str(gateware),
        build_name=TOP,
        run=False,
        vivado_synth_directive="default" if dsp else "default -max_dsp 0",  # LiteX has no other way to add an option
        vivado_post_place_phys_opt_directive="default",
    )

    project = gateware.with_name("vivado")
    project.mkdir()
    (gateware / f"{TOP}.xdc").rename(project / f"{TOP}.xdc")
    script = (gateware / f"{TOP}.tcl").rename(project / SCRIPT)
    script.write_text(_PREAMBLE + _SOURCE_FOLDER.sub(r"\1", script.read_text()) + "\n")
    (gateware / f"build_{TOP}.sh").unlink()
    return names
