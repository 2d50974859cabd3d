"""The units that reduce, compress and decode, alone in Verilator and through their ports, over their whole range."""

import numpy as np
import pytest

from kemsoc.model import codec
from kemsoc.model.codec import MESSAGE_BITS
from kemsoc.soc.accel.arithmetic import reduction
from kemsoc.soc.accel.arithmetic.butterfly import Butterfly
from kemsoc.soc.accel.arithmetic.reduction import largest_product, reciprocal
from kemsoc.soc.accel.hash.candidates import FIELD_BITS, largest_sample
from kemsoc.soc.accel.transfer.columns import Columns, Mode
from kemsoc.spec.isa import SAMPLINGS, Coding, Distribution
from kemsoc.spec.schemes import COMPACT512, KYBER, NEWHOPE512, NEWHOPE1024, RINGS
from tests import columns
from tests.extent import EXHAUSTIVE
from tests.soc.accel.bench.generator import distributions
from tests.soc.accel.bench.model import decompress, sample
from tests.soc.accel.sweep import units
from tests.soc.accel.sweep.units import FEATURES

BATCH = 2**20 if EXHAUSTIVE else 2**17


def moduli(name):
    """A ring for each."""
    return {ring.q: ring for ring in FEATURES[name].rings}


def each_modulus(names):
    return pytest.mark.parametrize(("name", "q"), [(name, q) for name in names for q in moduli(name)])


def each_ring(names, suits=lambda ring: True):
    cases = [(name, ring) for name in names for ring in FEATURES[name].rings if suits(ring)]
    return pytest.mark.parametrize(("name", "ring"), cases, ids=lambda each: getattr(each, "name", None))


def below(limit):
    """Every number below `limit`, in batches. A sample has both ends."""
    if EXHAUSTIVE or limit <= 3 * BATCH:
        return (np.arange(first, min(first + BATCH, limit)) for first in range(0, limit, BATCH))
    return np.arange(BATCH), np.random.default_rng(limit).integers(limit, size=BATCH), np.arange(limit - BATCH, limit)


def pairs_below(first, second):
    return (np.divmod(numbers, second) for numbers in below(first * second))


def modulus(name, q, error=0):
    minus_q = 2 ** (FEATURES[name].coefficient_bits + 1) - q
    return {"modulus_q": q, "modulus_reciprocal": reciprocal(q) + error, "modulus_minus_q": minus_q}


def wrong_residues(probes, unit, q, limit, **constants):
    return sum(
        np.count_nonzero(probes.run(unit, i=x, **constants)["o"][reduction.LATENCY :][: len(x)] != x % q)
        for x in below(limit)
    )


@each_modulus(units.ONE_MODULUS)
def test_the_fixed_reduction_of_every_value(probes, name, q):
    assert wrong_residues(probes, f"fixed_{name}", q, 2 ** units.product_bits(FEATURES[name])) == 0


@each_modulus(units.SEVERAL_MODULI)
def test_barretts_reduction_of_every_value(probes, name, q):
    assert wrong_residues(probes, f"barrett_{name}", q, largest_product(q) + 1, **modulus(name, q)) == 0


def test_a_table_with_a_wrong_row_is_caught(probes):
    assert wrong_residues(probes, "fixed_faulty", KYBER.q, KYBER.q**2) > 0


def wrong_butterflies(probes, name, q, x, y, a, *, error=0, **flags):
    """Each argument is a number, or an array with one for each operation."""
    x, y, a, chained, neighbour, split, erases = np.broadcast_arrays(
        x, y, a, *(flags.get(each, 0) for each in ("chained", "neighbour", "split", "erases"))
    )

    def in_stage(stage, values):
        return np.pad(values, (stage, 0))

    o = probes.run(
        f"butterfly_{name}",
        **modulus(name, q, error),
        x=x,
        y=y,
        a=in_stage(1, a),
        chained=in_stage(5, chained),
        neighbour=in_stage(5, neighbour),
        split=in_stage(5, split),
        erases=in_stage(6, erases),
    )
    early, sums, differences = (
        o[port][stage:][: len(x)]
        for port, stage in (("total", 6), ("sum", Butterfly.LATENCY), ("difference", Butterfly.LATENCY))
    )
    right_sums = (np.where(chained, neighbour, a) + np.where(split, 0, x * y)) % q
    right_differences = np.where(erases, 0, (np.where(split, 0, a) - x * y) % q)
    used = (a < q) | (split == 1) | (erases == 1)  # nothing uses the other differences
    return np.count_nonzero((sums != right_sums) | (early != right_sums) | (used & (differences != right_differences)))


def wrong_products(probes, name, q, error=0):
    factors = min(largest_sample(q) + 1, 2 ** FEATURES[name].sample_bits)
    return sum(wrong_butterflies(probes, name, q, x, y, y % q, error=error) for y, x in pairs_below(factors, q))


@each_modulus(units.BUTTERFLIES)
def test_the_butterfly_reduces_every_product(probes, name, q):
    assert wrong_products(probes, name, q) == 0


@each_modulus(units.BUTTERFLIES)
def test_the_butterfly_adds_every_coefficient_to_every_residue(probes, name, q):
    assert sum(wrong_butterflies(probes, name, q, x, 1, a) for a, x in pairs_below(q + 1, q)) == 0
    unreduced = np.arange(min(2 * q, 2 ** FEATURES[name].coefficient_bits))
    assert wrong_butterflies(probes, name, q, q - 1, 0, unreduced) == 0


@each_modulus(units.BUTTERFLIES)
def test_the_butterfly_changes_its_mode_in_any_cycle(probes, name, q):
    rng = np.random.default_rng(q)
    x, y, a, neighbour = np.where(
        rng.random((4, BATCH)) < 0.3, rng.choice((0, 1, q - 1), (4, BATCH)), rng.integers(q, size=(4, BATCH))
    )
    flags = dict(zip(("chained", "split", "erases"), rng.integers(2, size=(3, BATCH)), strict=True))
    assert wrong_butterflies(probes, name, q, x, y, a, neighbour=neighbour, **flags) == 0


def test_a_reciprocal_that_is_slightly_too_small_is_caught(probes):
    assert wrong_residues(probes, "barrett_all8", KYBER.q, largest_product(KYBER.q), **modulus("all8", KYBER.q, -2)) > 0
    assert wrong_products(probes, "all8", KYBER.q, error=-2) > 0


def in_every_lane(values, lanes):
    """A row for each cycle. Each lane has all the values, and neighbours differ."""
    return np.stack([np.roll(values, 1237 * lane) for lane in range(lanes)], axis=1)


def wrong_candidates(probes, unit, features, ring, distribution):
    """Of every field in every lane, the lanes in which one is not kept, dropped or folded as it should be."""
    bits, lanes = SAMPLINGS[distribution].bits, features.size.hash_bits // FIELD_BITS
    fields = in_every_lane(np.arange(2**bits), lanes)
    chunks = (fields << bits * np.arange(lanes)).sum(axis=1)
    o = probes.run(
        unit,
        ring=RINGS.index(ring),
        i_valid=1,
        i_payload_bits=chunks,
        i_payload_purpose_distribution=distribution.value,
    )
    accepted, values = o["o_payload_accepted"][2:][: len(fields)], o["o_payload_values"][3:][: len(fields)]
    largest = largest_sample(ring.q) if bits == 16 and not SAMPLINGS[distribution].eta else ring.q - 1
    wrong = 0
    for lane in range(lanes):
        kept = values[accepted >> lane & 1 == 1, lane]
        right = sample(ring, distribution, codec.pack(bits, fields[:, lane].tolist()))
        wrong += not np.array_equal(kept % ring.q, right) or kept.max() > largest
    return wrong


@each_modulus(units.CANDIDATES)
def test_every_field_becomes_the_right_candidate(probes, name, q):
    features, ring = FEATURES[name], moduli(name)[q]
    # The others of 16 bits differ from UNIFORM16 only in how many coefficients they give.
    swept = (Distribution.UNIFORM12, Distribution.UNIFORM16, Distribution.SIGNED16_OF_64, Distribution.BINOMIAL8_OF_64)
    wrong = {
        each: wrong_candidates(probes, f"candidates_{name}", features, ring, each)
        for each in distributions(features, ring)
        if each in swept
    }
    assert set(wrong.values()) == {0}


@pytest.mark.parametrize("distribution", [Distribution.UNIFORM12, Distribution.UNIFORM16], ids=lambda each: each.name)
def test_a_sampler_that_keeps_one_field_too_many_is_caught(probes, distribution):
    assert wrong_candidates(probes, "candidates_faulty", FEATURES["all8"], KYBER, distribution) > 0


def scale(probes, unit, ring, chunks, **settings):
    return probes.run(unit, ring=RINGS.index(ring), i_payload=chunks, **settings)["o_payload"][2:][: len(chunks)]


def wrong_compressions(probes, unit, features, ring):
    x, wrong = in_every_lane(np.arange(ring.q), features.size.codec_lanes), 0
    for coding, width in features.packings(ring):
        right = range(ring.q) if coding is Coding.RAW else codec.compress(ring, width, range(ring.q))
        fields = scale(probes, unit, ring, x, coding=coding.value, width=width) % 2**width
        wrong += np.count_nonzero(fields != np.array(right)[x])
    return wrong


def wrong_decompressions(probes, unit, features, ring):
    wrong = 0
    for coding, width in {*features.unpackings(ring), *((Coding.RAW, width) for width in features.raw_widths)}:
        fields = in_every_lane(np.arange(2**width), features.size.codec_lanes)
        at_top = fields << features.coefficient_bits - width
        x = scale(probes, unit, ring, at_top, unpacks=1, coding=coding.value, width=width)
        wrong += np.count_nonzero(x != np.array(decompress(ring, width, coding, range(2**width)))[fields])
    return wrong


@each_ring(units.SCALERS)
def test_the_scaler_in_every_coding_and_width(probes, name, ring):
    assert wrong_compressions(probes, f"scaler_{name}", FEATURES[name], ring) == 0
    assert wrong_decompressions(probes, f"scaler_{name}", FEATURES[name], ring) == 0


def test_multipliers_that_are_slightly_too_large_are_caught(probes):
    assert wrong_compressions(probes, "scaler_faulty", FEATURES["all8"], KYBER) > 0
    assert wrong_decompressions(probes, "scaler_faulty", FEATURES["all8"], KYBER) > 0


class Gateware:
    """The columns, as `tests/columns.py` takes them."""

    def __init__(self, probes, name, *, faulty=False):
        self._probes, self._lanes = probes, FEATURES[name].size.codec_lanes
        self._unit = "columns_faulty" if faulty else f"columns_{name}"

    def decode(self, ring, x):
        return self._each(ring, MESSAGE_BITS, (Mode.DECODE, x))

    def help_rec(self, x, dither):
        return self._each(NEWHOPE1024, NEWHOPE1024.n, (Mode.DITHER, dither), (Mode.HELP, x), (Mode.PUT_HINTS, x))

    def rec(self, x, hints):
        return self._each(NEWHOPE1024, MESSAGE_BITS, (Mode.GET_HINTS, hints), (Mode.RECONCILE, x))

    def _each(self, ring, count, *steps):
        """Runs the steps for each polynomial in turn. The last gives `count` fields."""
        polynomials, lanes = len(steps[0][1]), self._lanes
        modes, starts, valid, payloads = [], [], [], []
        for mode, rows in steps:
            chunks = rows.reshape(polynomials, -1, lanes)
            wipe = MESSAGE_BITS // lanes + 4 if mode in (Mode.DECODE, Mode.RECONCILE) else 0
            before, during, after = 2, chunks.shape[1], Columns.LATENCY + wipe
            modes += [mode.value] * (before + during + after)
            starts += [0] * (before - 1) + [1] + [0] * (during + after)
            valid += [0] * before + [1] * during + [0] * after
            payloads.append(np.pad(chunks, ((0, 0), (before, after), (0, 0))))
        o = self._probes.run(
            self._unit,
            ring=RINGS.index(ring),
            mode=np.tile(modes, polynomials),
            start=np.tile(starts, polynomials),
            i_valid=np.tile(valid, polynomials),
            i_payload=np.concatenate(payloads, axis=1).reshape(-1, lanes),
        )
        return o["o_payload"][o["o_valid"] == 1].reshape(polynomials, count)


def step_of(name):
    """A sample takes every polynomial only at the default size."""
    return 1 if EXHAUSTIVE or name == "all8" else 4


@each_ring(units.COLUMNS, lambda ring: ring != KYBER)
def test_decode(probes, name, ring):
    assert columns.wrong_decodings(Gateware(probes, name), ring, step_of(name)) == 0


@each_ring(("all8", "compact"), lambda ring: ring in (NEWHOPE512, COMPACT512))
def test_decode_of_pairs(probes, name, ring):
    assert columns.wrong_decodings_of_pairs(Gateware(probes, name), ring) == 0


@pytest.mark.parametrize("name", units.SIZED)
def test_reconciliation(probes, name):
    gateware, step = Gateware(probes, name), step_of(name)
    assert (columns.wrong_hints(gateware, step), columns.wrong_key_bits(gateware, step)) == (0, 0)


def test_limits_that_are_slightly_wrong_are_caught(probes):
    faulty = Gateware(probes, "all8", faulty=True)
    assert columns.wrong_decodings(faulty, NEWHOPE1024, 8) > 0
    assert columns.wrong_decodings_of_pairs(faulty, COMPACT512) > 0
    assert columns.wrong_hints(faulty, 8) > 0
    assert columns.wrong_key_bits(faulty, 8) > 0
