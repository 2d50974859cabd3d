"""The targets, and how each is built and reached."""

import os
import re
from pathlib import Path

from kemsoc.errors import InputError
from kemsoc.host.api.device import Device
from kemsoc.host.api.names import resolve
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.support.toolchains import ON_AARCH64
from kemsoc.sw.firmware.stm32.chips import CHIPS

# Each target's impls, with the default first. Any other target is a serial port, and runs what was flashed.
IMPLS = {
    "sim": ("accel", "c"),
    "native": ("asm", "c") if ON_AARCH64 else ("c",),
    **{core: tuple(chip.backends) for core, chip in CHIPS.items()},
    "cortex-a53": ("asm", "c"),
    "cortex-a53-32": ("asm", "c"),
}

_SERIAL_PORT = re.compile(r".*[/\\].*|COM\d+", re.IGNORECASE)

File = str | os.PathLike[str]


def connect(target: str = "sim", *, impl: str | None = None) -> Device:
    """Opens a device, after building whatever it needs.

    `target` is "sim" (the SoC in Verilator), an emulated ARM core such as "cortex-a53", "native" (this machine), or a
    board's serial port or pyserial URL. `impl` chooses the code that runs there: on "sim", "accel" (the default) or
    "c"; on ARM, "asm" (the default) or "c", and on a Cortex-M also "small", for the least stack.
    """
    return open_device(target, impl)


def target_name(target: str) -> str:
    """The usual spelling. Raises InputError for an unknown target."""
    if isinstance(target, str) and _SERIAL_PORT.fullmatch(target):
        return target
    return resolve(target, IMPLS, "target", otherwise=", a serial port or a pyserial URL")


def open_device(
    target: str = "sim",
    impl: str | None = None,
    *,
    trace: File | None = None,
    activity: File | None = None,
    uart: bool = False,
    sanitize: bool = False,
) -> Device:
    """`connect`, with the private options.

    On "sim", `trace` names an FST waveform to write, and `activity` a file for `kemsoc.sim.activity`.
    On "sim" and a Cortex-M, `uart` sends every byte through the UART, and not through the server's mailbox.
    On "native", `sanitize` builds with ASan and UBSan.
    """
    if isinstance(target, os.PathLike):
        target = os.path.abspath(target)
    target = target_name(target)
    if target != "sim" and (trace is not None or activity is not None):
        raise InputError(f"only the target sim can record waveforms and activity, not {target}")
    if uart and target not in ("sim", *CHIPS):
        raise InputError(f"only the target sim and the Cortex-M targets can simulate a UART, not {target}")
    if target != "native" and sanitize:
        raise InputError(f"only the target native has sanitizers, not {target}")
    if target not in IMPLS:
        return _open_board(target, impl)

    impl = IMPLS[target][0] if impl is None else resolve(impl, IMPLS[target], f"{target} impl")
    # The builds are imported late, so that a board's user pays for none of them.
    if target == "native":
        from kemsoc.sw.firmware import build

        return Device(ProcessPort("the native server", [str(build.native(impl, sanitize=sanitize))]), "measured")

    if target in CHIPS:
        from kemsoc.host.targets import discovery

        return discovery.open_device(target, impl, uart=uart)

    if target in ("cortex-a53", "cortex-a53-32"):
        from kemsoc.host.link.emulator_port import EmulatorPort
        from kemsoc.sim.cortex_a53 import AARCH32, CortexA53
        from kemsoc.sim.mailbox import Mailbox
        from kemsoc.sw.firmware import build

        if target == AARCH32.name:
            core = CortexA53(build.cortex_a53_32(impl), AARCH32)
        else:
            core = CortexA53(build.cortex_a53(impl))
        return Device(EmulatorPort(core.name, Mailbox(core)), "modelled")

    from kemsoc.sim import verilator

    simulation = verilator.simulation(impl, trace=writable(trace), activity=writable(activity), uart=uart)
    return Device(ProcessPort("the simulator", simulation.command, simulation.cwd), "simulated")


def _open_board(url: str, impl: str | None) -> Device:
    from kemsoc.host.link.serial_port import SerialPort

    device = Device(SerialPort(url), "measured")
    try:
        if impl is not None:
            resolve(impl, [device._impl], "impl", otherwise=f", which is what {url} was flashed with")
    except InputError:
        device.close()
        raise
    return device


def writable(file: File | None) -> Path | None:
    """Checks before a long build, not after it."""
    if file is None:
        return None
    path = Path(file)
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write to {path}: it must be a writable file, in a folder that exists")
    return path
