"""Calls the portable kernels with Python lists."""

import ctypes
from array import array
from pathlib import Path

from kemsoc.spec import tables
from kemsoc.spec.schemes import Ring

GUARD = 0xA5
GUARD_BYTES = 16
PROBES = Path(__file__).with_name("reduction_probes.c")


class Kernels:
    """`kernels.name(...)` calls a kernel. An `array` is passed between guard bytes, and updated in place."""

    def __init__(self, library):
        self.library = library

    def __getattr__(self, name):
        return lambda *arguments: self.call(f"kemsoc_private_{name}", *arguments)

    def call(self, symbol, *arguments):
        guard = bytes([GUARD]) * GUARD_BYTES
        arrays = {id(a): a for a in arguments if isinstance(a, array)}
        buffers = {key: ctypes.create_string_buffer(guard + a.tobytes() + guard) for key, a in arrays.items()}

        def convert(argument):
            if isinstance(argument, Ring):
                return ctypes.byref(ctypes.c_char.in_dll(self.library, tables.symbol(argument)))
            if isinstance(argument, array):
                return ctypes.byref(buffers[id(argument)], GUARD_BYTES)
            return ctypes.c_uint64(argument) if isinstance(argument, int) else argument

        result = getattr(self.library, symbol)(*map(convert, arguments))
        for key, a in arrays.items():
            raw = buffers[key].raw[:-1]
            assert raw[:GUARD_BYTES] == raw[-GUARD_BYTES:] == guard
            a[:] = array(a.typecode, raw[GUARD_BYTES:-GUARD_BYTES])
        return result
