"""A block RAM (UG473) as a bitstream has it, and as a netlist does. A RAMB36 counts as the two RAMB18s that it is.

The write enables are the site's pins, of which two serve each byte.
"""

from collections.abc import Callable

from .circuit import Block, Wire
from .decoding import SiteDecoder
from .netlist import Bit, Cell

DATA_ROWS, PARITY_ROWS, ROW_BITS = 64, 8, 256
DATA_INPUTS = {"DIADI": 16, "DIBDI": 16, "DIPADIP": 2, "DIPBDIP": 2}
DATA_OUTPUTS = {"DOADO": 16, "DOBDO": 16, "DOPADOP": 2, "DOPBDOP": 2}
ADDRESSES = {"ADDRARDADDR": 14, "ADDRBWRADDR": 14}
WRITE_ENABLES = {"WEA": 4, "WEBWE": 8}
CONTROLS = ("CLKARDCLK", "CLKBWRCLK", "ENARDEN", "ENBWREN", "RSTRAMARSTRAM", "RSTRAMB")
CONTENTS = (*(f"INIT_{row:02X}" for row in range(DATA_ROWS)), *(f"INITP_{row:02X}" for row in range(PARITY_ROWS)))

_WIDTHS = ("READ_WIDTH_A", "READ_WIDTH_B", "WRITE_WIDTH_A", "WRITE_WIDTH_B")
_LATCHES = ("INIT_A", "INIT_B", "SRVAL_A", "SRVAL_B")
_LATCH_BITS = 18
_UNSUPPORTED = ("DOA_REG", "DOB_REG", "FIFO_MODE")
_PLAIN_TILE = ("RAMB36.RAM_EXTENSION_A_NONE_OR_UPPER", "RAMB36.RAM_EXTENSION_B_NONE_OR_UPPER")
_CASCADE_ENABLES = {"ADDRARDADDR": "CASCOUT_ARD_ACTIVE", "ADDRBWRADDR": "CASCOUT_BWR_ACTIVE"}


class BlockRam(SiteDecoder):
    def prefix(self) -> str:
        # The lower half can also be a FIFO, and its pins have a FIFO's names. Their wires have the usual ones.
        self._pins = {facts["wire"].split("_", 2)[2]: pin for pin, facts in self.site.pins.items()}
        return f"RAMB18_Y{self.site.y}."

    def output(self, pin: str) -> Wire:
        usual = self.site.pins[pin]["wire"].split("_", 2)[2]
        return Wire(f"{self.decoder.want(self.site.name, self._build)}.{usual}")

    def _build(self) -> Block:
        self.require(self.value("IN_USE"), "it is switched off")
        modes = [name for name in self.features if name.startswith("RAMB36.") and name not in _PLAIN_TILE]
        modes += [name for name in _UNSUPPORTED if self.value(name)]
        self.require(not modes, f"it has a mode that this flow does not use: {', '.join(modes)}")

        parameters: dict[str, int | str] = {name: self._width(name) for name in _WIDTHS}
        if self.value("SDP_READ_WIDTH_36"):
            # As Vivado writes them: port A's own width is 18 only in the upper half, or in a RAMB36.
            self.require(parameters["READ_WIDTH_B"] == 18, "port B does not read its half of the word")
            parameters |= {"READ_WIDTH_A": 36, "READ_WIDTH_B": 1}
        if self.value("SDP_WRITE_WIDTH_36"):
            self.require(parameters["WRITE_WIDTH_A"] == parameters["WRITE_WIDTH_B"] == 18, "it writes half a word")
            parameters |= {"WRITE_WIDTH_A": 1, "WRITE_WIDTH_B": 36}
        for name in ("WRITE_MODE_A", "WRITE_MODE_B"):
            modes = [mode for mode in ("READ_FIRST", "NO_CHANGE") if self.value(f"{name}_{mode}")]
            parameters[name] = "+".join(modes) or "WRITE_FIRST"
        parameters |= {name: ~self.value(f"Z{name}") % 2**_LATCH_BITS for name in _LATCHES}
        parameters |= {name: self.value(name) for name in CONTENTS}

        inputs = {pin: self.input(self._pins[pin], inverted=not self.value(f"ZINV_{pin}")) for pin in CONTROLS}
        for bus, width in (ADDRESSES | DATA_INPUTS | WRITE_ENABLES).items():
            inputs |= {f"{bus}{bit}": self.input(self._pins[f"{bus}{bit}"]) for bit in range(width)}
        for bus in ADDRESSES:
            for bit in range(ADDRESSES[bus]):
                self._check_cascade(bus, inputs[f"{bus}{bit}"])
        return Block("RAMB18E1", parameters, inputs, self.site)

    def _width(self, name: str) -> int:
        widths = [width for width in (1, 2, 4, 9, 18) if self.value(f"{name}_{width}")]
        self.require(widths, f"{name} has no valid value")
        return widths[0]

    def _check_cascade(self, bus: str, wire: Wire) -> None:
        """An address may come from the block RAM above or below, whose output must then be switched on."""
        node = wire.route[0] if wire.route else None
        while node:
            for tile, name in node.wires:
                if name.startswith("BRAM_CASCOUT_"):
                    self.require(_CASCADE_ENABLES[bus] in self.decoder.features[tile.name], f"{bus} is not passed on")
            node = node.parent


def halves(cell: Cell, wire: Callable[[Bit], Wire | None]) -> list[tuple[Block, dict[Bit, str]]]:
    """A netlist's block RAM as one or two RAMB18s, each with the pins of its outputs.

    The halves of a RAMB36 share all but its lowest address bit, and take turns at every bit of data and contents.
    """
    count = 2 if cell.type == "RAMB36E1" else 1
    return [_half(cell, wire, half, count) for half in range(count)]


def _half(cell: Cell, wire: Callable[[Bit], Wire | None], half: int, count: int) -> tuple[Block, dict[Bit, str]]:
    def share(value: int, bits: int) -> int:
        return int(f"{value:0{bits * count}b}"[::-1][: bits * count][half::count][::-1], 2)

    parameters: dict[str, int | str] = {name: max(cell.number(name) // count, 1) for name in _WIDTHS}
    parameters |= {name: cell.parameters.get(name, "WRITE_FIRST") for name in ("WRITE_MODE_A", "WRITE_MODE_B")}
    parameters |= {name: share(cell.number(name), _LATCH_BITS) for name in _LATCHES}
    for name in CONTENTS:
        kind, row = name.split("_")
        rows = (cell.number(f"{kind}_{int(row, 16) * count + each:02X}") for each in range(count))
        parameters[name] = share(sum(value << ROW_BITS * place for place, value in enumerate(rows)), ROW_BITS)

    ports = cell.connections
    buses = {bus: ports.get(bus, [])[half::count] for bus in DATA_INPUTS}
    buses |= {bus: ports.get(bus, [])[count - 1 :][:width] for bus, width in ADDRESSES.items()}
    for bus, port in (("WEA", "A"), ("WEBWE", "B")):
        enables = ports.get(bus, [])[: max(cell.number(f"WRITE_WIDTH_{port}") // 9, 1)]
        pins = [enable for enable in enables for _ in range(2 // count)]
        buses[bus] = pins if len(pins) > WRITE_ENABLES["WEA"] else (pins * 4)[:4]
    bits = {f"{bus}{place}": bit for bus, each in buses.items() for place, bit in enumerate(each)}
    bits |= {pin: ports[pin][0] for pin in CONTROLS if pin in ports}
    inputs = {pin: found for pin, bit in bits.items() if (found := wire(bit))}
    outputs = {bit: f"{bus}{n}" for bus in DATA_OUTPUTS for n, bit in enumerate(ports.get(bus, [])[half::count])}
    return Block("RAMB18E1", parameters, inputs), outputs
