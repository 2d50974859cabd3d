"""The transforms and the product, against the sums that define them."""

from array import array
from functools import cache
from operator import mul

from kemsoc.spec.schemes import Layout

ANY = 1 << 16


def reverse(i, size):
    return int(f"{i:0{size.bit_length() - 1}b}"[::-1], 2)


@cache
def points(ring):
    """Where the transform evaluates each row."""
    if ring.layout is Layout.COMPLETE:
        exponents = [2 * i + 1 for i in range(ring.n)]
    elif ring.trinomial:
        exponents = [first + 6 * reverse(i, 64) for first in (1, 5) for i in range(64)]
    else:
        exponents = [2 * reverse(i, 128) + 1 for i in range(128)]
    return [pow(ring.root, e, ring.q) for e in exponents]


@cache
def powers(ring):
    return [[pow(point, j, ring.q) for j in range(len(points(ring)))] for point in points(ring)]


def row_slices(ring):
    if ring.layout is Layout.ROWS:
        return [slice(128 * k, 128 * (k + 1)) for k in range(ring.rows)]
    return [slice(k, None, ring.rows) for k in range(ring.rows)]


def evaluate(x, ring):
    result = [0] * ring.n
    for row in row_slices(ring):
        result[row] = [sum(map(mul, x[row], of_point)) % ring.q for of_point in powers(ring)]
    return result


def column_products(a, b, ring):
    result, rows = [0] * ring.n, [range(ring.n)[row] for row in row_slices(ring)]
    for column, zeta in enumerate(points(ring)):
        for i in range(ring.rows):
            for j in range(ring.rows):
                wraps, k = divmod(i + j, ring.rows)
                result[rows[k][column]] += a[rows[i][column]] * b[rows[j][column]] * zeta**wraps
    return result


def test_ntt(kernels, ring, extremes):
    order = [reverse(i, ring.n) if ring.layout is Layout.COMPLETE else i for i in range(ring.n)]
    for values in extremes(ANY):
        x = array("H", values)
        kernels.ntt(x, ring)
        assert max(x) < 4 * ring.q
        assert [v % ring.q for v in x] == evaluate([values[i] for i in order], ring)


def test_inverse_ntt(kernels, ring, extremes):
    for values in extremes(1 << 15):
        x = array("H", values)
        kernels.inverse_ntt(x, ring)
        assert max(x) < ring.q
        assert evaluate(list(x), ring) == [v % ring.q for v in values]


def test_product(kernels, ring, extremes):
    factor = -pow(2, -32, ring.q)
    for a, s in zip(extremes(ANY), extremes(ring.q), strict=True):
        expected = [v * factor % ring.q for v in column_products(a, s, ring)]

        in_place = array("H", a)
        kernels.product(in_place, in_place, array("H", s), False, ring)
        assert list(in_place) == expected

        total = array("H", [ANY - ring.q] * ring.n)
        kernels.product(total, array("H", a), array("H", s), True, ring)
        assert list(total) == [ANY - ring.q + v for v in expected]
