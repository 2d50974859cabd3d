from array import array

import pytest

from kemsoc.spec.schemes import NEWHOPE512, RINGS
from kemsoc.spec.tables import fraction
from tests.extent import EXHAUSTIVE
from tests.sw import planted
from tests.sw.kernels.caller import PROBES, Kernels

ANY = 1 << 16
MULTIPLY_LIMIT = 2**18 + 2**14
MONTGOMERY_LIMIT = 3 * 2**30


# Rings with the same q have the same constants for these.
each_modulus = pytest.mark.parametrize("ring", {ring.q: ring for ring in RINGS}.values(), ids=lambda ring: str(ring.q))


def wrong_products(kernels, ring, *, every_factor=False):
    """The error grows with x and with the rounding of the factor, so the factor that is rounded most is the worst."""
    q = ring.q
    worst = max(range(q), key=lambda w: fraction(w, q) * q - (w << 32))
    factors = range(q) if every_factor else (0, 1, q - 1, worst)
    return sum(kernels.call("wrong_products", MULTIPLY_LIMIT, w, fraction(w, q), ring) for w in factors)


def wrong_montgomery_reductions(kernels, ring, length):
    """Of those at both ends of the range."""
    starts = {0, MONTGOMERY_LIMIT - length}
    factor = -pow(2, -32, ring.q) % ring.q
    return sum(kernels.call("wrong_montgomery_reductions", first, first + length, factor, ring) for first in starts)


@each_modulus
def test_multiply_over_its_whole_range(kernels, ring):
    assert wrong_products(kernels, ring, every_factor=EXHAUSTIVE) == 0


@each_modulus
def test_montgomery_reduce(kernels, ring):
    assert wrong_montgomery_reductions(kernels, ring, MONTGOMERY_LIMIT if EXHAUSTIVE else 2**22) == 0


def test_a_reduction_that_fails_only_for_large_inputs_is_caught(tmp_path):
    patch = "kernels/c/ring.h", "f * q >> 32", "(f + (1 << 17)) * q >> 32"
    kernels = Kernels(planted.native(tmp_path, "newhope512cca", patch, stems=["rings"], extra=["-O2", PROBES]))
    assert kernels.call("wrong_products", ANY, 1, fraction(1, NEWHOPE512.q), NEWHOPE512) == 0
    assert wrong_products(kernels, NEWHOPE512) > 0
    assert wrong_montgomery_reductions(kernels, NEWHOPE512, 2**16) > 0


def test_scale_for_every_input(kernels, ring):
    for w in (1, ring.q - 1):
        for first in range(0, ANY, ring.n):
            values = [(first + i) % ANY for i in range(ring.n)]
            x = array("H", values)
            kernels.scale(x, x, fraction(w, ring.q), ring)
            assert list(x) == [v * w % ring.q for v in values]


def test_add_and_subtract(kernels, ring, extremes):
    for a in extremes(ANY):
        for b in extremes(ANY):
            for kernel, sign in ((kernels.add, 1), (kernels.subtract, -1)):
                x = array("H", a)
                kernel(x, array("H", b), ring)
                assert list(x) == [(u + sign * v) % ring.q for u, v in zip(a, b, strict=True)]
