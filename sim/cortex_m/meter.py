"""Builds meter.c, and declares its types."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_bool, c_int, c_uint8, c_uint32, c_uint64, c_void_p
from functools import cache as memoize
from pathlib import Path

import unicorn
from unicorn.unicorn_py3.unicorn import uclib

from kemsoc.sim.unicorn_hooks import add_hooks, load_hooks


class Step(ctypes.Structure):
    _fields_ = tuple((name, c_uint32) for name in ("before", "address", "size", "cycles", "after", "conditional"))


Price = CFUNCTYPE(c_bool, POINTER(Step))
RefuseAccess = CFUNCTYPE(None, c_uint32, c_uint32, c_uint32)


class Meter(ctypes.Structure):
    _fields_ = (
        ("cycles", c_uint64),
        ("deadline", c_uint64),
        *((name, c_uint32) for name in ("paused_at", "state", "block_start", "block_end", "entry_state")),
        *((name, c_uint32) for name in ("conditional", "flash_start", "flash_size", "wait_states")),
        ("pc_register", c_int),
        ("epsr_register", c_int),
        ("splits", POINTER(c_uint8)),
        ("steps", POINTER(Step)),
        ("price", Price),
        ("refuse_access", RefuseAccess),
        ("read_register", c_void_p),
        ("write_register", c_void_p),
        ("stop", c_void_p),
    )

    def attach(self, uc: unicorn.Uc) -> None:
        hooks = _library()
        self.steps = (Step * c_uint32.in_dll(hooks, "step_count").value)()
        self.splits = (c_uint8 * (self.flash_size // 2))()
        self.pc_register = unicorn.arm_const.UC_ARM_REG_PC
        self.epsr_register = unicorn.arm_const.UC_ARM_REG_EPSR
        self.read_register = ctypes.cast(uclib.uc_reg_read, c_void_p)
        self.write_register = ctypes.cast(uclib.uc_reg_write, c_void_p)
        self.stop = ctypes.cast(uclib.uc_emu_stop, c_void_p)
        add_hooks(uc, hooks, self)


@memoize
def _library() -> ctypes.CDLL:
    return load_hooks(Path(__file__).with_suffix(".c"))
