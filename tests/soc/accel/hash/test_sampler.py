import random

import pytest

from kemsoc.model.codec import pack
from kemsoc.soc.accel.features import LANES, SAMPLE_BITS, Features
from kemsoc.soc.accel.hash.sampler import Sampler, largest_sample
from kemsoc.spec.isa import Distribution
from kemsoc.spec.schemes import RINGS
from tests.soc.accel.bench.model import eta, sample
from tests.soc.accel.streams import configure, exchange, join, pulse, simulate, split

WORDS = 24


def hash_output(ring, distribution, rng):
    """Half of the fields are extreme: the largest noise, or next to where a candidate is rejected or folded."""
    if bits := eta(distribution):
        extremes = [0, 2**bits - 1]
    else:
        bits = 12 if distribution is Distribution.UNIFORM12 else 16
        edges = (ring.q, 2 ** (bits - 1), 2**bits // ring.q * ring.q, 2**bits)
        extremes = [(edge - below) % 2**bits for edge in edges for below in (0, 1)]
    return pack(bits, [rng.choice((rng.choice(extremes), rng.getrandbits(bits))) for _ in range(16 * WORDS)])


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_every_distribution(ring):
    sampler, rng = Sampler(Features.of()), random.Random(ring.name)

    async def testbench(ctx):
        for seed, distribution in enumerate(rng.sample(list(Distribution), len(Distribution))):
            stream = hash_output(ring, distribution, rng)
            await configure(ctx, sampler, ring=RINGS.index(ring), distribution=distribution, words=WORDS)
            await pulse(ctx, sampler.start)
            words = await exchange(ctx, sampler.i, join(8, 8, stream), sampler.o, WORDS, seed=seed, surplus=True)
            entries = split(SAMPLE_BITS, LANES, words)
            assert [entry % ring.q for entry in entries] == sample(ring, distribution, stream)[: len(entries)]
            assert max(entries) <= (ring.q - 1 if eta(distribution) else largest_sample(ring.q))
            await ctx.tick().repeat(8)
            assert ctx.get(sampler.drained), "more words than were asked for"

    simulate(sampler, testbench)
