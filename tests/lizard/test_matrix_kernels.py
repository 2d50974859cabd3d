"""The matrix kernels of each instruction set against plain loops in C, on random shapes, between guard bytes."""

import ctypes
import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kemsoc.sim.cortex_a53 import AARCH32, CortexA53
from kemsoc.spec.lizard import BLOCK_DEPTH, BLOCK_ROWS, WIDEST_TILE
from kemsoc.sw.firmware import build

GUARD = b"\xa5" * 128
SEEDED = settings(max_examples=150, deadline=None, derandomize=True, database=None)


class Host:
    def __init__(self, library):
        self.library, self.memory = library, ctypes.create_string_buffer(1 << 20)
        self.start = ctypes.addressof(self.memory)
        self.read = ctypes.string_at

    def write(self, address, data):
        assert address + len(data) <= self.start + len(self.memory)
        ctypes.memmove(address, data, len(data))

    def call(self, name, *arguments):
        getattr(self.library, name)(*map(ctypes.c_size_t, arguments))


class Emulated:
    def __init__(self, core):
        self.start, self.read, self.write, self.call = core.free.start, core.read, core.write, core.call


def run(machine, name, *arguments):
    """Bytes are passed by address, which is a multiple of 2 only. Returns what they have become."""
    address, passed, buffers = machine.start + 2, [], []
    for argument in arguments:
        if isinstance(argument, bytes):
            machine.write(address, GUARD + argument + GUARD)
            buffers.append((address, len(argument) + 2 * len(GUARD)))
            argument, address = address + len(GUARD), address + buffers[-1][1]
        passed.append(argument)
    machine.call(name, *passed)
    after = [machine.read(*buffer) for buffer in buffers]
    assert all(data.startswith(GUARD) and data.endswith(GUARD) for data in after)
    return [data[len(GUARD) : -len(GUARD)] for data in after]


@pytest.fixture(scope="module")
def host(lizard_library):
    return Host(lizard_library)


@pytest.fixture(scope="module", params=["portable", "aarch64", "aarch32"])
def machine(request, host):
    if request.param == "aarch64":
        return Emulated(CortexA53(build.cortex_a53("asm")))
    if request.param == "aarch32":
        return Emulated(CortexA53(build.cortex_a53_32("asm"), AARCH32))
    return host


def side(block):
    """Mostly within a few tiles, and otherwise around the end of a block."""
    return st.integers(1, 35) | st.integers(1, 9) | st.integers(block - 9, block + 17)


def words(count, seed):
    """The first three seeds give the ends of the range, signed or not."""
    extremes = [b"\xff\xff", b"\x00\x80", b"\xff\x7f"]
    return extremes[seed] * count if seed < len(extremes) else random.Random(seed + count).randbytes(2 * count)


@SEEDED
@given(rows=side(32), columns=side(128), gaps=st.tuples(*[st.integers(0, 9)] * 2), seed=st.integers(3, 1 << 32))
@example(rows=1, columns=1, gaps=(0, 0), seed=3)
@example(rows=8, columns=8, gaps=(0, 0), seed=3)
def test_transpose(machine, host, rows, columns, gaps, seed):
    to_stride, from_stride = rows + gaps[0], columns + gaps[1]
    to, source = words(columns * to_stride - gaps[0], seed + 1), words(rows * from_stride - gaps[1], seed)
    arguments = to, to_stride, source, from_stride, rows, columns
    assert run(machine, "kemsoc_private_matrix_transpose", *arguments) == run(host, "plain_transpose", *arguments)


@SEEDED
@given(rows=side(BLOCK_ROWS), depth=side(BLOCK_DEPTH), columns=side(48), seed=st.integers(3, 1 << 32))
@example(rows=1, depth=1, columns=1, seed=3)
@example(rows=2 * BLOCK_ROWS + 1, depth=2 * BLOCK_DEPTH + 1, columns=33, seed=3)
@example(rows=9, depth=BLOCK_DEPTH + 1, columns=17, seed=0)
@example(rows=9, depth=BLOCK_DEPTH + 1, columns=17, seed=1)
@example(rows=9, depth=BLOCK_DEPTH + 1, columns=17, seed=2)
def test_multiply_add(machine, host, rows, depth, columns, seed):
    arguments = words(rows * columns, seed), words(rows * depth, seed), words(depth * columns, seed)
    arguments += rows, depth, columns
    scratch = words(BLOCK_DEPTH * (BLOCK_ROWS + columns + 2 * WIDEST_TILE), seed)
    *matrices, _ = run(machine, "kemsoc_private_matrix_multiply_add", *arguments, scratch)
    assert matrices == run(host, "plain_multiply_add", *arguments)
