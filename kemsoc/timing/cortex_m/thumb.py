"""Decodes Thumb code as far as the timing rules need, and knows which instructions each core has."""

import threading
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import capstone
from capstone import arm


class Kind(Enum):
    ALU = auto()  # with the multiplies, the DSP instructions and the moves to and from the FPU
    LOAD = auto()
    STORE = auto()
    MULTIPLE = auto()  # a load or store of several words
    BRANCH = auto()
    IT = auto()
    SYSTEM = auto()


class Instruction(NamedTuple):
    address: int
    size: int
    name: str  # with no condition or suffix
    text: str
    kind: Kind
    words: int = 1  # that it moves
    results: frozenset[int] = frozenset()  # the registers that it computes or loads; a write-back is not among them
    pointers: frozenset[int] = frozenset()  # the registers that make up its address
    register_offset: bool = False
    always_jumps: bool = False
    governs: int = 0  # the instructions that an IT makes conditional

    @property
    def uses_fpu(self) -> bool:
        return self.name.startswith(("v", "f"))

    @property
    def needs_alignment(self) -> bool:
        """ARMv7-M splits only the plain loads and stores of a word or halfword."""
        return self.kind is Kind.MULTIPLE or self.uses_fpu or self.name.startswith(("ldrex", "strex"))

    @property
    def in_armv6m(self) -> bool:
        if self.size == 2:
            return self.name not in ("cbz", "cbnz", "it")
        return self.name == "bl" or self.kind is Kind.SYSTEM

    @property
    def in_armv7em(self) -> bool:
        """With the Cortex-M4's FPU, which computes in single precision only."""
        return ".f64" not in self.text


_BRANCHES = ("b", "bl", "bx", "blx", "cbz", "cbnz")
_SYSTEM = ("mrs", "msr", "dmb", "dsb", "isb")
_LISTS = ("ldm", "stm", "vldm", "vstm")
_STACK = ("push", "pop", "vpush", "vpop")


_CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
_CAPSTONE.detail = True
_CAPSTONE_LOCK = threading.Lock()


def decode(code: bytes, address: int) -> Iterator[Instruction]:
    """Stops short at an undefined instruction."""
    at = conditional = 0
    while at < len(code):
        size = 4 if code[at + 1] >= 0xE8 else 2
        found = _decode_one(code[at : at + size])
        if found is None:
            return
        yield found._replace(address=address + at, always_jumps=found.always_jumps and not conditional)
        conditional = found.governs or max(conditional - 1, 0)
        at += size


@cache
def _decode_one(code: bytes) -> Instruction | None:
    """Capstone is slow, and encodings repeat. It is never shown an IT, which would affect what it decodes next."""
    mask = code[0] & 0xF
    if code[1] == 0xBF and mask:
        return Instruction(0, 2, "it", "it", Kind.IT, governs=5 - (mask & -mask).bit_length())
    with _CAPSTONE_LOCK:
        return next(map(_describe, _CAPSTONE.disasm(code, 0)), None)


def _describe(found: capstone.CsInsn) -> Instruction:
    name = found.insn_name()
    identity = found.address, found.size, name, f"{found.mnemonic} {found.op_str}".strip()
    if name in _BRANCHES:
        unconditional = found.cc == arm.ARM_CC_AL and not name.startswith("cb")
        return Instruction(*identity, Kind.BRANCH, always_jumps=unconditional)
    if name in _SYSTEM:
        return Instruction(*identity, Kind.SYSTEM)

    registers = [operand.reg for operand in found.operands if operand.type == arm.ARM_OP_REG]
    if name in _STACK or name.startswith(_LISTS):
        base, *listed = [arm.ARM_REG_SP, *registers] if name in _STACK else registers
        if found.size == 4 and len(listed) == 1 and name in ("push", "pop"):  # an alias of STR or LDR
            kind, loaded = (Kind.LOAD, listed) if name == "pop" else (Kind.STORE, [])
            return Instruction(*identity, kind, 1, frozenset(loaded), frozenset([base]))
        return Instruction(*identity, Kind.MULTIPLE, _words(listed), pointers=frozenset([base]))

    memory = next((operand.mem for operand in found.operands if operand.type == arm.ARM_OP_MEM), None)
    if memory is None:
        words = 2 if name == "vmov" and _words(registers) == 4 else 1
        return Instruction(*identity, Kind.ALU, words, frozenset(found.regs_access()[1]))
    pointers = frozenset({memory.base, memory.index} - {arm.ARM_REG_INVALID})
    if name in ("ldrd", "strd", "vldr", "vstr"):
        return Instruction(*identity, Kind.MULTIPLE, _words(registers), pointers=pointers)
    if name.startswith("str"):
        return Instruction(*identity, Kind.STORE, pointers=pointers, register_offset=bool(memory.index))
    return Instruction(*identity, Kind.LOAD, 1, frozenset(registers), pointers)


def _words(registers: list[int]) -> int:
    return sum(2 if arm.ARM_REG_D0 <= register <= arm.ARM_REG_D31 else 1 for register in registers)
