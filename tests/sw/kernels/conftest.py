"""Calls the portable kernels with Python lists."""

import ctypes
import random
from array import array
from pathlib import Path

import pytest

from kemsoc.spec import tables
from kemsoc.spec.schemes import RINGS, SCHEMES, Ring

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


@pytest.fixture(scope="session", params=[(), ("-DKEMSOC_NARROW_MULTIPLY",)], ids=["wide", "narrow"])
def kernels(request, load_library):
    one_for_each_ring = tuple({scheme.ring: scheme.id for scheme in SCHEMES.values()}.values())
    return Kernels(load_library(one_for_each_ring, request.param, (PROBES,)))


@pytest.fixture(params=RINGS, ids=lambda ring: ring.name)
def ring(request):
    return request.param


@pytest.fixture
def rng():
    return random.Random(0)


@pytest.fixture
def extremes(ring, rng):
    """Polynomials with entries below a bound: all at either end, at both ends, and anywhere."""

    def below(bound):
        ends = (0, bound - 1)
        return [
            *([end] * ring.n for end in ends),
            *([ends[i // run % 2] for i in range(ring.n)] for run in (1, 4, 64)),
            [rng.choice(ends) for _ in range(ring.n)],
            [rng.randrange(bound) for _ in range(ring.n)],
        ]

    return below
