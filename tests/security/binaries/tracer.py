"""Records the addresses of the instructions and data of an emulated core."""

import ctypes
from ctypes import c_uint32, c_uint64
from dataclasses import dataclass, field
from functools import cache as memoize
from pathlib import Path

import numpy as np
import unicorn

from kemsoc.sim.unicorn_hooks import add_hooks, load_hooks

_Reached = ctypes.CFUNCTYPE(None)
_KINDS = {0: "runs", unicorn.UC_MEM_READ: "reads", unicorn.UC_MEM_WRITE: "writes"}


@dataclass(frozen=True)
class Trace:
    count: int
    digest: int
    events: np.ndarray = field(compare=False, repr=False)

    def parting(self, other, symbols):
        """Where this trace and a different one part."""
        shared = min(len(self.events), len(other.events))
        different = np.flatnonzero(self.events[:shared] != other.events[:shared])
        if not len(different):
            return f"after the first {shared:,} events"
        before = self.events[: different[0]]
        block = int(before[before >> 56 == 0][-1]) & 0xFFFFFFFF
        function = max(
            (name for name in symbols if name[:1] not in "$" and symbols[name] <= block | 1), key=symbols.get
        )
        one, two = (int(trace.events[different[0]]) for trace in (self, other))
        steps = (f"{_KINDS[event >> 56]} {event & 0xFFFFFFFF:#x}" for event in (one, two))
        return f"in {function}, where one " + " and the other ".join(steps)


class Tracer(ctypes.Structure):
    _fields_ = (
        ("awaited", c_uint64),
        ("reached", _Reached),
        *((name, c_uint64) for name in ("recording", "count", "digest")),
    )

    def __init__(self, uc):
        super().__init__(reached=_Reached(self._advance))
        add_hooks(uc, _hooks(), self)
        uc.ctl_flush_tb()  # code that has run already was translated without these hooks

    def follow(self, script):
        """Starts a new trace. The generator `script` sleeps until the core is at each address that it yields."""
        self.count = self.digest = 0
        self._script = script
        self._advance()

    def trace(self):
        assert not self.awaited, f"the core never came to {self.awaited:#x}"
        kept = min(self.count, c_uint32.in_dll(_hooks(), "kept_events").value)
        return Trace(self.count, self.digest, np.array((c_uint64 * kept).in_dll(_hooks(), "events")))

    def _advance(self):
        self.awaited = next(self._script, 0) & ~1  # less the Thumb bit


@memoize
def _hooks():
    return load_hooks(Path(__file__).with_suffix(".c"))
