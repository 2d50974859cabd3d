"""The units that reduce, compress and decode, alone in Verilator and through their ports, over their whole range."""

import ctypes
from ctypes import CFUNCTYPE, c_uint, c_void_p
from functools import partial
from itertools import product

import numpy as np
import pytest

from kemsoc.model import codec
from kemsoc.model.codec import MESSAGE_BITS
from kemsoc.soc.accel.arithmetic.butterfly import Butterfly, reciprocal
from kemsoc.soc.accel.features import ENTRY_BITS, LANES
from kemsoc.soc.accel.hash.sampler import largest_sample
from kemsoc.soc.accel.transfer.columns import Mode
from kemsoc.soc.accel.transfer.compression import MAX_COMPRESSED, compressed_widths
from kemsoc.spec.isa import Coding, Distribution
from kemsoc.spec.schemes import COMPACT512, KYBER, NEWHOPE512, NEWHOPE1024, RINGS
from tests import columns
from tests.extent import EXHAUSTIVE
from tests.soc.accel.bench.model import decompress, sample
from tests.soc.accel.sweep import build

PLAIN, SPLIT, CHAINED = range(3)
MODULI = {ring.q: ring for ring in RINGS}
UNIFORM = [Distribution.UNIFORM12, Distribution.UNIFORM16, Distribution.UNIFORM16_SIGNED]


@pytest.fixture(scope="module")
def units():
    return ctypes.CDLL(str(build.library()))


def streaming(units, name):
    """A function from a ring, a setting and payloads to `wanted` payloads."""
    function = CFUNCTYPE(c_uint, c_uint, c_uint, c_void_p, c_uint, c_void_p, c_uint).in_dll(units, name)

    def run(ring, setting, items, wanted=0):
        results = np.zeros(wanted, items.dtype)
        taken = function(RINGS.index(ring), setting, items.ctypes.data, len(items), results.ctypes.data, wanted)
        assert taken == wanted, "the unit is stuck"
        return results

    return run


def paired(entries):
    return entries[..., ::2].astype(np.uint32) | entries[..., 1::2].astype(np.uint32) << ENTRY_BITS


def unpaired(pairs):
    return np.stack([pairs % 2**ENTRY_BITS, pairs >> ENTRY_BITS], axis=-1).reshape(*pairs.shape[:-1], -1)


def up_to(top):
    """A sample has both ends."""
    return range(top + 1) if EXHAUSTIVE else sorted({*range(0, top, 211), *range(top - 15, top + 1)})


def wrong_products(units, q, estimate):
    constants = q, estimate, 2 ** (ENTRY_BITS + 1) - q, Butterfly.LATENCY
    return sum(units.wrong_butterflies(*constants, PLAIN, x, False, x % q) for x in up_to(largest_sample(q)))


@pytest.mark.parametrize("q", MODULI)
def test_the_butterfly_reduces_every_product(units, q):
    assert wrong_products(units, q, reciprocal(q)) == 0


@pytest.mark.parametrize("q", MODULI)
def test_the_butterfly_adds_every_entry_to_every_residue(units, q):
    constants = q, reciprocal(q), 2 ** (ENTRY_BITS + 1) - q, Butterfly.LATENCY
    for mode, top in ((PLAIN, q), (SPLIT, min(2 * q, 2**ENTRY_BITS) - 1), (CHAINED, q)):
        assert sum(units.wrong_butterflies(*constants, mode, x, True, top) for x in up_to(q - 1)) == 0


def test_a_reciprocal_that_is_slightly_too_small_is_caught(units):
    assert wrong_products(units, KYBER.q, reciprocal(KYBER.q) - 2) > 0


def wrong_samples(run, ring, distribution):
    """Of every candidate in every lane, the batches in which one is not kept, dropped or folded as it should be."""
    bits, batch, wrong = 12 if distribution is Distribution.UNIFORM12 else 16, 512, 0
    for lane in range(LANES if EXHAUSTIVE else 1):
        for first in range(0, 2**bits, batch):
            stream = codec.pack(bits, [*[0] * lane, *range(first, first + batch), *[0] * (batch + 32 - lane)])
            entries = run(ring, distribution.value, np.frombuffer(stream, np.uint64), batch // LANES + 1).view(
                np.uint16
            )
            right = np.array_equal(entries % ring.q, sample(ring, distribution, stream)[: len(entries)])
            wrong += not right or entries.max() > largest_sample(ring.q)
    return wrong


@pytest.mark.parametrize("distribution", UNIFORM, ids=lambda distribution: distribution.name)
@pytest.mark.parametrize("q", MODULI)
def test_the_sampler_folds_every_word(units, q, distribution):
    assert wrong_samples(streaming(units, "sampler"), MODULI[q], distribution) == 0


def test_a_sampler_that_keeps_one_word_too_many_is_caught(units):
    assert wrong_samples(streaming(units, "faulty_sampler"), KYBER, Distribution.UNIFORM16) > 0


def wrong_codes(run, ring, width, coding, limit, right):
    """Of every value below `limit`, in both lanes."""
    values = [*range(limit), *range(limit)[::-1]]
    results = unpaired(run(ring, 256 * width + coding.value, paired(np.array(values)), limit))
    return np.count_nonzero(results != right(values))


def wrong_compressions(run, ring):
    widths = compressed_widths(ring.q)
    return sum(wrong_codes(run, ring, d, Coding.ROUNDED, ring.q, partial(codec.compress, ring, d)) for d in widths)


def wrong_decompressions(run, ring):
    settings = product(range(1, MAX_COMPRESSED + 1), Coding)
    return sum(wrong_codes(run, ring, d, coding, 2**d, partial(decompress, ring, d, coding)) for d, coding in settings)


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_compression_and_decompression(units, ring):
    assert wrong_compressions(streaming(units, "compressor"), ring) == 0
    assert wrong_decompressions(streaming(units, "decompressor"), ring) == 0


def test_multipliers_that_are_slightly_too_large_are_caught(units):
    assert wrong_compressions(streaming(units, "faulty_compressor"), KYBER) > 0
    assert wrong_decompressions(streaming(units, "faulty_decompressor"), KYBER) > 0


class Gateware:
    def __init__(self, units, name="columns"):
        self._run = streaming(units, name)

    def decode(self, ring, x):
        return self._each(ring, MESSAGE_BITS, (Mode.DECODE, x))

    def help_rec(self, x, dither):
        return self._each(NEWHOPE1024, NEWHOPE1024.n, (Mode.DITHER, dither), (Mode.HELP, x), (Mode.PUT_HINTS, x))

    def rec(self, x, hints):
        return self._each(NEWHOPE1024, MESSAGE_BITS, (Mode.GET_HINTS, hints), (Mode.RECONCILE, x))

    def _each(self, ring, count, *steps):
        """Runs the steps for each polynomial in turn. The last gives `count` fields."""
        *before, (last, inputs) = ((mode.value, paired(rows)) for mode, rows in steps)
        results = []
        for number, items in enumerate(inputs):
            for mode, pairs in before:
                self._run(ring, mode, pairs[number])
            results.append(self._run(ring, last, items, count // 2))
        return unpaired(np.array(results))


@pytest.mark.parametrize("ring", [ring for ring in RINGS if ring != KYBER], ids=lambda ring: ring.name)
def test_decode(units, ring):
    assert columns.wrong_decodings(Gateware(units), ring) == 0


@pytest.mark.parametrize("ring", [NEWHOPE512, COMPACT512], ids=lambda ring: ring.name)
def test_decode_of_pairs(units, ring):
    assert columns.wrong_decodings_of_pairs(Gateware(units), ring) == 0


def test_reconciliation(units):
    assert (columns.wrong_hints(Gateware(units)), columns.wrong_key_bits(Gateware(units))) == (0, 0)


def test_limits_that_are_slightly_wrong_are_caught(units):
    faulty = Gateware(units, "faulty_columns")
    assert columns.wrong_decodings(faulty, NEWHOPE1024, 8) > 0
    assert columns.wrong_decodings_of_pairs(faulty, COMPACT512) > 0
    assert columns.wrong_hints(faulty, 8) > 0
    assert columns.wrong_key_bits(faulty, 8) > 0
