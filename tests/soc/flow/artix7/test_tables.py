"""What the flow knows by heart, against other people's figures."""

import re

import pytest

from kemsoc.sim.gates.bitstream import INPUTS, OUTPUTS
from kemsoc.soc.flow import xdc
from kemsoc.soc.flow.artix7.portable import pll
from kemsoc.soc.flow.boards import OPEN_FLOW, Design
from kemsoc.soc.flow.sources import sources


@pytest.mark.parametrize(("multiplier", "lock", "loop_filter"), [(8, 0xB5BE8FA401, 0x3B4), (16, 0xFFE71FA401, 0x3D4)])
def test_the_plls_tables_are_those_of_vivados_bitstreams(multiplier, lock, loop_filter):
    assert pll.tables(multiplier) == {"LKTABLE": lock, "TABLE": loop_filter}


def test_the_simulated_board_has_the_pins_of_litexs_arty():
    constraints = xdc.pins_and_clock(sources(Design("arty", "a7-35", OPEN_FLOW, 75_000_000, schemes=("ml-kem-512",))))
    assert dict(re.findall(r"LOC (\w+) \[get_ports (\w+)", constraints)) == INPUTS | OUTPUTS | {"E3": "clk100"}
