"""Lizard alone, built for this machine and for ARM Linux."""

import ctypes
from dataclasses import replace
from pathlib import Path

import pytest

from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.support import toolchains
from kemsoc.sw import library

TESTS = Path(__file__).parents[1]
ARM_LINUX = {
    "aarch64": ("aarch64.asm", toolchains.CORTEX_A53, toolchains.QEMU_AARCH64),
    "aarch32": ("aarch32.asm", toolchains.CORTEX_A53_32, replace(toolchains.QEMU_AARCH64, name="qemu-arm")),
}


def link(out, backend, toolchain, *more):
    toolchain.identity()
    sources = library.generate(backend, out, LIZARD_SCHEMES.values())
    includes = [f"-I{folder}" for folder in sources.include_dirs]
    toolchains.run([*toolchain.command, "-g0", *includes, *sources.files, *more, "-o", "lizard"], cwd=out)
    return out / "lizard"


@pytest.fixture(scope="session")
def lizard_library(tmp_path_factory):
    flags = "-shared", "-fPIC", "-Wl,-z,now", TESTS / "sw" / "caller.c", TESTS / "lizard" / "plain_loops.c"
    return ctypes.CDLL(str(link(tmp_path_factory.mktemp("lizard"), "c", toolchains.NATIVE, *flags)))


@pytest.fixture(scope="session", params=ARM_LINUX)
def neon_program(request, tmp_path_factory):
    """The command that runs program.c with the NEON kernels, under qemu-user."""
    backend, toolchain, qemu = ARM_LINUX[request.param]
    qemu.version()
    out = tmp_path_factory.mktemp(request.param)
    return [qemu.name, link(out, backend, toolchain, "-static", TESTS / "lizard" / "program.c")]
