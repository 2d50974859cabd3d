"""How long to pause after a pass, so that the next reads no word before its new value has arrived. No gateware.

An order lists, for each cycle of a pass at full speed, the words that it reads and writes back. A stall only adds time.
"""

from collections.abc import Iterable

from kemsoc.spec.schemes import Layout, Ring

from ..features import BUTTERFLIES
from .transforms import Pass, scrambled_bits

Order = list[tuple[int, ...]]

ROW_WORDS = 128 // BUTTERFLIES
ROUND_TRIP = 12  # cycles from an operation to the first that can read its result


def layer_order(ring: Ring, layer: Pass) -> Order:
    stride = 2**layer.position
    return [(word, word + stride) for word in range(ring.n // BUTTERFLIES) if not word & stride]


def other_orders(ring: Ring) -> list[Order]:
    """Of the commands that are not transforms."""
    words, bits = range(ring.n // BUTTERFLIES), scrambled_bits(ring)
    orders: list[Order] = [[(word,) for word in words]]
    if bits:
        orders.append([(word >> bits << bits | int(f"{word % 2**bits:0{bits}b}"[::-1], 2),) for word in words])
    if ring.layout is Layout.ROWS:
        orders.append([(ROW_WORDS * row + word % ROW_WORDS,) for word in words for row in range(ring.rows)])
    return orders


def pause(befores: Iterable[Order], afters: list[Order]) -> int:
    """The idle cycles that are enough between any of `befores` and any of `afters`."""
    needed = 0
    for before in befores:
        written = {word: cycle - len(before) for cycle, words in enumerate(before) for word in words}
        for after in afters:
            distance = min(cycle - written[word] for cycle, words in enumerate(after) for word in words)
            needed = max(needed, ROUND_TRIP - distance)
    return needed
