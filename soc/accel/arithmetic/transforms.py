"""Works out each ring's passes over the accumulator, and their twiddle factors. No gateware.

Every butterfly is (a + w·b, a − w·b), in the inverse transform too. An inverse layer would multiply after it
subtracts; here that factor stays owed, and the next layer's twiddles make up for what its two inputs owe. What is
still owed at the end is one factor an entry, UNTWIST, which the pass that adds noise pays for free.

A layer reads two words a cycle, whose addresses differ in one bit, and pairs their entries lane by lane. To pair
entries within a word, it first exchanges that address bit with a bit of the lane number.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from kemsoc.spec.isa import Factor
from kemsoc.spec.schemes import Layout, Ring

from ..features import BUTTERFLIES

Word = tuple[int, ...]
LANE_BITS = (BUTTERFLIES - 1).bit_length()


@dataclass(frozen=True)
class Layer:
    """Pairs entry i with entry i + 2^bit, and multiplies the second by `twiddles[i]`."""

    bit: int
    twiddles: Sequence[int]
    half: bool = False  # only the first of each pair is written


@dataclass(frozen=True)
class Pass:
    """A layer as the sequencer runs it, or a table of factors. `twiddles` has a word for each cycle."""

    twiddles: tuple[Word, ...]
    position: int = 0  # the address bit in which the two words differ
    before: int | None = None  # the lane bit that changes places with it before the butterflies
    after: int | None = None  # and after them
    half: bool = False


def _column_roots(ring: Ring) -> list[int]:
    """Node m of the splitting tree, for m from 2 to 255; column i has the root of node 128 + i."""
    minus_one = 192 if ring.trinomial else 128
    exponents = [0, 0, 64, 2 * minus_one - 64]
    for node in range(2, 128):
        exponents += [exponents[node] // 2, exponents[node] // 2 + minus_one]
    return [pow(ring.root, exponent, ring.q) for exponent in exponents]


def _column(ring: Ring, index: int) -> int:
    return index >> 1 if ring.layout is Layout.INTERLEAVED else index % 128


def _forward_layers(ring: Ring) -> list[Layer]:
    n, q = ring.n, ring.q
    if ring.layout is Layout.COMPLETE:
        return [
            Layer(bit, [pow(ring.root, (2 * (i % 2**bit) + 1) * (n >> bit + 1), q) for i in range(n)])
            for bit in range(n.bit_length() - 1)
        ]
    roots, half = _column_roots(ring), pow(2, -1, q)
    low = int(ring.layout is Layout.INTERLEAVED)
    # The two roots of a trinomial are not each other's negative: add their mean first.
    layers = [Layer(6 + low, [(roots[2] + roots[3]) * half % q] * n, half=True)] if ring.trinomial else []
    for bit in reversed(range(7)):
        nodes = [(128 + _column(ring, i)) >> bit + 1 for i in range(n)]
        layers.append(Layer(bit + low, [(roots[2 * node] - roots[2 * node + 1]) * half % q for node in nodes]))
    return layers


def _inverse_layers(ring: Ring) -> tuple[list[Layer], list[int]]:
    """The layers, and the factor that each entry then owes."""
    q = ring.q
    owed, layers = [1] * ring.n, []
    for layer in reversed(_forward_layers(ring)):
        twiddles = [0] * ring.n
        for first in (i for i in range(ring.n) if not i >> layer.bit & 1):
            second, w = first + 2**layer.bit, layer.twiddles[first]
            twiddles[first] = owed[second] * pow(owed[first], -1, q) * (-w if layer.half else 1) % q
            if not layer.half:
                owed[first], owed[second] = (owed[first] * pow(divisor, -1, q) % q for divisor in (2, 2 * w))
        layers.append(Layer(layer.bit, twiddles, layer.half))
    return layers, owed


def _swap_bits(index: int, a: int, b: int) -> int:
    return index ^ ((index >> a ^ index >> b) & 1) * (2**a + 2**b)


def _schedule(ring: Ring, layers: list[Layer], *, reverse: bool) -> list[Pass]:
    """With `reverse`, the first layers exchange the top address bits with the lane bits for good.

    That is the part of a bit reversal that moves entries between words; the rest only changes the order of the words.
    """
    top = ring.n.bit_length() - 2
    held, passes = list(range(ring.n)), []  # which entry each place in memory holds

    def exchanged(bit: int, lane_bit: int | None) -> list[int]:
        return held if lane_bit is None else [held[_swap_bits(place, bit, lane_bit)] for place in range(ring.n)]

    for layer in layers:
        bit, before, after = held.index(2**layer.bit).bit_length() - 1, None, None
        if bit < LANE_BITS:
            bit, before, after = LANE_BITS, bit, bit
        elif reverse and top - layer.bit < LANE_BITS:
            after = top - layer.bit
        held = exchanged(bit, before)
        firsts = [layer.twiddles[entry] for place, entry in enumerate(held) if not place >> bit & 1]
        held = exchanged(bit, after)
        passes.append(Pass(_words(firsts), bit - LANE_BITS, before, after, layer.half))
    return passes


def _words(entries: Sequence[int]) -> tuple[Word, ...]:
    return tuple(tuple(entries[first : first + BUTTERFLIES]) for first in range(0, len(entries), BUTTERFLIES))


def scrambled_bits(ring: Ring) -> int:
    """After the inverse transform, word w is at the address that has these many low bits of w reversed."""
    return ring.n.bit_length() - 1 - 2 * LANE_BITS if ring.layout is Layout.COMPLETE else 0


def forward(ring: Ring) -> list[Pass]:
    return _schedule(ring, _forward_layers(ring), reverse=False)


def inverse(ring: Ring) -> list[Pass]:
    return _schedule(ring, _inverse_layers(ring)[0], reverse=ring.layout is Layout.COMPLETE)


def factors(ring: Ring, factor: Factor) -> Pass:
    """In the order in which a command meets the entries."""
    if factor is not Factor.UNTWIST:
        power = {Factor.ONE: 0, Factor.MU: -16, Factor.MU_INVERSE: 16}[factor]
        return Pass(_words([pow(2, power, ring.q)] * ring.n))
    owed = _inverse_layers(ring)[1]
    if ring.layout is Layout.COMPLETE:
        owed = [owed[int(f"{i:0{ring.n.bit_length() - 1}b}"[::-1], 2)] for i in range(ring.n)]
    return Pass(_words(owed))


def wrap_factors(ring: Ring) -> Pass:
    """Minus what an operand's entry is multiplied by where a product wraps round X^K = zeta."""
    if ring.layout is Layout.COMPLETE:
        return factors(ring, Factor.ONE)
    roots = _column_roots(ring)[128:]
    never_wraps = [ring.layout is Layout.INTERLEAVED and i % 2 == 0 for i in range(ring.n)]
    return Pass(_words([ring.q - (1 if never_wraps[i] else roots[_column(ring, i)]) for i in range(ring.n)]))
