"""The two checks of a bitstream: that it is the synthesised circuit, and how fast that circuit is."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from . import FlowError
from .bitfile import read_frames
from .circuit import Circuit
from .database import Database
from .decode import decode
from .equivalence import differences
from .features import disassemble
from .intended import Intended, intended
from .netlist import Netlist
from .placement import Place
from .routing import Routing

_SHOWN_DIFFERENCES = 10


class Decoded(NamedTuple):
    circuit: Circuit
    routing: Routing


def decode_bitstream(bitstream: bytes, database: Database) -> Decoded:
    """Uses nothing that yosys or nextpnr wrote."""
    features = disassemble(read_frames(bitstream, database), database)
    routing = Routing(database, features)
    return Decoded(decode(routing, features), routing)


def check_circuit(circuit: Circuit, netlist: Netlist, places: Mapping[str, Place], xdc: str) -> Intended:
    """Raises FlowError unless the circuit is the netlist, on the pins that the constraints give."""
    pins = {port: pin for pin, port in re.findall(r"set_property LOC (\w+) \[get_ports (\S+)\]", xdc)}
    wanted = intended(netlist, places, pins)
    if found := list(islice(differences(circuit, wanted), _SHOWN_DIFFERENCES)):
        raise FlowError("\n".join(["the bitstream is not the synthesised circuit:", *found]))
    return wanted
