"""`kemsoc build` for an FPGA board, and `kemsoc area`."""

import sys
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer

from kemsoc.errors import InputError
from kemsoc.host.api.names import find_scheme_groups, resolve
from kemsoc.host.cli import options, output
from kemsoc.soc.flow.boards import BOARDS, Design
from kemsoc.spec.messages import BAUD_RATE

Variant = Annotated[
    str | None, typer.Option("--variant", metavar="VARIANT", help="Of the Arty: a7-35 (the default) or a7-100.")
]
Toolchain = Annotated[
    str | None, typer.Option("--toolchain", metavar="NAME", help="For the Arty: vivado (the default) or openxc7.")
]
NoDsp = Annotated[bool, typer.Option("--no-dsp", help="Use no DSP blocks. For the Arty A7-100 only.")]


def choose_design(
    board: str,
    *,
    variant: str | None,
    toolchain: str | None,
    schemes: list[str] | None,
    no_dsp: bool,
    sys_clk_freq: str | None = None,
    baudrate: str | None = None,
) -> Design:
    default = Design.default(board)
    return Design(
        board,
        default.variant if variant is None else resolve(variant, BOARDS[board].variants, f"{board} variant"),
        default.toolchain if toolchain is None else resolve(toolchain, BOARDS[board].toolchains, f"{board} toolchain"),
        default.clock_hz if sys_clk_freq is None else _whole(sys_clk_freq, "--sys-clk-freq"),
        BAUD_RATE if baudrate is None else _whole(baudrate, "--baudrate"),
        default.schemes if schemes is None else tuple(scheme.id for scheme in find_scheme_groups(schemes)),
        dsp=not no_dsp,
    )


def _whole(text: str, option: str) -> int:
    try:
        return round(float(text))
    except (ValueError, OverflowError):
        raise InputError(f"{option} takes a number such as 1000000 or 1e6, not {text!r}") from None


def build(design: Design, out: Path, *, compile: bool) -> None:
    # Here and below: imported late, so that other commands start quickly.
    from kemsoc.soc.flow import bitstream
    from kemsoc.soc.flow.flow import BITSTREAM, SCRIPT

    if compile:
        bitstream.programs(design)
    bitstream.write_folder(design, out)
    if design.baud_rate != BAUD_RATE:
        output.show(f"To reach this board, set KEMSOC_BAUDRATE={design.baud_rate}.")
    if not compile:
        output.show(f"{out / SCRIPT} builds the bitstream, on any machine that has {design.toolchain}.")
        return
    print(f"Building with {design.toolchain}, which takes minutes. The logs are in {out}.", file=sys.stderr, flush=True)
    fmax = bitstream.compile_folder(design, out)
    output.show(f"{out / BITSTREAM} meets {design.clock_hz / 1e6:g} MHz. The router allows {fmax / 1e6:.1f} MHz.")


def area(
    variant: Variant = None,
    toolchain: Toolchain = None,
    schemes: options.SchemeGroups = None,
    no_dsp: NoDsp = False,
    json: options.Json = False,
) -> None:
    """Synthesise the Arty's design with yosys, and show what each unit takes of the chip."""
    from kemsoc.soc.flow import yosys
    from kemsoc.soc.flow.area import CAPACITIES, Report
    from kemsoc.soc.flow.netlist import Netlist

    design = choose_design("arty", variant=variant, toolchain=toolchain, schemes=schemes, no_dsp=no_dsp)
    report = Report.of(Netlist.read(yosys.synthesised(design) / yosys.NETLIST))
    if json:
        output.show_json(asdict(report))
        return
    table = output.table(output.text_column("unit"), *map(output.number_column, ["LUT", "FF", "DSP", "BRAM36"]))
    totals = {"accelerator": report.accel, "whole SoC": report.soc, design.chip.part: CAPACITIES[design.variant]}
    for rows in (report.units, totals):
        for name, each in rows.items():
            table.add_row(name, *(f"{count:,g}" for count in astuple(each)))
        table.add_section()
    output.show(table, "Counted after synthesis by yosys, with the firmware in ROM. Vivado's figures will differ.")
