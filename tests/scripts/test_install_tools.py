"""What `make` does about missing tools, on a machine whose PATH lacks some, and whose apt is a stand-in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kemsoc.support.toolchains import CORTEX_M_GCC, QEMU_AARCH64, VERILATOR


@pytest.fixture
def install(pytestconfig, tmp_path):
    def run(*absent, apt=None):
        """`apt` is the body of apt-get, if there is one."""
        scripts = {"id": "echo 0", "dpkg": ""} | ({} if apt is None else {"apt-get": f'echo "$@"\n{apt}'})
        for name, body in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        hidden = {"apt-get", *scripts, *(tool.name for tool in absent)}
        folders = [Path(folder) for folder in os.get_exec_path() if os.path.isdir(folder)]
        for name in {file.name for folder in folders for file in folder.iterdir()} - hidden:
            if program := shutil.which(name):
                (tmp_path / name).symlink_to(program)
        command = [pytestconfig.rootpath / "scripts" / "install-tools.sh", sys.executable]
        return subprocess.run(command, env={**os.environ, "PATH": str(tmp_path)}, capture_output=True, text=True)

    return run


def installations(result):
    return [line.partition("recommends ")[2].split() for line in result.stdout.splitlines() if "recommends" in line]


def test_it_installs_everything_where_it_can(install):
    result = install(VERILATOR, QEMU_AARCH64, apt="")
    (packages,) = installations(result)
    assert result.returncode == 0
    assert {"verilator", "qemu-user"} <= set(packages)


def test_without_apt_it_goes_on_if_the_soc_has_its_tools(install):
    result = install(CORTEX_M_GCC, QEMU_AARCH64)
    assert result.returncode == 0
    assert "gcc-arm-none-eabi" in result.stderr and "Going on" in result.stderr


def test_without_apt_it_stops_if_the_soc_lacks_one(install):
    result = install(VERILATOR, QEMU_AARCH64)
    assert result.returncode == 1
    assert result.stderr.endswith("try again: verilator\n")


def test_a_package_that_apt_lacks_does_not_hold_back_the_socs(install):
    result = install(VERILATOR, QEMU_AARCH64, apt='case "$*" in *qemu-user*) exit 100;; esac')
    assert result.returncode == 0
    assert installations(result)[-1] == ["verilator"]
