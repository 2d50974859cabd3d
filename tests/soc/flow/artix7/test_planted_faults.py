"""Each fault goes into a real .bit file, and the build's own check must name it."""

import re

import pytest

from kemsoc.soc.flow.artix7.portable import FlowError
from kemsoc.soc.flow.artix7.portable.features import assemble

pytestmark = pytest.mark.long(target="test-flow")


@pytest.fixture
def features(routed):
    return routed.features()


@pytest.fixture
def complaint(routed, features, tmp_path):
    def check():
        with pytest.raises(FlowError) as caught:
            routed.check(assemble(features, routed.database), tmp_path)
        return str(caught.value)

    return check


def slice_prefix(place):
    return f"{place.site.type}_X{place.site.x}."


def test_without_a_fault_the_check_passes(routed, features, tmp_path):
    routed.check(assemble(features, routed.database), tmp_path)


def test_one_wrong_lut_bit(routed, features, complaint):
    lut = routed.place("repeats[3].lut")
    row = 63 if lut.bel[1] == "6" else 31  # a LUT's unused pins are high, so this row is always read
    features[lut.site.tile.name][f"{slice_prefix(lut)}{lut.bel[0]}LUT.INIT"] ^= 1 << row
    assert "repeats[3].lut" in complaint()


def test_two_swapped_nets(routed, features, complaint):
    """Two multiplexers of one switch box exchange their sources. Both nets are still routed, to each other's pin."""

    def swaps():
        for tile, own in features.items():
            pips = [name.split(".") for name in own if re.fullmatch(r"IMUX\w+\.[NESW]\w+END\w+", name)]
            known = routed.database.patterns(routed.database.tiles[tile].spans[0].table) if pips else ()
            for (first, a), (second, b) in ((x, y) for x in pips for y in pips if x[1] < y[1]):
                if (f"{first}.{b}", 0) in known and (f"{second}.{a}", 0) in known:
                    yield own, (f"{first}.{a}", f"{second}.{b}"), (f"{first}.{b}", f"{second}.{a}")

    own, old, new = next(swaps())
    own |= dict.fromkeys(old, 0) | dict.fromkeys(new, 1)
    assert "is not the synthesised circuit" in complaint()


def test_an_untied_dsp_pin(routed, features, complaint):
    site = routed.place("$mul").site
    own = features[site.tile.name]
    (tie,) = (name for name in own if name.startswith(f"DSP_{site.y}_INMODE2."))
    own[tie] = 0
    assert "nothing drives the pin INMODE2" in complaint()


def test_a_wrong_dsp_register(routed, features, complaint):
    site = routed.place("$mul").site
    own, name = features[site.tile.name], f"DSP48.DSP_{site.y}.ZCREG"
    own[name] = 1 - own.get(name, 0)
    assert "CREG" in complaint()


def test_a_wrong_rom_word(routed, features, complaint):
    features[routed.place("scrambler.rom").site.tile.name]["RAMB18_Y0.INIT_11"] ^= 0xFFFF << 32
    assert re.search(r"differs from scrambler\.rom\S* in INIT_11$", complaint())


def test_a_flip_flop_that_starts_at_the_wrong_level(routed, features, complaint):
    flip_flop = next(place for _, place in sorted(routed.places.items()) if place.bel.endswith("FF"))
    own, name = features[flip_flop.site.tile.name], f"{slice_prefix(flip_flop)}{flip_flop.bel}.ZINI"
    own[name] = 1 - own.get(name, 0)
    assert complaint().endswith(" in INIT")


def test_a_carry_that_takes_the_wrong_input(routed, features, complaint):
    own, name = next((own, name) for own in features.values() for name in own if name.endswith("PRECYINIT.CIN"))
    own |= {name: 0, name.replace("CIN", "C1"): 1}
    assert "the input D" in complaint()


def test_a_bit_that_belongs_to_nothing(routed, features, tmp_path):
    frames = assemble(features, routed.database)
    frames[0] |= 1 << 32 * 50 + 31  # in the word that a frame keeps for its clock row
    with pytest.raises(FlowError, match="1 bits belong to no known feature"):
        routed.check(frames, tmp_path)
