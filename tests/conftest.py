"""Fixtures for every folder of tests."""

import os
import subprocess
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import pytest

from kemsoc.support.toolchains import QEMU_AARCH64
from tests import vectors
from tests.extent import BUTTERFLIES
from tests.tools import missing

OWN_OPENSSL = Path(__file__).resolve().parents[1] / ".venv" / "openssl" / "bin" / "openssl"


@pytest.fixture(scope="session")
def published_vectors():
    """The folder of known answers from other implementations. It lies beside the checkout, and CI must have it."""
    if not vectors.FOLDER.is_dir():
        missing(f"these read whole vector files, which are not in {vectors.FOLDER}. Digests hold every scheme instead")
    return vectors.FOLDER


@pytest.fixture(scope="session")
def session_device():
    """Gives one device for each target and impl, open for the whole session. `native` runs under ASan and UBSan."""
    # Imported late, so that the tests of the gateware and the model do not depend on the host's code.
    from kemsoc.host.targets import choose_gateware, open_device

    with ExitStack() as stack:

        @cache
        def device(target, impl):
            chosen = choose_gateware(target, BUTTERFLIES if target == "sim" else None)
            return stack.enter_context(open_device(chosen, impl, sanitize=target == "native"))

        yield device


@pytest.fixture(scope="session")
def qemu_aarch64():
    """The command that runs a program for ARM Linux, on a processor with nothing newer than ARMv8.0."""
    QEMU_AARCH64.version()
    return [QEMU_AARCH64.name, "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"]


@pytest.fixture(scope="session")
def openssl():
    for program in ("openssl", OWN_OPENSSL):
        with suppress(OSError):
            if b"ML-KEM" in subprocess.run([program, "list", "-kem-algorithms"], capture_output=True).stdout:
                return lambda line: subprocess.run([program, *line.split()], check=True)
    missing("there is no OpenSSL 3.5 or later; with micromamba on PATH, `make setup test` installs one")


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """Puts a shell script on the PATH. Returns a function that gives the arguments of its last call."""
    folder = tmp_path / "mock tools"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def install(name, body=""):
        (folder / name).write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >"$0.arguments"\n{body}\n')
        (folder / name).chmod(0o755)
        return lambda: (folder / f"{name}.arguments").read_text().splitlines()

    return install
