"""Reads the JSON netlist that yosys writes."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kemsoc.soc.flow.boards import TOP

Bit = int | str  # the number of a net, or a constant


@dataclass(frozen=True)
class Cell:
    """A primitive of the FPGA."""

    name: str
    type: str
    modules: tuple[str, ...]  # those that it lies in, from the top down
    parameters: Mapping[str, str]
    connections: Mapping[str, list[Bit]]

    def number(self, parameter: str) -> int:
        return int(self.parameters.get(parameter, "0"), 2)

    def is_wired(self, port: str) -> bool:
        return any(isinstance(bit, int) for bit in self.connections.get(port, ()))


@dataclass(frozen=True)
class Netlist:
    modules: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Netlist":
        modules = json.loads(path.read_text(encoding="utf-8"))["modules"]
        return cls({name: module for name, module in modules.items() if "blackbox" not in module["attributes"]})

    def cells(self, modules: tuple[str, ...] = (TOP,)) -> Iterator[Cell]:
        for name, cell in self.modules[modules[-1]]["cells"].items():
            if cell["type"] in self.modules:
                yield from self.cells((*modules, cell["type"]))
            else:
                yield Cell(name, cell["type"], modules, cell["parameters"], cell["connections"])
