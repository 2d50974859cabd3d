"""A Wishbone crossbar with only the paths that the SoC uses."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone

from kemsoc.soc.system.memory import SharedMemory

Origins = Mapping[str, int]


class SparseCrossbar(LiteXModule):
    """Joins each master to the slaves that `routes` lists for it. Masters wait for each other only at the same slave.

    A master's decoder looks at just enough address bits to tell its own slaves apart. That keeps it one LUT deep, and
    some slave answers every address, so that no access can hang the bus. An access has no wait state but its slave's,
    and one more cycle when the slave last served another master.
    """

    def __init__(
        self,
        masters: Mapping[str, wishbone.Interface],
        slaves: Mapping[str, wishbone.Interface | SharedMemory],
        origins: Origins,
        routes: Mapping[str, Sequence[str]],
    ) -> None:
        paths: dict[str, list[wishbone.Interface]] = {slave: [] for slave in slaves}
        for master, bus in masters.items():
            words = {slave: origins[slave] // 4 for slave in routes[master]}
            for slave, path in self._branches(bus, words).items():
                paths[slave].append(path)
        for name, slave in slaves.items():
            if isinstance(slave, SharedMemory):
                self.submodules += slave.port_for(paths[name])
            else:
                self.submodules += wishbone.Arbiter(paths[name], slave)

    def _branches(self, master: wishbone.Interface, origins: Origins) -> dict[str, wishbone.Interface]:
        """The master's path to each of its slaves."""
        if len(origins) == 1:
            # A decoder would have a constant selector. LiteX writes that as an `always @(*)` that reads nothing,
            # and a simulator that follows the standard never runs such a block.
            return dict.fromkeys(origins, master)
        branches = {slave: wishbone.Interface() for slave in origins}
        targets = [(_selector(bits), branches[slave]) for slave, bits in address_bits(origins).items()]
        self.submodules += wishbone.Decoder(master, targets, register=True)
        return branches


def address_bits(origins: Origins) -> dict[str, dict[int, int]]:
    """For each slave, the address bits that select it and their values: a tree that splits at the highest bit."""
    if len(origins) == 1:
        return {name: {} for name in origins}
    bit = (min(origins.values()) ^ max(origins.values())).bit_length() - 1
    return {
        name: {bit: value, **rest}
        for value in (0, 1)
        for name, rest in address_bits({n: o for n, o in origins.items() if (o >> bit) & 1 == value}).items()
    }


def _selector(bits: Mapping[int, int]) -> Callable[[Any], Any]:
    return lambda address: reduce(and_, (address[bit] == value for bit, value in bits.items()))
