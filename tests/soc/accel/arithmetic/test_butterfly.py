import random
from itertools import product

import pytest

from kemsoc.soc.accel.arithmetic.butterfly import Butterfly, MultiplyMod, largest_product, reciprocal
from kemsoc.soc.accel.features import ENTRY_BITS
from kemsoc.soc.accel.hash.sampler import largest_sample
from kemsoc.spec.schemes import RINGS
from tests.soc.accel.streams import configure, simulate

EVERY_MODULUS = pytest.mark.parametrize("q", sorted({ring.q for ring in RINGS}))


def pipeline(unit, q, names, rows, *outputs):
    """Sets the inputs `names` to a row each cycle, and returns the outputs for each row."""
    results = []

    async def testbench(ctx):
        await configure(ctx, unit, q=q, reciprocal=reciprocal(q), minus_q=2 ** (ENTRY_BITS + 1) - q)
        for row in [*rows, *[rows[-1]] * unit.LATENCY]:
            for name, value in zip(names, row, strict=True):
                ctx.set(getattr(unit, name), value)
            _, _, *values = await ctx.tick().sample(*outputs)
            results.append(tuple(values))

    simulate(unit, testbench)
    return results[unit.LATENCY :]


@EVERY_MODULUS
def test_multiply_mod(q):
    rng, top = random.Random(q), largest_sample(q)
    rows = list(product((0, 1, q - 1, q, 2**ENTRY_BITS - 1, top), (0, 1, q // 2, q - 1)))
    rows += [(rng.randint(0, top), rng.randrange(q)) for _ in range(500)]
    # The estimated quotient is at its worst for large products just beside a multiple of q.
    rows += [(x, near * pow(x, -1, q) % q) for x in range(top - 200, top + 1) if x % q for near in (-1, 1, 2)]
    assert max(x * y for x, y in rows) <= largest_product(q)
    unit = MultiplyMod()
    assert pipeline(unit, q, "xy", rows, unit.o) == [(x * y % q,) for x, y in rows]


@EVERY_MODULUS
def test_butterfly(q):
    rng = random.Random(q)

    def entry(limit):
        return rng.choice((0, 1, q - 1, limit - 1, rng.randrange(limit), rng.randrange(limit)))

    rows, expected = [], []
    for _ in range(1000):
        chain, split = rng.choice(((0, 0), (0, 0), (0, 1), (int(bool(rows)), 0)))
        a = entry(min(2 * q, 2**ENTRY_BITS) if split else q + 1)
        x, y = entry(largest_sample(q) + 1), entry(q)
        rows.append((a, x, y, chain, split))
        if split:
            expected.append((a % q, -x * y % q))
        elif chain:
            expected.append(((expected[-1][0] + x * y) % q, None))
        else:
            expected.append(((a + x * y) % q, (a - x * y) % q if a < q else None))
    unit = Butterfly()
    results = pipeline(unit, q, ("a", "x", "y", "chain", "split"), rows, unit.sum, unit.difference)
    # Nothing uses the difference of a chained butterfly, or of one with a = q.
    used = [(total, None if want[1] is None else less) for (total, less), want in zip(results, expected, strict=True)]
    assert used == expected
