"""The ARMv6-M kernels against the portable ones on the same core. The workbench checks registers and guard bytes."""

from array import array
from functools import cache

import pytest

from kemsoc.sim.cortex_m.workbench import Misaligned, Workbench
from kemsoc.spec import tables
from kemsoc.sw.firmware.stm32 import build
from kemsoc.sw.firmware.stm32.chips import F051

each_impl = pytest.mark.parametrize("impl", ["asm", "small"])


@cache
def bench(impl):
    return Workbench(F051, build.library_program(F051, impl))


def run(impl, kernel, data, *arguments, offset=0):
    buffer = bytearray(data)
    bench(impl).call(f"kemsoc_private_{kernel}", Misaligned(buffer, offset), *arguments)
    return bytes(buffer)


def transform(impl, kernel, values, ring, offset=0):
    return array("H", run(impl, kernel, array("H", values), tables.symbol(ring), offset=offset))


def test_ntt(ring, extremes):
    for number, values in enumerate(extremes(1 << 16)):
        result = transform("asm", "ntt", values, ring, offset=number % 2 * 2)
        assert max(result) < 4 * ring.q
        assert [v % ring.q for v in result] == [v % ring.q for v in transform("c", "ntt", values, ring)]


def test_inverse_ntt(ring, extremes):
    for number, values in enumerate(extremes(1 << 15)):
        result = transform("asm", "inverse_ntt", values, ring, offset=number % 2 * 2)
        assert result == transform("c", "inverse_ntt", values, ring)


@each_impl
def test_keccak(impl, rng):
    for state in (bytes(200), b"\xff" * 200, rng.randbytes(200)):
        assert run(impl, "keccak_f1600", state) == run("c", "keccak_f1600", state)


@pytest.mark.parametrize("words", [(0, 0, 0), (2, 3 << 24, 63), (2**32 - 1,) * 3], ids=str)
def test_chacha20(rng, words):
    """The words are the two halves of the nonce, and the counter."""
    for key in (bytes(32), b"\xff" * 32, rng.randbytes(32)):
        assert run("asm", "chacha20_block", bytes(64), key, *words) == run(
            "c", "chacha20_block", bytes(64), key, *words
        )
