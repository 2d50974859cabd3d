"""Runs a unit of `units.py` in Verilator, with an array for each port."""

import ctypes
import json
from ctypes import CFUNCTYPE, c_uint64, c_void_p

import numpy as np

from . import build

_SETTLING_CYCLES = 4
_DRAINING_CYCLES = 8  # more than any latency


class Probes:
    """A port is named by its path, such as `i_payload_last`. It has a row for each cycle, of 16-bit cells."""

    def __init__(self):
        folder = build.library()
        self._library = ctypes.CDLL(str(folder / "units.so"))
        self._ports = json.loads((folder / "ports.json").read_text())

    def run(self, unit, **inputs):
        """Powers the unit on, and returns its outputs from the inputs' first row until a few cycles after their last.

        An input is a steady number, an array with a number for each cycle, or one with a row of cells for each. The
        arrays are followed by zeros, and so is an input that is left out.
        """
        places, counts = self._ports[unit]["places"], self._ports[unit]["counts"]
        cycles = _SETTLING_CYCLES + max(len(each) for each in inputs.values() if np.ndim(each)) + _DRAINING_CYCLES
        i, o = (np.zeros((cycles, counts[side]), np.uint16) for side in "io")
        for name, value in inputs.items():
            first, count = places["i"][name]
            rows = slice(_SETTLING_CYCLES, _SETTLING_CYCLES + len(value)) if np.ndim(value) else slice(None)
            if np.ndim(value) == 2:
                i[rows, first : first + value.shape[1]] = value
            else:
                for cell in range(count):
                    i[rows, first + cell] = np.asarray(value, np.int64) >> 16 * cell & 0xFFFF
        function = CFUNCTYPE(None, c_void_p, c_void_p, c_uint64).in_dll(self._library, unit)
        function(i.ctypes.data, o.ctypes.data, cycles)
        return {
            name: o[_SETTLING_CYCLES:, first if count == 1 else slice(first, first + count)]
            for name, (first, count) in places["o"].items()
        }
