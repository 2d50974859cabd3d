"""The kernels in the emulator, both as assembly and as portable C."""

import pytest
from unicorn import arm64_const

from tests.sw.kernels.aarch64.caller import PRESERVED, Caller

PRESERVED += [getattr(arm64_const, f"UC_ARM64_REG_D{n}") for n in range(8, 16)]


@pytest.fixture(scope="session")
def asm():
    return Caller("asm")


@pytest.fixture(scope="session")
def watched_asm():
    return Caller("asm").watch_accesses()


@pytest.fixture(scope="session")
def portable():
    return Caller("c")
