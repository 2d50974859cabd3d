"""A DSP48E1 (UG479) as a bitstream has it, and as a netlist does."""

from collections.abc import Callable

from .circuit import ZERO, Block, Wire
from .decoding import SiteDecoder
from .netlist import Bit, Cell

INVERTIBLE_BUSES = {"OPMODE": 7, "ALUMODE": 4, "INMODE": 5}
_BUSES = {"A": 30, "B": 18, "C": 48, "CARRYINSEL": 3}
# Each register has these pins, which matter only if it is there.
_REGISTERS = {
    "AREG": ("CEA1", "CEA2", "RSTA"),
    "BREG": ("CEB1", "CEB2", "RSTB"),
    "CREG": ("CEC", "RSTC"),
    "MREG": ("CEM", "RSTM"),
    "PREG": ("CEP", "RSTP"),
    "ADREG": ("CEAD", "RSTD"),
    "DREG": ("CED", "RSTD"),
    "ALUMODEREG": ("CEALUMODE", "RSTALUMODE"),
    "CARRYINREG": ("CECARRYIN", "RSTALLCARRYIN"),
    "CARRYINSELREG": ("CECTRL", "RSTCTRL"),
    "INMODEREG": ("CEINMODE", "RSTINMODE"),
    "OPMODEREG": ("CECTRL", "RSTCTRL"),
}
# The decoder knows a block with these settings alone. No bit holds USE_MULT or USE_PATTERN_DETECT.
_SETTINGS = {
    "A_INPUT": "DIRECT",
    "B_INPUT": "DIRECT",
    "USE_SIMD": "ONE48",
    "USE_MULT": "MULTIPLY",
    "USE_PATTERN_DETECT": "NO_PATDET",
    "AUTORESET_PATDET": "NO_RESET",
}
_OTHER_SETTINGS = ("A_INPUT", "B_INPUT", "USE_SIMD_FOUR12", "USE_SIMD_FOUR12_TWO24", "AUTORESET_PATDET_RESET")
_D_BITS = 25


class Dsp(SiteDecoder):
    def prefix(self) -> str:
        return f"DSP48.DSP_{self.site.y}."

    def output(self, pin: str) -> Wire:
        return Wire(f"{self.decoder.want(self.site.name, self._build)}.{pin}")

    def _build(self) -> Block:
        self.require(not any(map(self.value, _OTHER_SETTINGS)), "it has a mode that this flow does not use")
        registers = {name: 1 - self.value(f"Z{name}") for name in _REGISTERS}
        for port in "AB":
            registers |= self._operand_registers(port)
        pre_adder = self.value("USE_DPORT")

        pins = [f"{bus}{bit}" for bus, width in (_BUSES | {"D": _D_BITS * pre_adder}).items() for bit in range(width)]
        pins += [pin for name, own in _REGISTERS.items() if registers[name] for pin in own]
        inputs = {pin: self.input(pin) for pin in pins}
        inputs |= {pin: self.input(pin, inverted=not self.value(f"ZIS_{pin}_INVERTED")) for pin in ("CLK", "CARRYIN")}
        for bus, width in INVERTIBLE_BUSES.items():
            straight = self.value(f"ZIS_{bus}_INVERTED")
            inputs |= {f"{bus}{n}": self.input(f"{bus}{n}", inverted=not straight >> n & 1) for n in range(width)}
        parameters: dict[str, int | str] = {**registers, **_SETTINGS, "USE_DPORT": "TRUE" if pre_adder else "FALSE"}
        return Block("DSP48E1", parameters, inputs, self.site)

    def _operand_registers(self, port: str) -> dict[str, int]:
        """The pattern of none includes that of one."""
        counts = [count for count in (0, 2, 1) if self.value(f"{port}REG_{count}")]
        self.require(counts, f"{port}REG has no value that Vivado writes")
        tapped_early = not self.value(f"Z{port}REG_2_{port}CASCREG_1")
        self.require(counts[0] == 2 or not tapped_early, f"{port}CASCREG has no value that Vivado writes")
        return {f"{port}REG": counts[0], f"{port}CASCREG": counts[0] - tapped_early}


def block(cell: Cell, wire: Callable[[Bit], Wire | None]) -> tuple[Block, dict[Bit, str]]:
    """A netlist's DSP48E1, with the pins of its outputs."""
    registers = {name: cell.number(name, default=1) for name in (*_REGISTERS, "ACASCREG", "BCASCREG")}
    settings = {name: cell.parameters.get(name, usual) for name, usual in (_SETTINGS | {"USE_DPORT": "FALSE"}).items()}
    buses = [*_BUSES, *INVERTIBLE_BUSES, *(["D"] if settings["USE_DPORT"] == "TRUE" else [])]
    controls = ["CLK", "CARRYIN", *(pin for name, own in _REGISTERS.items() if registers[name] for pin in own)]

    bits = {f"{bus}{place}": bit for bus in buses for place, bit in enumerate(cell.connections.get(bus, ()))}
    bits |= {pin: cell.connections[pin][0] for pin in controls if pin in cell.connections}
    inputs = {pin: Wire(ZERO) for pin in controls if pin.startswith("RST")}  # a reset that is left open is off
    inputs |= {pin: found for pin, bit in bits.items() if (found := wire(bit))}
    outputs = {bit: f"P{place}" for place, bit in enumerate(cell.connections["P"])}
    return Block("DSP48E1", {**registers, **settings}, inputs), outputs
