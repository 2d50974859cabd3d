"""`small.v` as the sources of a build, and what that build leaves."""

import random
from dataclasses import replace
from pathlib import Path

from kemsoc.sim.gates.bitstream import INPUTS, OUTPUTS
from kemsoc.soc.flow.artix7.flow import find_tools
from kemsoc.soc.flow.artix7.portable.build import ROUTED, write_bitstream
from kemsoc.soc.flow.artix7.portable.checks import check_circuit, decode_bitstream
from kemsoc.soc.flow.artix7.portable.database import Database
from kemsoc.soc.flow.artix7.portable.features import parse_fasm
from kemsoc.soc.flow.artix7.portable.netlist import Netlist
from kemsoc.soc.flow.artix7.portable.parts import PARTS
from kemsoc.soc.flow.artix7.portable.placement import placement
from kemsoc.soc.flow.boards import OPEN_FLOW, Design
from kemsoc.soc.flow.sources import ROM, Sources

DESIGN = replace(Design.default("arty", OPEN_FLOW), clock_hz=50_000_000)
VERILOG = Path(__file__).with_name("small.v")

_PINS = {"clk100" if port == "clock" else port: pin for pin, port in (INPUTS | OUTPUTS).items()}
_ROM = random.Random(0).choices(range(2**32), k=1024)
_ROM[512:768] = [0] * 256  # whole rows of a block RAM's contents, as in the firmware's tables
_WORDS = "".join(f"{word:08x}\n" for word in _ROM)
SOURCES = Sources({"kemsoc_soc.v": VERILOG.read_text(), ROM: _WORDS}, _PINS, "clk100", 10.0, {})


class Routed:
    """A folder in which the design was built."""

    def __init__(self, folder):
        self.folder = folder
        self.tools, _ = find_tools()
        self.database = Database(self.tools.database, PARTS[DESIGN.variant])
        self.netlist = Netlist.read(folder / "kemsoc_soc.json")
        self.places = placement(Netlist.read(folder / ROUTED), self.database)

    def features(self, *, repaired=True):
        """A new copy, for a test to change."""
        return parse_fasm((self.folder / ("kemsoc_soc.fasm" if repaired else "routed.fasm")).read_text())

    def place(self, part_of_name):
        return next(place for name, place in sorted(self.places.items()) if part_of_name in name)

    def check(self, frames, scratch):
        """Makes a .bit file of the frames, and checks that as a build does."""
        file = write_bitstream(frames, self.tools, self.database, scratch)
        circuit, _ = decode_bitstream(file.read_bytes(), self.database)
        check_circuit(circuit, self.netlist, self.places, (self.folder / "kemsoc_soc.xdc").read_text())
