"""The counting and the checking of cells, on netlists written for the purpose."""

import json

import pytest

from kemsoc import ToolError
from kemsoc.soc.flow.area import REST, Area, Report
from kemsoc.soc.flow.netlist import Netlist
from kemsoc.soc.flow.timing import longest_path_ns
from kemsoc.soc.flow.traps import traps
from tests.soc.flow.mock_netlist import cell, document


@pytest.fixture
def netlist(tmp_path):
    def read(modules):
        (tmp_path / "netlist.json").write_text(json.dumps(document(modules)))
        return Netlist.read(tmp_path / "netlist.json")

    return read


def test_cells_count_towards_their_innermost_unit(netlist):
    modules = {
        "kemsoc_soc": ["LUT6", "INV", "CARRY4", "FDPE", "RAMB18E1", "kemsoc_accelerator"],
        "kemsoc_accelerator": ["RAM32M", "SRL16E", "RAMB36E1", "kemsoc_accelerator.hash"],
        "kemsoc_accelerator.hash": ["DSP48E1", "FDRE", "theta", "theta"],
        "theta": ["LUT3", "MUXF7"],
    }
    report = Report.of(netlist(modules))
    assert report.soc == Area(lut=8, ff=2, dsp=1, bram36=1.5)
    assert report.accel == Area(lut=7, ff=1, dsp=1, bram36=1)
    assert report.units["hash engine"] == Area(lut=2, ff=1, dsp=1, bram36=0)
    assert report.units[REST] == Area(lut=1, ff=1, dsp=0, bram36=0.5)


def test_an_unknown_cell_is_not_counted_as_free(netlist):
    with pytest.raises(ToolError, match="LDCE"):
        Report.of(netlist({"kemsoc_soc": ["LDCE"]}))


@pytest.mark.parametrize(
    ("suspect", "fault"),
    [
        ("SRLC32E", "not an allowed cell"),
        ("RAM64M", "not an allowed cell"),
        (cell("DSP48E1", connections={"PCIN": [7, 8]}), "cascade"),
        (cell("RAMB36E1", connections={"CASCADEINA": [7]}), "cascade"),
        (cell("RAMB36E1", WRITE_WIDTH_B=9), "width 9"),
        (cell("RAMB18E1", DOB_REG=1), "output register"),
    ],
)
def test_each_trap_is_found(netlist, suspect, fault):
    harmless = [cell("DSP48E1", connections={"PCIN": ["0"]}), cell("RAMB18E1", READ_WIDTH_A=9, DOA_REG=0), "LUT4"]
    (found,) = traps(netlist({"kemsoc_soc": [*harmless, "inner"], "inner": [suspect]}))
    assert fault in found


def test_the_longest_path_is_read_or_missed_loudly():
    assert longest_path_ns("Latest arrival time in 'kemsoc_soc' is 3961:\n    3961 x (FDRE.D)") == 3.961
    with pytest.raises(ToolError):
        longest_path_ns("No timing paths found.")
