import pytest

from kemsoc.model.arithmetic import bit_reverse
from kemsoc.soc.accel.arithmetic.shuffles import Shuffle, unzipped, zipped
from kemsoc.spec.sizes import SIZES

pytestmark = pytest.mark.parametrize("lanes", SIZES)


def test_unzipping(lanes):
    both = list(range(2 * lanes))
    first, second = both[:lanes], both[lanes:]
    assert {shuffle: unzipped(first, second, shuffle) for shuffle in Shuffle} == {
        Shuffle.NONE: (first, second),
        Shuffle.SINGLES: (both[::2], both[1::2]),
        Shuffle.PAIRS: ([each for each in both if each % 4 < 2], [each for each in both if each % 4 >= 2]),
        Shuffle.REVERSAL: (first, bit_reverse(second)),
    }


@pytest.mark.parametrize("shuffle", Shuffle)
def test_zipping_undoes_it(lanes, shuffle):
    words = list(range(lanes)), list(range(lanes, 2 * lanes))
    assert zipped(*unzipped(*words, shuffle), shuffle) == words
