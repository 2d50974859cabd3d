"""Packing, compression and message encoding."""

from array import array
from operator import ne

import pytest

from kemsoc.model import codec
from kemsoc.spec.schemes import KYBER, SCHEMES
from tests.sw import planted
from tests.sw.kernels.caller import Kernels

WIDTHS = sorted({bits for s in SCHEMES.values() for bits in (s.du, s.dv, s.ring.bits)})


def compressed_widths(ring):
    return {bits for s in SCHEMES.values() if s.ring == ring for bits in (s.du, s.dv) if bits < ring.bits}


def in_polynomials(values, n):
    """Cuts values into lists of n, and fills up the last with zeros."""
    values = list(values) + [0] * (-len(values) % n)
    return [values[first : first + n] for first in range(0, len(values), n)]


def bits_of(data):
    return [byte >> i & 1 for byte in data for i in range(8)]


@pytest.mark.parametrize("bits", WIDTHS)
def test_packing(kernels, rng, bits):
    n = 256
    for values in ([0] * n, [2**bits - 1] * n, [rng.getrandbits(bits) for _ in range(n)]):
        packed, unpacked = array("B", bytes(n * bits // 8)), array("H", [0] * n)
        kernels.pack(packed, array("H", values), n, bits)
        assert int.from_bytes(packed, "little") == sum(v << bits * i for i, v in enumerate(values))
        kernels.unpack(unpacked, packed, n, bits)
        assert list(unpacked) == values


def wrong_results(kernel, ring, bits, inputs, expected):
    wrong = 0
    for values in in_polynomials(inputs, ring.n):
        x = array("H", values)
        kernel(x, bits, ring)
        wrong += sum(map(ne, x, expected(ring, bits, values)))
    return wrong


def test_compress_for_every_input(kernels, ring):
    for bits in compressed_widths(ring):
        assert wrong_results(kernels.compress, ring, bits, range(1 << 16), codec.compress) == 0


def test_decompress_for_every_input(kernels, ring):
    for bits in compressed_widths(ring):
        assert wrong_results(kernels.decompress, ring, bits, range(1 << bits), codec.decompress) == 0


def test_a_reciprocal_that_is_too_short_is_caught(tmp_path):
    patch = "kernels/c/compression.c", " + (x[i] * tail >> 16)", " + (tail >> 16)"
    kernels = Kernels(planted.native(tmp_path, "ml-kem-1024", patch, stems=("compression", "rings")))
    assert 0 < wrong_results(kernels.compress, KYBER, 11, range(1 << 16), codec.compress) < 1 << 10


def test_add_message(kernels, ring, rng, extremes):
    one = 1665 if ring == KYBER else (ring.q - 1) // 2
    for values in extremes(ring.q):
        message, x = array("B", rng.randbytes(32)), array("H", values)
        kernels.add_message(x, message, ring)
        assert list(x) == [v + one * bit for v, bit in zip(values, bits_of(message) * (ring.n // 256), strict=True)]
