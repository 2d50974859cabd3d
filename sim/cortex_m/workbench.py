"""Calls one function of a program on an emulated core: for tests of kernels, and for tuning them.

bench = Workbench(F407, build.library_program(F407, "c"))
lanes = bytearray(200)
bench.call("kemsoc_private_keccak_f1600", lanes).cycles
"""

import secrets
import struct
from dataclasses import dataclass
from pathlib import Path

from unicorn import arm_const as arm

from kemsoc.errors import DeviceError, InputError
from kemsoc.sim.cortex_m.core import THUMB, Core
from kemsoc.sw.firmware.image import Image
from kemsoc.sw.firmware.stm32.chips import FLASH_START, RAM_START, Chip

_RAM = range(RAM_START, RAM_START + 0x20000)  # statics, then buffers, then the stack
_STACK_BOTTOM = _RAM.stop - 0x10000
_GUARD_BYTES = 32
_ARGUMENTS = (arm.UC_ARM_REG_R0, arm.UC_ARM_REG_R1, arm.UC_ARM_REG_R2, arm.UC_ARM_REG_R3)
_KEPT = {f"r{number}": arm.UC_ARM_REG_R0 + number for number in range(4, 12)}
_KEPT_BY_FPU = {f"s{number}": arm.UC_ARM_REG_S0 + number for number in range(16, 32)}


@dataclass(frozen=True)
class Call:
    result: int  # r0
    cycles: int  # modelled, from the first instruction to the end of the return
    stack: int  # bytes


@dataclass(frozen=True)
class Misaligned:
    """A buffer that starts `offset` bytes after a multiple of 8."""

    buffer: bytes | bytearray
    offset: int


Argument = int | str | bytes | bytearray | Misaligned


class Workbench:
    def __init__(self, chip: Chip, program: Path) -> None:
        image = Image.read(program)
        self.symbols = image.symbols
        self.core = Core(chip, image, _RAM)
        self.core.fpu_enabled = True
        self._kept = _KEPT | (_KEPT_BY_FPU if chip.core == "cortex-m4" else {})
        start, end, source = (self.symbols[name] for name in ("data_start", "data_end", "data_image"))
        self.core.uc.mem_write(start, image.rom[source - FLASH_START :][: end - start])

    def call(self, function: str, *arguments: Argument) -> Call:
        """A string is the address of that symbol. A bytearray is updated in place, and `bytes` must not change.

        Raises DeviceError if the function faults, writes beside a buffer, or loses a register that it has to keep.
        """
        core, uc = self.core, self.core.uc
        words, buffers = self._place(arguments)
        on_stack = struct.pack(f"<{len(words[4:])}I", *words[4:])
        sp = _RAM.stop - len(on_stack) & ~7
        uc.mem_write(sp, on_stack)
        kept = {name: secrets.randbits(32) for name in self._kept}
        uc.reg_write_batch([*zip(_ARGUMENTS, words, strict=False), *((self._kept[name], kept[name]) for name in kept)])
        uc.reg_write(arm.UC_ARM_REG_LR, self.symbols["return_here"] | THUMB)
        core.start_at(self._address(function), sp)
        core.paint_stack(_STACK_BOTTOM)
        start = core.meter.cycles
        core.run(until=self.symbols["return_here"])

        lost = [name for name in kept if uc.reg_read(self._kept[name]) != kept[name]] + ["sp"] * (core.sp != sp)
        if lost:
            raise DeviceError(f"{function} does not keep {', '.join(lost)}")
        for number, address, guard, buffer in buffers:
            after = core.read(address - _GUARD_BYTES, len(buffer) + 2 * _GUARD_BYTES)
            if isinstance(buffer, bytearray):
                buffer[:] = after[_GUARD_BYTES:-_GUARD_BYTES]
            if after != guard + buffer + guard:
                raise DeviceError(f"{function} writes where it may not, in or beside argument {number}")
        cycles = core.meter.cycles - start + core.refill_cycles()
        return Call(uc.reg_read(arm.UC_ARM_REG_R0), cycles, sp - core.deepest_stack(_STACK_BOTTOM))

    def _address(self, symbol: str) -> int:
        if symbol not in self.symbols:
            raise InputError(f"the program has no symbol {symbol!r}")
        return self.symbols[symbol]

    def _place(
        self, arguments: tuple[Argument, ...]
    ) -> tuple[list[int], list[tuple[int, int, bytes, bytes | bytearray]]]:
        words, buffers, free = [], [], self.symbols["statics_end"]
        for number, argument in enumerate(arguments):
            if isinstance(argument, int | str):
                words.append(self._address(argument) if isinstance(argument, str) else argument & 0xFFFFFFFF)
                continue
            placed = argument if isinstance(argument, Misaligned) else Misaligned(argument, 0)
            address = free + -free % 8 + _GUARD_BYTES + placed.offset
            free = address + len(placed.buffer) + _GUARD_BYTES
            if free > _STACK_BOTTOM:
                raise InputError("the buffers do not fit the emulated RAM")
            guard = secrets.token_bytes(_GUARD_BYTES)
            self.core.uc.mem_write(address - _GUARD_BYTES, guard + placed.buffer + guard)
            words.append(address)
            buffers.append((number, address, guard, placed.buffer))
        return words, buffers
