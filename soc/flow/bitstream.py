"""Writes a folder that builds a design, and builds it."""

import json
from dataclasses import asdict
from pathlib import Path

from kemsoc.errors import ToolError
from kemsoc.soc.flow import openxc7, trellis, vivado
from kemsoc.soc.flow.boards import CLOCK_STEP_HZ, LEAST_CLOCK_HZ, Design
from kemsoc.soc.flow.flow import BITSTREAM, DESIGN, SCRIPT
from kemsoc.soc.flow.sources import sources
from kemsoc.support import drafts, toolchains

_FLOWS = {"vivado": vivado.FLOW, "openxc7": openxc7.FLOW, "trellis": trellis.FLOW}
_HEADROOM = 0.95  # another run is placed differently, and may come out slower


def programs(design: Design) -> dict[str, str]:
    """The path of each program that `compile_folder` needs, by its variable. Raises ToolError if one is missing."""
    return {program.variable: program.find() for program in _FLOWS[design.toolchain].programs}


def write_folder(design: Design, folder: Path) -> None:
    """No file in it names anything outside it."""
    flow, given = _FLOWS[design.toolchain], sources(design)
    folder.mkdir(parents=True, exist_ok=True)
    stale = dict.fromkeys((BITSTREAM, flow.report))
    files = {**stale, **given.files, **flow.files(design, given), DESIGN: json.dumps(asdict(design), indent=2) + "\n"}
    drafts.write({folder / name: text for name, text in files.items()}, executable=[folder / SCRIPT])


def compile_folder(design: Design, folder: Path) -> float:
    """Returns the fastest clock that the routed design allows. If anything fails, no bitstream is left."""
    try:
        return _compile(design, folder)
    except BaseException:
        (folder / BITSTREAM).unlink(missing_ok=True)
        raise


def _compile(design: Design, folder: Path) -> float:
    flow, failure = _FLOWS[design.toolchain], None
    variables = [f"{variable}={path}" for variable, path in programs(design).items()]
    try:
        toolchains.run(["env", *variables, "sh", SCRIPT], cwd=folder)
    except ToolError as error:
        output = str(error).partition("\n")[2]
        failure = ToolError(f"{folder / SCRIPT} failed:\n{output}")
    report = folder / flow.report
    fmax = flow.fmax_hz(design, report.read_text(errors="replace")) if report.exists() else None
    if fmax is not None and fmax < design.clock_hz:
        raise ToolError(_missed(design, fmax))
    if failure:
        raise failure
    if fmax is None:
        raise ToolError(f"{report} does not show that timing is met")
    if not (folder / BITSTREAM).exists():
        raise ToolError(f"{folder / SCRIPT} wrote no bitstream")
    flow.check(folder)
    return fmax


def _missed(design: Design, fmax: float) -> str:
    slower = int(fmax * _HEADROOM // CLOCK_STEP_HZ) * CLOCK_STEP_HZ
    advice = f" Try --sys-clk-freq {slower / 1e6:g}e6" if slower >= LEAST_CLOCK_HZ else ""
    return f"timing is not met: the design reaches {fmax / 1e6:.1f} MHz, not {design.clock_hz / 1e6:g}.{advice}"
