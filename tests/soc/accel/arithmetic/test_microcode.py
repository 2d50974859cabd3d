"""The steps of `microcode`, run in Python as their documentation says, and the pauses between them."""

import random
from itertools import product

import pytest

from kemsoc.model.arithmetic import intt, multiply, ntt
from kemsoc.soc.accel.arithmetic import hazards, transforms
from kemsoc.soc.accel.arithmetic.hazards import COLUMNS, ROUND_TRIP
from kemsoc.soc.accel.arithmetic.microcode import STEPS, Kind, Start, assemble
from kemsoc.soc.accel.arithmetic.shuffles import Shuffle, unzipped, zipped
from kemsoc.spec.schemes import RINGS, Layout
from kemsoc.spec.sizes import SIZES


class Machine:
    """One ring's steps, on polynomials that are lists of words."""

    def __init__(self, ring, lanes, rings):
        self.ring, self.lanes, self.code = ring, lanes, assemble(rings, lanes)
        self._steps = self.code.steps[STEPS * RINGS.index(ring) :] if len(rings) > 1 else self.code.steps
        self.addresses = range(ring.n // lanes)

    def steps(self, start):
        """Up to the last of the command."""
        steps = self._steps[start:]
        return steps[: next(number for number, step in enumerate(steps) if step["last"]) + 1]

    def twiddles(self, step, cycle):
        return self.code.twiddles[step["base"] + (cycle >> step["shift"]) % 2 ** step["span"]]

    def words(self, x):
        return [x[self.lanes * address :][: self.lanes] for address in self.addresses]

    def pairs(self, step):
        stride = 2 ** step["position"]
        return [(address, address + stride) for address in self.addresses if not address & stride]

    def layers(self, steps, x):
        words, q = self.words(x), self.ring.q
        for step in steps:
            for cycle, (first, second) in enumerate(self.pairs(step)):
                columns = zip(
                    *unzipped(words[first], words[second], step["before"]), self.twiddles(step, cycle), strict=True
                )
                results = [((a + w * b) % q, (a - w * b) % q) for a, b, w in columns]
                words[first], differences = zipped(*zip(*results, strict=True), step["after"])
                words[second] = words[second] if step["half"] else differences
        return words

    def scaled(self, step, words):
        pairs = (zip(word, self.twiddles(step, cycle), strict=True) for cycle, word in enumerate(words))
        return [x * w % self.ring.q for each in pairs for x, w in each]

    def accesses(self, step):
        """For each cycle of the pass, the words that it reads, and those that it writes."""
        natural = [(address,) for address in self.addresses]
        if step["kind"] in (Kind.FORWARD, Kind.INVERSE):
            return self.pairs(step), self.pairs(step)
        if step["kind"] is Kind.CORRECT:
            return [(address,) for address in transforms.addresses_after_inverse(self.ring, self.lanes)], natural
        if step["kind"] is Kind.PRODUCT:
            return (hazards.product_order(self.ring, self.lanes),) * 2
        return natural, natural


@pytest.fixture(
    params=list(product(RINGS, SIZES, ("among_all", "alone"))), ids=lambda each: f"{each[0].name}-{each[1]}-{each[2]}"
)
def machine(request):
    ring, lanes, company = request.param
    return Machine(ring, lanes, (ring,) if company == "alone" else RINGS)


def polynomial(ring):
    return random.Random(ring.name).choices(range(ring.q), k=ring.n)


def test_forward(machine):
    *layers, twist = machine.steps(Start.NTT)
    assert [step["kind"] for step in machine.steps(Start.LOAD_AND_NTT)] == [
        Kind.LOAD,
        *[Kind.FORWARD] * len(layers),
        Kind.TWIST,
    ]
    assert [step["may_be_last"] for step in layers] == [False] * (len(layers) - 1) + [True]
    assert machine.steps(Start.PREPARE) == (twist,)
    x = polynomial(machine.ring)
    assert machine.layers(layers, x) == machine.words(ntt(machine.ring, x))


def test_inverse_and_its_correction(machine):
    *layers, correction = machine.steps(Start.INTT)
    assert [step["kind"] for step in (*layers, correction)] == [*[Kind.INVERSE] * len(layers), Kind.CORRECT]
    ring = machine.ring
    words = machine.layers(layers, polynomial(ring))
    shuffle = Shuffle.REVERSAL if ring.layout is Layout.COMPLETE else Shuffle.NONE
    ordered = [unzipped(words[each], words[each], shuffle)[1] for (each,) in machine.accesses(correction)[0]]
    assert machine.scaled(correction, ordered) == intt(ring, polynomial(ring))


def test_the_factors_of_the_other_passes(machine):
    ring, ones = machine.ring, machine.words([1] * machine.ring.n)

    def row(number):
        """X to this power, in every column."""
        return [int((i % 2 if ring.layout is Layout.INTERLEAVED else i // COLUMNS) == number) for i in range(ring.n)]

    assert set(machine.scaled(*machine.steps(Start.ADD), ones)) == {1}
    if ring.layout is Layout.ROWS:
        assert set(machine.scaled(*machine.steps(Start.ADD_SCALED), ones)) == {pow(2, -16, ring.q)}
    if ring.layout is not Layout.COMPLETE:
        # X^(K - 1) times X^(r + 1) is zeta in row r.
        twists = machine.scaled(*machine.steps(Start.PREPARE), ones)
        zetas = multiply(ring, row(ring.rows - 1), row(1))
        assert [-twist * one % ring.q for twist, one in zip(twists, row(0), strict=True)] == zetas


def test_no_pass_reads_a_word_before_it_has_arrived(machine):
    commands = [machine.steps(start) for start in Start if start is not Start.ADD_SCALED]
    openings = [steps[0] for steps in commands]
    for steps in commands:
        for number, step in enumerate(steps):
            writes = machine.accesses(step)[1]
            arrival = {word: cycle + ROUND_TRIP for cycle, words in enumerate(writes) for word in words}
            following = [*steps[number + 1 : number + 2], *(openings if step["last"] or step["may_be_last"] else ())]
            slack = min(
                cycle - arrival[word]
                for each in following
                for cycle, words in enumerate(machine.accesses(each)[0], len(writes) + step["pause"])
                for word in words
            )
            assert slack >= 0
            assert slack == 0 or step["pause"] == 0, "the pause is longer than it need be"
            assert step["pause"] <= machine.code.longest_pause
            assert len(writes) >= machine.code.shortest_pass
