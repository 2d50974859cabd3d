"""The rules for the instructions of the Cortex-M0 and Cortex-M4 that meet entries."""

import re
from functools import partial

import capstone
import unicorn
from unicorn import arm_const

from tests.sw.kernels.bounds.shadow import JUNK, UPPER, Shadow
from tests.sw.kernels.bounds.values import INT16, UINT16, Scaled, signed

_NAMES = (*(f"r{number}" for number in range(9)), "sb", "sl", "fp", "ip", "sp", "lr", "pc")
_NUMBERS = {name: getattr(arm_const, f"UC_ARM_REG_{name.upper()}") for name in _NAMES}
_NO_RESULT = re.compile(r"cmp|cmn|tst|teq|cbn?z|it[te]*|nop|b(l?x?|eq|ne|hs|lo|hi|ls|ge|lt|gt|le|mi|pl)")
_ONE_SOURCE = re.compile(r"mov[sw]?|mvns?|[us]xt[bh]|rbit|clz|adr")
_LANES = {"b": 1, "h": 1, "": 2, "d": 2}


class Thumb(Shadow):
    CAPSTONE = capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS

    def emulator(self):
        cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        return cpu

    def enter(self, words, stack, back):
        for name, word in (*zip(_NAMES[:4], words, strict=False), ("sp", stack), ("lr", back | 1)):
            self.cpu.reg_write(_NUMBERS[name], word)
        self.cpu.mem_write(stack, b"".join(word.to_bytes(4, "little") for word in words[4:]))

    def constant(self, operand):
        return int(operand[1:], 0) if operand[0] == "#" else self.cpu.reg_read(_NUMBERS[operand])

    def rule(self, text, name, operands):
        name = name.removesuffix(".w")
        if name.startswith(("ldr", "str")):
            return partial(self._transfer, name, operands)
        if name.startswith(("ldm", "stm", "push", "pop")):
            return partial(self._transfer_many, name, operands)
        results = 0 if _NO_RESULT.fullmatch(name) else 2 if name == "umull" else 1
        if name == "bfi" or (results and len(operands) == 2 and not _ONE_SOURCE.fullmatch(name)):
            operands = [operands[0], *operands]
        if name in ("movs", "adds", "subs", "rsbs", "muls", "ands", "lsrs", "asrs", "addw", "subw"):
            name = name[:-1]
        variant = re.fullmatch(r"(smulw|smuad|smlad)(\w?)", name)
        rule = getattr(self, f"_{variant[1] if variant else name}", None)
        rule = rule and partial(rule, *([variant[2]] if variant else []), *operands)
        return self.operation(text, operands[:results], operands[results:], rule)

    def _transfer(self, name, operands):
        *registers, where = operands[: 1 + next(i for i, each in enumerate(operands) if each[0] == "[")]
        base, index, shift = [*where.strip("[]!").split(", "), "#0", "lsl #0"][:3]
        assert not self.lanes.get(base) and not self.lanes.get(index), "an address depends on the input"
        address = self.constant(base) + (self.constant(index) << int(shift.rpartition("#")[2])) & 0xFFFFFFFF
        for number, register in enumerate(registers):
            (self.load if name[0] == "l" else self.store)(register, address + 4 * number, _LANES[name[3:]])
        if name in ("ldrh", "ldrb") and self.lanes[registers[0]]:
            assert name == "ldrh"
            self._uxth(registers[0], registers[0])

    def _transfer_many(self, name, operands):
        registers = operands[-1].strip("{}").split(", ")
        address = self.constant(operands[0].rstrip("!") if len(operands) > 1 else "sp")
        address -= 4 * len(registers) * (name == "push" or name.endswith("db"))
        for number, register in enumerate(registers):
            (self.load if name.startswith(("ldm", "pop")) else self.store)(register, address + 4 * number, 2)
        self.lanes["pc"] = None  # lr may have held an entry before the call

    def _word(self, operand):
        if not (lanes := self.lanes.get(operand)):
            return signed(self.constant(operand), 32)
        assert lanes[1] is UPPER and lanes[0] is not JUNK
        return lanes[0]

    def _half(self, operand, lane):
        """Modulo 2^16. The top half of a reduction in progress is its result."""
        lanes = self.lanes.get(operand)
        if not lanes or lanes[lane] is None:
            return signed(self.constant(operand) >> 16 * lane, 16)
        if lanes[lane] is UPPER and isinstance(lanes[0], Scaled):
            return lanes[0].then("asr", 16).residue(self.q)
        assert lanes[lane] not in (UPPER, JUNK)
        return lanes[lane]

    def _signed_half(self, operand, lane):
        return self._half(operand, lane).within(*INT16)

    def _set(self, register, word):
        self.write(register, [word, UPPER])

    def _mov(self, d, a):
        self.lanes[d] = self.lanes[a]

    def _uxth(self, d, a):
        self._set(d, self._half(a, 0).within(*UINT16))

    def _and(self, d, a, b):
        entry, mask = (a, b) if self.lanes.get(a) else (b, a)
        {-1: self._mov, 0xFFFF: self._uxth}[self._word(mask)](d, entry)

    def _add(self, d, a, b, shift=None):
        assert shift in (None, "lsr #16")
        if shift:
            self._set(d, self._word(a) + self._half(b, 1).within(*UINT16))
        elif any(lanes[1] is not UPPER for lanes in map(self.lanes.get, (a, b)) if lanes):
            self.write(d, [self._half(a, 0) + self._half(b, 0), JUNK])  # of a pair, for its low half
        else:
            self._set(d, self._word(a) + self._word(b))

    def _uxtah(self, d, a, b):
        self._set(d, self._word(a) + self._half(b, 0).within(*UINT16))

    def _sub(self, d, a, b):
        self._set(d, self._word(a) - self._word(b))

    def _rsb(self, d, a, b):
        self._sub(d, b, a)

    def _mul(self, d, a, b):
        self._set(d, self._word(a) * self._word(b))

    def _mla(self, d, a, b, c):
        self._set(d, self._word(a) * self._word(b) + self._word(c))

    def _shift(self, kind, d, a, bits):
        """The second one ends a reduction."""
        before = self._word(a)
        after = before.then(kind, self.constant(bits))
        self._set(d, after.residue(self.q) if any(step == kind for step, _ in before.steps) else after)

    def _lsr(self, *operands):
        self._shift("lsr", *operands)

    def _asr(self, *operands):
        self._shift("asr", *operands)

    def _umull(self, low, high, a, b):
        fraction, q = (a, b) if self.lanes.get(a) else (b, a)
        result = self._word(fraction).then("mul_high", self._word(q)).residue(self.q)
        self._set(low, JUNK)
        self._set(high, result)

    def _smulw(self, half, d, w, x):
        self.write(d, [(self._signed_half(x, "bt".index(half)) * self._word(w)).then("asr", 16), JUNK])

    def _smlabb(self, d, top, q, rounding):
        self._set(d, self._half(top, 0) * self._half(q, 0) + self._word(rounding))

    def _smuad(self, cross, d, a, b):
        self._smlad(cross, d, a, b, "#0")

    def _smlad(self, cross, d, a, b, c):
        low, high = (self._signed_half(a, i) * self._signed_half(b, i ^ len(cross)) for i in range(2))
        self._set(d, low + high if c == "#0" else low + high + self._word(c))

    def _bfi(self, d, before, a, first, bits):
        assert self.constant(first) in (0, 16) and self.constant(bits) == 16
        lanes = list(self.lanes.get(before) or [None, None])
        lanes[self.constant(first) // 16] = self._half(a, 0)
        self.write(d, [JUNK if lane is UPPER else lane for lane in lanes])

    def _pkhbt(self, d, a, b, shift=None):
        assert shift in (None, "lsl #0x10")
        self.write(d, [self._half(a, 0), self._half(b, 0 if shift else 1)])

    def _pkhtb(self, d, a, b, shift):
        assert shift == "asr #0x10"
        self.write(d, [self._half(b, 1), self._half(a, 1)])

    def _uadd16(self, d, a, b):
        self.write(d, [self._half(a, i) + self._half(b, i) for i in range(2)])
        self._carried = self.lanes[d]

    def _usub16(self, d, a, b):
        self.write(d, [self._half(a, i) - self._half(b, i) for i in range(2)])
        self._carried = None

    def _uasx(self, d, a, b):
        self.write(d, [self._half(a, 0) - self._half(b, 1), self._half(a, 1) + self._half(b, 0)])
        self._carried = None

    def _usax(self, d, a, b):
        self.write(d, [self._half(a, 0) + self._half(b, 1), self._half(a, 1) - self._half(b, 0)])
        self._carried = None

    def _sel(self, d, sums, entries):
        """Adding q carries out of a lane exactly if that is negative."""
        assert self._carried is self.lanes[sums]
        assert [(each.parts, each.offset) for each in self._carried] == [((x,), self.q) for x in self.lanes[entries]]
        self.write(d, [x.lifted(self.q) for x in self.lanes[entries]])
