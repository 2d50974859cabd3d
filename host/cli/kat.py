"""`kemsoc kat`: whether a device gives the known answers in some files."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kemsoc.errors import DeviceError, InputError
from kemsoc.host.checks.kat import load
from kemsoc.host.checks.kat.tally import Tally, run
from kemsoc.host.cli import options, output
from kemsoc.host.targets import choose_gateware, open_device


def kat(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="NIST .rsp, ACVP JSON or reference JSON, gzipped or not.")
    ],
    scheme: options.Schemes = None,
    target: options.Target = "sim",
    impl: options.Impl = None,
    butterflies: options.Butterflies = None,
    json: options.Json = False,
) -> None:
    """Check a device against files of known answers."""
    chosen = options.find_schemes(scheme)
    cases = [(file, case) for file in dict.fromkeys(files) for case in load(file, chosen)]
    names = ", ".join(map(str, files))
    if chosen and not (cases := [(file, case) for file, case in cases if case.scheme in chosen]):
        raise InputError(f"{names}: no case to run: none is for {' or '.join(each.id for each in chosen)}")

    with open_device(choose_gateware(target, butterflies), impl) as device, output.progress_bar() as bar:
        tallies = run(device, bar.track(cases, description="Checking"))
    if all(tally.skipped for tally in tallies):
        schemes = " or ".join(dict.fromkeys(tally.scheme for tally in tallies))
        raise InputError(f"{names}: no case to run: {target} does not run {schemes}")

    if json:
        output.show_json([asdict(tally) for tally in tallies])
    else:
        _show(tallies)
    for tally in tallies:
        if tally.mismatch:
            raise DeviceError(f"{tally.file}: {tally.scheme}, {tally.remark}")


def _show(tallies: list[Tally]) -> None:
    table = output.table(
        *map(output.text_column, ["file", "scheme"]),
        *map(output.number_column, ["passed", "failed", "skipped"]),
        output.text_column(""),
    )
    for tally in tallies:
        table.add_row(tally.file, tally.scheme, *map(str, (tally.passed, tally.failed, tally.skipped)), tally.remark)
    output.show(table)
