"""The choice of tiles. `make test-flow` runs the script in the real nextpnr."""

import random

import pytest

from kemsoc.soc.flow.artix7.portable.move_blocks import Block, settle


def half(name, row, weight=1):
    return Block(name, False, (0, row), weight)


def test_a_whole_block_from_afar_makes_halves_close_up():
    cache, first, second = Block("cache", True, (0, 0), 1), half("first", 4), half("second", 5)
    tiles = {(0, 0): [first], (0, 5): [second], (0, 10): [], (60, 50): [cache]}
    settle(tiles)
    assert tiles[0, 0] == [cache] and sorted(tiles[0, 5]) == [first, second]


def test_the_heavier_blocks_get_a_tile_that_all_want():
    light, heavy = [half("a", 0), half("b", 0)], [half("c", 0, weight=8), half("d", 0, weight=8)]
    tiles = {(0, 0): light, (0, 5): heavy}
    settle(tiles)
    assert (sorted(tiles[0, 0]), sorted(tiles[0, 5])) == (heavy, light)


@pytest.mark.parametrize("seed", range(5))
def test_no_block_is_lost_and_no_tile_overfilled(seed):
    rng, tiles = random.Random(seed), {}
    for row in range(0, 100, 5):
        sizes = rng.choice(([], [False], [False, False], [True]))
        tiles[0, row] = [Block(f"{row} {i}", whole, (0, rng.gauss(50, 9)), 1) for i, whole in enumerate(sizes)]
    given = sorted(block for blocks in tiles.values() for block in blocks)
    settle(tiles)
    assert sorted(block for blocks in tiles.values() for block in blocks) == given
    assert all(sum(1 + block.is_whole for block in blocks) <= 2 for blocks in tiles.values())
