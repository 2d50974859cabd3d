from kemsoc.soc.flow.artix7.portable.netlist import Netlist
from kemsoc.soc.flow.depth import Paths

_OUTPUTS = ("O", "CO", "Q", "DOA", "o")


def cell(kind, **connections):
    directions = {port: "output" if port in _OUTPUTS else "input" for port in connections}
    return {"type": kind, "connections": connections, "port_directions": directions}


def module(cells, **ports):
    ports = {name: {"bits": bits, "direction": "input" if name == "i" else "output"} for name, bits in ports.items()}
    return {"cells": dict(enumerate(cells)), "ports": ports}


def paths(*cells, **ports):
    two_luts = module([cell("LUT1", I0=[1], O=[2]), cell("LUT1", I0=[2], O=[3])], i=[1], o=[3])
    return Paths(Netlist({"top": module(cells, i=[1], **ports), "two_luts": two_luts}), "top")


def test_a_path_goes_through_modules_carry_chains_and_memories_of_luts():
    found = paths(
        cell("two_luts", i=[1], o=[2]),
        cell("CARRY4", CI=["0"], CYINIT=["0"], S=["0", 2, "0", "0"], DI=["0"] * 4, O=[3, 4, 5, 6]),
        cell("RAM32M", ADDRA=[6], DIA=[1], DOA=[7]),
        cell("LUT2", I0=[7], I1=[1], O=[8]),
        below_the_carry=[3],
        late=[8],
    )
    assert (found.deepest(), found.unregistered_outputs()) == (4, ["late"])


def test_a_register_ends_a_path():
    found = paths(cell("two_luts", i=[1], o=[2]), cell("FDRE", D=[2], Q=[3]), cell("LUT1", I0=[3], O=[4]), o=[4])
    assert (found.deepest(), found.unregistered_outputs()) == (2, [])
