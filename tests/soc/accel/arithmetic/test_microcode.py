"""The passes of `transforms`, as `microcode` lays them out, run in Python as their documentation says."""

import random

import pytest

from kemsoc.model.arithmetic import bit_reverse, intt, ntt
from kemsoc.soc.accel.arithmetic import microcode, transforms
from kemsoc.soc.accel.features import BUTTERFLIES
from kemsoc.spec.isa import Factor
from kemsoc.spec.schemes import RINGS

EVERY_RING = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)


def exchanged(x, a, b):
    """Moves each entry to the index that has bits a and b in each other's place."""
    return [x[i ^ (1 << a | 1 << b) * ((i >> a ^ i >> b) & 1)] for i in range(len(x))]


def run(ring, passes, x):
    for each in passes:
        bit = each.position + transforms.LANE_BITS
        x = list(x) if each.before is None else exchanged(x, bit, each.before)
        firsts = [i for i in range(ring.n) if not i >> bit & 1]
        for i, w in zip(firsts, (w for word in each.twiddles for w in word), strict=True):
            a, b = x[i], x[i + 2**bit]
            x[i], x[i + 2**bit] = (a + w * b) % ring.q, b if each.half else (a - w * b) % ring.q
        if each.after is not None:
            x = exchanged(x, bit, each.after)
    return x


def polynomial(ring):
    return random.Random(ring.name).choices(range(ring.q), k=ring.n)


@EVERY_RING
def test_forward(ring):
    assert run(ring, transforms.forward(ring), polynomial(ring)) == ntt(ring, polynomial(ring))


@EVERY_RING
def test_inverse_then_untwist(ring):
    x = run(ring, transforms.inverse(ring), polynomial(ring))
    order = bit_reverse(list(range(2 ** transforms.scrambled_bits(ring))))
    result = []
    for word, factors in enumerate(transforms.factors(ring, Factor.UNTWIST).twiddles):
        address = word - word % len(order) + order[word % len(order)]
        result += [x[BUTTERFLIES * address + lane] * factor % ring.q for lane, factor in enumerate(factors)]
    assert result == intt(ring, polynomial(ring))


@EVERY_RING
@pytest.mark.parametrize("alone", [False, True], ids=["among_all", "alone"])
def test_the_steps_find_their_twiddles(ring, alone):
    code = microcode.assemble((ring,) if alone else RINGS)
    programs = {
        microcode.FIRST_FORWARD: transforms.forward(ring),
        microcode.FIRST_INVERSE: transforms.inverse(ring),
        microcode.WRAP_FACTORS: [transforms.wrap_factors(ring)],
        **{microcode.FIRST_FACTOR + factor.value: [transforms.factors(ring, factor)] for factor in Factor},
    }
    for first, passes in programs.items():
        for number, each in enumerate(passes):
            step = code.steps[microcode.STEPS * RINGS.index(ring) + first + number]
            offsets = [(cycle >> step["shift"]) % 2 ** step["span"] for cycle in range(len(each.twiddles))]
            assert tuple(code.twiddles[step["base"] + offset] for offset in offsets) == each.twiddles
            assert step["last"] == (number == len(passes) - 1)
