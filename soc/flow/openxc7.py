"""The open toolchain for Xilinx's 7 series: yosys, nextpnr-xilinx and Project X-Ray."""

import re
from pathlib import Path

from kemsoc.errors import ToolError
from kemsoc.soc.flow import nextpnr, xdc, yosys
from kemsoc.soc.flow.boards import TOP, Design
from kemsoc.soc.flow.flow import BITSTREAM, SCRIPT, Flow, Program, script
from kemsoc.soc.flow.netlist import Netlist
from kemsoc.soc.flow.sources import Sources
from kemsoc.soc.flow.traps import traps

_ADVICE = (
    "Get openXC7 from https://github.com/openXC7/toolchain-installer, "
    "or write a folder for another machine with --no-compile."
)
_NEXTPNR = Program("nextpnr-xilinx", "NEXTPNR", _ADVICE)
_FASM2FRAMES = Program("fasm2frames", "FASM2FRAMES", _ADVICE)
_FRAMES2BIT = Program("xc7frames2bit", "XC7FRAMES2BIT", _ADVICE)


def _files(design: Design, sources: Sources) -> dict[str, str]:
    # Project X-Ray knows each die and package by its commercial grade alone.
    part = re.sub(r"ti(\w+-\d)L", r"t\1", design.chip.part)
    commands = f"""part={part}
database="${{PRJXRAY_DB_DIR:?must name the prjxray-db folder of openXC7}}/artix7"
chipdb="${{CHIPDB:?must name a folder for the chip databases of nextpnr-xilinx}}/{part.partition("-")[0]}.bin"
if [ ! -e "$chipdb" ]; then
    exporter="${{NEXTPNR_XILINX_PYTHON_DIR:?must name the folder of bbaexport.py, to make $chipdb}}/bbaexport.py"
    "$(command -v pypy3 || echo python3)" "$exporter" --device $part --bba chip.bba
    bbasm -l chip.bba chip.bin
    mkdir -p "$CHIPDB"
    mv chip.bin "$chipdb"
    rm chip.bba
fi

{yosys.COMMAND}
{_NEXTPNR} --chipdb "$chipdb" --xdc {xdc.FILE} --fasm {TOP}.fasm \\
    {nextpnr.options(design)}
{_FASM2FRAMES} --part $part --db-root "$database" {TOP}.fasm >{TOP}.frames
{_FRAMES2BIT} --part_file "$database/$part/part.yaml" --part_name $part \\
    --frm_file {TOP}.frames --output_file {BITSTREAM}
"""
    return {
        SCRIPT: script(commands),
        yosys.SCRIPT: yosys.xilinx_script(design, sources),
        xdc.FILE: xdc.pins_and_clock(sources),
    }


def _check(folder: Path) -> None:
    if found := traps(Netlist.read(folder / yosys.NETLIST)):
        raise ToolError("\n".join(["the netlist has cells that nextpnr-xilinx is known to build wrongly:", *found]))


FLOW = Flow((yosys.YOSYS, _NEXTPNR, _FASM2FRAMES, _FRAMES2BIT), _files, nextpnr.LOG, nextpnr.fmax_hz, _check)
