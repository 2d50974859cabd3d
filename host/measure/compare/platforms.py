"""What a comparison has to know of each target: its name in print, its clock, and the tools that build for it."""

from collections.abc import Collection
from dataclasses import dataclass

from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import SCHEMES
from kemsoc.support import toolchains
from kemsoc.support.toolchains import Tool, Toolchain

ACCELERATOR = ("sim", "accel")


@dataclass(frozen=True)
class Platform:
    title: str
    schemes: Collection[str]  # those worth trying; a small chip may still refuse some
    toolchain: Toolchain | None = None
    helpers: tuple[Tool, ...] = ()
    clock_hz: int | None = None  # if None, the device's own is used
    clock_note: str = ""
    lower_bound: bool = False  # whether a time at that clock leaves out wait states

    @property
    def tools(self) -> tuple[Tool, ...]:
        compiler = (self.toolchain.compiler, *self.toolchain.libraries) if self.toolchain else ()
        return (*compiler, *self.helpers)


PLATFORMS = {
    "sim": Platform(
        "VexRiscv",
        SCHEMES,
        toolchains.VEXRISCV,
        (toolchains.VERILATOR, toolchains.GXX, toolchains.MAKE),
        clock_note="Also the accelerator's. The Arty's design asks for it, and no place and route has confirmed it.",
    ),
    "native": Platform("This machine", ALL_SCHEMES, toolchains.NATIVE),
    "cortex-m0": Platform(
        "Cortex-M0",
        SCHEMES,
        toolchains.CORTEX_M0,
        (toolchains.GCC,),
        clock_note="The STM32F051's top clock. Its one flash wait state is modelled.",
    ),
    "cortex-m4": Platform(
        "Cortex-M4",
        SCHEMES,
        toolchains.CORTEX_M4,
        (toolchains.GCC,),
        168_000_000,
        "The STM32F407's top clock. The cycles leave out the flash wait states that it needs there.",
        lower_bound=True,
    ),
    "cortex-a53": Platform(
        "Cortex-A53",
        ALL_SCHEMES,
        toolchains.CORTEX_A53,
        clock_hz=1_500_000_000,
        clock_note="As on the Odroid-C2. The model assumes a warm cache, and is good to ±10%.",
    ),
    "cortex-a53-32": Platform(
        "Cortex-A53, 32-bit",
        LIZARD_SCHEMES,
        toolchains.CORTEX_A53_32,
        clock_hz=1_200_000_000,
        clock_note="As on the Raspberry Pi 3. The model has no cache misses, and is not calibrated for 32-bit code.",
    ),
}


def platform(target: str) -> Platform:
    """Any other target is a board, which needs no tools."""
    return PLATFORMS.get(target) or Platform(target, ALL_SCHEMES)
