"""The script that `make test` gets its own tools with, in a copy whose installers only print their arguments."""

import shutil
import subprocess
import sys

import pytest

from tests.tools import TOOLS


@pytest.fixture
def install(pytestconfig, tmp_path):
    def run(status):
        scripts, programs = tmp_path / "scripts", tmp_path / "bin"
        scripts.mkdir()
        programs.mkdir()
        (programs / "dirname").symlink_to(shutil.which("dirname"))
        (tmp_path / "tests").symlink_to(pytestconfig.rootpath / "tests")
        for name in ("packages", "openssl"):
            (scripts / f"install-{name}.sh").write_text(f'#!/bin/sh\necho {name} "$@"; exit {status}\n')
            (scripts / f"install-{name}.sh").chmod(0o755)
        script = shutil.copy(pytestconfig.rootpath / "scripts" / "install-test-tools.sh", scripts)
        return subprocess.run([script, sys.executable], env={"PATH": str(programs)}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("status", [0, 1], ids=["installed", "refused"])
def test_a_bare_machine_is_offered_every_tool_and_the_tests_go_on(install, status):
    result = install(status)
    packages, openssl = (line.split() for line in result.stdout.splitlines())
    assert (result.returncode, openssl) == (0, ["openssl"])
    assert {"clang", "libclang-rt-dev", "valgrind", "z3", *(tool.package.split()[0] for tool in TOOLS)} < set(packages)
    assert ("Going on without" in result.stderr) == bool(status)
