# amaranth: UnusedElaboratable=no
import random

import pytest

from kemsoc.soc.accel.gather import Gather
from tests.soc.accel.streams import flow_through, join, simulate


@pytest.mark.parametrize("parts", [1, 2, 4])
def test_parts_join_with_the_first_lowest(parts):
    unit, items = Gather(8, 8 * parts), random.Random(parts).randbytes(50 * parts)

    async def testbench(ctx):
        assert await flow_through(ctx, unit, items, latency=0) == join(8, parts, items)

    simulate(unit, testbench)


@pytest.mark.parametrize("word", [12, 24])
def test_a_word_is_a_power_of_two_of_parts(word):
    with pytest.raises(ValueError, match="power of two"):
        Gather(8, word)
