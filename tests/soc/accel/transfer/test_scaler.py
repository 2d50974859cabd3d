"""The scaler with gaps, and one setting after another. `tests/soc/accel/sweep` has the whole ranges."""

import random

import pytest

from kemsoc.model import codec
from kemsoc.soc.accel.features import Features
from kemsoc.soc.accel.transfer.scaler import Scaler
from kemsoc.spec.isa import Coding
from kemsoc.spec.schemes import RINGS
from tests.soc.accel.bench.model import decompress
from tests.soc.accel.streams import configure, flow_through, join, simulate, split


def some(limit):
    return [0, limit - 1, *random.Random(limit).choices(range(limit), k=30)]


@pytest.mark.parametrize("butterflies", [4, 8, 32], ids=["2_lanes", "4_lanes", "8_lanes"])
def test_every_setting(butterflies):
    features = Features.of(None, butterflies)
    unit, bits, lanes = Scaler(features), features.coefficient_bits, features.size.codec_lanes

    async def scale(ctx, ring, values, **settings):
        await configure(ctx, unit, ring=RINGS.index(ring), **settings)
        chunks = await flow_through(ctx, unit, join(bits, lanes, values), latency=2)
        assert ctx.get(unit.idle)
        return split(bits, lanes, chunks)

    async def testbench(ctx):
        for ring in features.rings:
            for coding, width in features.packings(ring):
                x = some(ring.q)
                fields = [each % 2**width for each in await scale(ctx, ring, x, unpacks=0, coding=coding, width=width)]
                assert fields == (x if coding is Coding.RAW else codec.compress(ring, width, x))
            for coding, width in features.unpackings(ring):
                at_top = [field << bits - width for field in some(2**width)]
                x = await scale(ctx, ring, at_top, unpacks=1, coding=coding, width=width)
                assert x == decompress(ring, width, coding, some(2**width))

    simulate(unit, testbench)
