"""A pytest plugin that ends a run by naming each test that was skipped, under its reason."""

from collections import Counter, defaultdict

import pytest


def pytest_terminal_summary(terminalreporter, config):
    by_reason = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        by_reason[reason.removeprefix("Skipped: ")][report.nodeid.partition("[")[0]] += 1

    if by_reason:
        terminalreporter.section("skipped, and why", yellow=True)
    for reason, tests in sorted(by_reason.items()):
        terminalreporter.line(reason, bold=True)
        for name, cases in sorted(tests.items()):
            terminalreporter.line(f"    {name}" + (f" ({cases} cases)" if cases > 1 else ""))
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS and config.option.markexpr == "not long":
        terminalreporter.line("The long checks were sampled or left out. `make help` lists the targets that run them.")
