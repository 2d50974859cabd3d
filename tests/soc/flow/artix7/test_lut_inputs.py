import copy
import random
from itertools import product

import pytest

from kemsoc.soc.flow.artix7.portable.lut_inputs import make_inputs_distinct
from tests.soc.flow.mock_netlist import cell, document


def lut(nets, table):
    return cell(f"LUT{len(nets)}", {f"I{place}": [net] for place, net in enumerate(nets)} | {"O": [99]}, INIT=table)


def inputs_of(lut):
    return [net for port, (net,) in sorted(lut["connections"].items()) if port != "O"]


def truth(lut, nets):
    """The output for each choice of levels on `nets`."""
    levels = (dict(zip(nets, each, strict=True)) for each in product((0, 1), repeat=len(nets)))
    rows = (sum(each[net] << place for place, net in enumerate(inputs_of(lut))) for each in levels)
    return [int(lut["parameters"]["INIT"], 2) >> row & 1 for row in rows]


@pytest.mark.parametrize("size", range(2, 7))
def test_each_lut_keeps_its_function_and_has_each_net_once(size):
    rng, nets = random.Random(size), range(2, 2 + size)
    given = [lut(rng.choices(nets, k=size), rng.getrandbits(2**size)) for _ in range(50)]
    netlist = copy.deepcopy(document({"top": given}))
    make_inputs_distinct(netlist)
    merged = netlist["modules"]["top"]["cells"].values()
    for before, after in zip(given, merged, strict=True):
        assert sorted(inputs_of(after)) == sorted(set(inputs_of(before)))
        assert after["type"] == f"LUT{len(inputs_of(after))}"
        assert truth(after, nets) == truth(before, nets)
