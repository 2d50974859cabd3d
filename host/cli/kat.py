"""`kemsoc kat`: whether a device gives the known answers in some files."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from kemsoc.errors import DeviceError, InputError
from kemsoc.host.api.connection import Connection
from kemsoc.host.checks import kat as _kat
from kemsoc.host.checks.kat.case import Case, MismatchError
from kemsoc.host.cli import options, output
from kemsoc.host.targets import open_device


@dataclass(frozen=True)
class _Mismatch:
    case: str
    field: str
    detail: str


@dataclass
class _Tally:
    """The cases of one scheme in one file. The fields are public, like those of a mismatch: they are the JSON keys."""

    file: str
    scheme: str
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    mismatch: _Mismatch | None = None  # the first

    def run(self, device: Connection, case: Case) -> None:
        if self.scheme not in device.schemes:
            self.skipped += 1
            return
        kem = device.kem(self.scheme)
        try:
            for check in case.checks:
                check(kem)
            self.passed += 1
        except MismatchError as error:
            self.failed += 1
            self.mismatch = self.mismatch or _Mismatch(case.name, error.field, str(error))

    @property
    def remark(self) -> str:
        if self.mismatch:
            return f"{self.mismatch.case}: {self.mismatch.detail}"
        return "the target does not run this scheme" if self.skipped else ""


def kat(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="NIST .rsp, ACVP JSON or reference JSON, gzipped or not.")
    ],
    scheme: options.Schemes = None,
    target: options.Target = "sim",
    impl: options.Impl = None,
    json: options.Json = False,
) -> None:
    """Check a device against files of known answers."""
    chosen = options.find_schemes(scheme)
    cases = [(file, case) for file in dict.fromkeys(files) for case in _kat.load(file, chosen)]
    names = ", ".join(map(str, files))
    if chosen and not (cases := [(file, case) for file, case in cases if case.scheme in chosen]):
        raise InputError(f"{names}: no case to run: none is for {' or '.join(each.id for each in chosen)}")

    by_row: dict[tuple[Path, str], _Tally] = {}
    with open_device(target, impl=impl) as device, output.progress_bar() as bar:
        for file, case in bar.track(cases, description="Checking"):
            by_row.setdefault((file, case.scheme.id), _Tally(str(file), case.scheme.id)).run(device, case)
    tallies = list(by_row.values())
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


def _show(tallies: list[_Tally]) -> None:
    table = output.table(
        *map(output.text_column, ["file", "scheme"]),
        *map(output.number_column, ["passed", "failed", "skipped"]),
        output.text_column(""),
    )
    for tally in tallies:
        table.add_row(tally.file, tally.scheme, *map(str, (tally.passed, tally.failed, tally.skipped)), tally.remark)
    output.show(table)
