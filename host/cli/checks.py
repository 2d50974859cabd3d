"""The report of a command that runs a list of checks."""

from collections.abc import Sequence
from dataclasses import asdict

from kemsoc.errors import Error
from kemsoc.host.checks.check import Check
from kemsoc.host.cli import output


def report(checks: Sequence[Check], json: bool, error: type[Error]) -> None:
    """Shows them all, and then raises `error` if any has failed."""
    if json:
        output.show_json([asdict(check) for check in checks])
    else:
        table = output.table(*map(output.text_column, ["check", "result", "detail"]))
        for check in checks:
            table.add_row(check.name, "ok" if check.ok else "FAILED", check.detail)
        output.show(table)
    if failed := [check.name for check in checks if not check.ok]:
        raise error(f"these checks failed: {', '.join(failed)}")
