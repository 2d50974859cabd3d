"""The names that the fixtures `target` and `device` go through."""

from tests.extent import EXHAUSTIVE

TARGETS = {"native": ("native", "c"), "accel": ("sim", "accel")}
if EXHAUSTIVE:
    TARGETS |= {f"cortex_m4_{impl}": ("cortex-m4", impl) for impl in ("asm", "small")}
TARGET_NAMES = [*TARGETS, "neon", "small"]
DEVICE_NAMES = ["model", *TARGET_NAMES]
