"""Reads the JSON netlists that yosys and nextpnr write."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Bit = int | str  # the number of a net, or a constant


@dataclass(frozen=True)
class Cell:
    """A primitive of the FPGA."""

    name: str
    type: str
    modules: tuple[str, ...]  # those that it lies in, from the top down
    parameters: Mapping[str, str]
    attributes: Mapping[str, str]
    connections: Mapping[str, list[Bit]]

    def number(self, parameter: str, default: int = 0) -> int:
        """Undefined bits count as zeros."""
        return int(self.parameters[parameter].replace("x", "0"), 2) if parameter in self.parameters else default

    def is_wired(self, port: str) -> bool:
        return any(isinstance(bit, int) for bit in self.connections.get(port, ()))


@dataclass(frozen=True)
class Netlist:
    modules: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Netlist":
        modules = json.loads(path.read_text(encoding="utf-8"))["modules"]
        return cls({name: module for name, module in modules.items() if "blackbox" not in module["attributes"]})

    @property
    def top(self) -> str:
        return next(name for name, module in self.modules.items() if "top" in module["attributes"])

    def cells(self, modules: tuple[str, ...] = ()) -> Iterator[Cell]:
        modules = modules or (self.top,)
        for name, cell in self.modules[modules[-1]]["cells"].items():
            if cell["type"] in self.modules:
                yield from self.cells((*modules, cell["type"]))
            else:
                yield Cell(name, cell["type"], modules, cell["parameters"], cell["attributes"], cell["connections"])

    def ports(self) -> dict[Bit, str]:
        """The top module's, by their nets."""
        return dict(_named_bits(self.modules[self.top]["ports"]))

    def net_names(self) -> Iterator[tuple[Bit, str]]:
        """Those that come from the Verilog. A net may have several."""
        nets = self.modules[self.top]["netnames"]
        return _named_bits({name: net for name, net in nets.items() if "$" not in name})


def _named_bits(signals: Mapping[str, Any]) -> Iterator[tuple[Bit, str]]:
    for name, signal in signals.items():
        for index, bit in enumerate(signal["bits"]):
            yield bit, f"{name}[{index}]" if len(signal["bits"]) > 1 else name
