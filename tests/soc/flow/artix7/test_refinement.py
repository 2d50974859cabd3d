"""Moving cells, on a made-up chip. In `make test-flow`, nextpnr judges whether the result is legal on the real ones."""

import random
from itertools import pairwise, product

import pytest

from kemsoc.soc.flow.artix7.portable.estimate import Cell, Estimate, Kind, connect
from kemsoc.soc.flow.artix7.portable.floor import QUARTERS, Floor, Spot
from kemsoc.soc.flow.artix7.portable.padding import luts_per_tile
from kemsoc.soc.flow.artix7.portable.refinement import refine


class Chip:
    def __init__(self, size):
        places = product(range(size), range(size), range(2 * QUARTERS))
        self.spots = {place: Spot(Kind.LUT, *place) for place in places}
        self.cells, self.controls = [], {}

    def add(self, kind, place, controls=0):
        cell = Cell(f"cell {len(self.cells)}", kind, *place[:2])
        self.spots[place].cells.append(cell)
        self.cells.append(cell)
        if kind is Kind.FLIP_FLOP:
            self.controls[cell] = controls
        return cell

    def path(self, *places):
        """From one flip-flop to another, through LUTs."""
        kinds = [Kind.FLIP_FLOP, *[Kind.LUT] * (len(places) - 2), Kind.FLIP_FLOP]
        cells = [self.add(kind, (*place, 0)) for kind, place in zip(kinds, places, strict=True)]
        for source, sink in pairwise(cells):
            connect(source, sink, "D" if sink is cells[-1] else "A1", 1)
        return cells

    def floor(self):
        return Floor(list(self.spots.values()), self.controls)


def test_the_urgency_of_a_path_is_its_share_of_the_slowest():
    chip = Chip(40)
    slow, quick = chip.path((0, 0), (39, 39), (1, 0)), chip.path((5, 5), (6, 5), (7, 5))
    Estimate(chip.cells).update()
    assert [cell.inputs[0].urgency for cell in slow[1:]] == [1, 1]
    assert all(cell.inputs[0].urgency < 1e-6 for cell in quick[1:])


def test_a_ring_of_luts_starts_no_path():
    chip = Chip(40)
    chip.path((0, 0), (1, 0), (2, 0))
    without_ps = Estimate(chip.cells).update()
    ring = [chip.add(Kind.LUT, (39 * number, 39, 0)) for number in range(2)]
    connect(*ring, "A1", 1)
    connect(*reversed(ring), "A1", 1)
    assert Estimate(chip.cells).update() == without_ps


def test_a_zigzag_draws_together():
    chip = Chip(40)
    cells = chip.path((0, 0), (39, 39), (2, 30), (35, 1), (1, 1))
    before_ps, after_ps = refine(chip.cells, chip.floor())
    assert after_ps < before_ps / 2
    assert Estimate(cells).update() == after_ps


def crowded_chip(rng):
    """Half of its quarters are taken. Returns it and its carry chains."""
    chip, chains = Chip(8), []
    for x in range(0, 8, 3):
        chains.append([chip.add(Kind.CARRY, (x, y, 0)) for y in (6, 5, 4)])
        for lower, upper in pairwise(chains[-1]):
            connect(lower, upper, "CIN", 1)
        for carry in chains[-1]:
            connect(chip.add(Kind.LUT, (x, carry.y, 1)), carry, "S1", 1)
    for x, y, first in product(range(8), range(8), (0, QUARTERS)):
        controls = rng.randrange(3)
        for place in ((x, y, first + quarter) for quarter in rng.sample(range(QUARTERS), 2)):
            if not chip.spots[place].cells:
                connect(chip.add(Kind.LUT, place), chip.add(Kind.FLIP_FLOP, place, controls), "D", 1)
    for lut in (cell for cell in chip.cells if cell.kind is Kind.LUT):
        for source in rng.sample(list(chip.controls), 2):
            connect(source, lut, "A1", 2)
    for chain in chains:
        connect(chain[-1], rng.choice(list(chip.controls)), "CE", 1)
    return chip, chains


@pytest.mark.parametrize("seed", range(3))
def test_every_rule_of_a_slice_still_holds(seed):
    chip, chains = crowded_chip(random.Random(seed))
    floor = chip.floor()
    before_ps, after_ps = refine(chip.cells, floor)
    assert after_ps < before_ps

    def slice_of(cell):
        return cell.x, cell.y, floor.spot_of[cell].number // QUARTERS

    assert sorted(cell.name for spot in chip.spots.values() for cell in spot.cells) == sorted(
        cell.name for cell in chip.cells
    )
    for spot in chip.spots.values():
        assert all((cell.x, cell.y) == (spot.x, spot.y) for cell in spot.cells)
        assert len({cell.kind for cell in spot.cells}) == len(spot.cells)
    used = {(slice_of(cell), controls) for cell, controls in chip.controls.items()}
    assert len(used) == len(dict(used))
    for chain in chains:
        x, y, _ = slice_of(chain[0])
        assert [slice_of(carry) for carry in chain] == [(x, y - height, 0) for height in range(3)]
        assert all(slice_of(carry.inputs[-1].source) == slice_of(carry) for carry in chain)


@pytest.mark.parametrize(("used", "padding"), [(500, 0), (12_000, 2), (19_000, 1), (24_000, 0), (40_000, 0)])
def test_padding_takes_only_what_a_large_design_can_spare(used, padding):
    assert luts_per_tile(used, tiles=4075) == padding
