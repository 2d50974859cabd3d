"""What a run says of the tests that lack a tool."""

import os
import subprocess
import sys

import pytest

TESTS = """
import pytest

from kemsoc.support.toolchains import Tool
from tests.tools import require

@pytest.fixture(scope="session")
def abacus():
    require(Tool("no-such-abacus", "abacus", "count"))

@pytest.mark.parametrize("beads", range(3))
def test_counting(abacus, beads): ...

def test_carrying(abacus): ...

@pytest.mark.skip(reason="it is raining")
def test_outside(): ...

def test_inside(): ...
"""


@pytest.fixture
def run(pytestconfig, tmp_path):
    (tmp_path / "test_them.py").write_text(TESTS)

    def run(*options, ci):
        command = [sys.executable, "-m", "pytest", "-p", "tests.skips", "-q", *options]
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath), "CI": ci}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_run_ends_with_each_skipped_test_under_its_reason(run, workers):
    outcome = run("--numprocesses", workers, ci="")
    *lines, total = outcome.stdout.splitlines()
    assert outcome.returncode == 0 and total.startswith("1 passed, 5 skipped")
    assert lines[-5:] == [
        "it is raining",
        "    test_them.py::test_outside",
        "no-such-abacus is missing or does not run, and is needed to count. "
        "On Debian or Ubuntu: sudo apt install abacus",
        "    test_them.py::test_carrying",
        "    test_them.py::test_counting (3 cases)",
    ]


def test_in_ci_a_missing_tool_fails(run):
    outcome = run(ci="true")
    assert outcome.returncode == 1 and "1 passed, 1 skipped, 4 errors" in outcome.stdout
