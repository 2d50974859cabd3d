"""Rebuilds the circuit from a chip's features alone, going back from its output pads."""

from collections.abc import Iterable

from .block_ram import BlockRam
from .circuit import BUFFER, INVERTER, ONE, ZERO, Block, Circuit, Gate, Wire
from .decoding import Decoder, SiteDecoder
from .dsp import Dsp
from .features import Features
from .routing import Routing
from .slices import Slice

PLL_DIVIDERS = {"CLKFBOUT_MULT": "CLKFBOUT", "CLKOUT0_DIVIDE": "CLKOUT0", "DIVCLK_DIVIDE": "DIVCLK"}
_COUNTER_WRAP = 64


def decode(routing: Routing, features: Features) -> Circuit:
    """Raises FlowError for a pin with no driver or with two, and for a setting that this flow never makes."""
    decoder = Decoder(routing, features, _KINDS)
    for site in routing.database.pads:
        pad = decoder.site(site)
        assert isinstance(pad, _Pad)
        pad.want_if_output()
    return decoder.finish()


class _TieOff(SiteDecoder):
    def output(self, pin: str) -> Wire:
        return Wire(ONE if pin == "HARD1" else ZERO)


class _InputOutput(SiteDecoder):
    def number(self) -> int:
        """Features count a tile's two pads from the top. A half-tile's one pad is the upper or the lower of them."""
        span = self.site.tile.spans[0]
        return int(span.origin == span.places.start) if "SING" in self.site.tile.type else 1 - self.site.y

    def buffer(self, table: int, pin: str) -> Wire:
        return Wire(self.decoder.want(f"{self.site.name}/BUF", lambda: Gate(table, {"I": self.input(pin)})))


class _Pad(_InputOutput):
    def prefix(self) -> str:
        return f"IOB_Y{self.number()}."

    def _standards(self, function: str) -> Iterable[str]:
        """A feature names all the standards that share its bits."""
        own = (name.split(".") for name in self.features if name.startswith(self.prefix()))
        return [standard for parts in own if parts[2:3] == [function] for standard in parts[1].split("_")]

    def want_if_output(self) -> None:
        if standards := self._standards("DRIVE"):
            self.require("LVCMOS33" in standards, "it is not an output of 3.3 V")
            name = self.decoder.routing.database.pads[self.site]
            self.decoder.want(name, lambda: Block("OBUF", {}, {"I": self.input("O")}, self.site))

    def output(self, pin: str) -> Wire:
        self.require("LVCMOS33" in self._standards("IN"), "it is not an input of 3.3 V")
        name = self.decoder.routing.database.pads[self.site]
        return Wire(self.decoder.want(name, lambda: Block("IBUF", {}, {}, self.site)) + ".O")


class _InputLogic(_InputOutput):
    def prefix(self) -> str:
        return f"ILOGIC_Y{self.number()}."

    def output(self, pin: str) -> Wire:
        self.require(not self.value("IDELMUXE3.P0"), "it takes the delayed input")
        return self.buffer(BUFFER if self.value("ZINV_D") else INVERTER, "D")


class _OutputLogic(_InputOutput):
    def prefix(self) -> str:
        return f"OLOGIC_Y{self.number()}."

    def output(self, pin: str) -> Wire:
        self.require(self.value("OMUX.D1") and self.value("OQUSED"), "it does not pass its input on")
        return self.buffer(INVERTER if self.value("IS_D1_INVERTED") else BUFFER, "D1")


class _ClockBuffer(SiteDecoder):
    def prefix(self) -> str:
        return f"{self.site.type}.{self.site.type}_X{self.site.x}Y{self.site.y}."

    def output(self, pin: str) -> Wire:
        return Wire(self.decoder.want(f"{self.site.name}/BUF", self._build))

    def _build(self) -> Gate:
        source, enables = ("I0", ("CE0", "S0")) if self.site.type == "BUFGCTRL" else ("I", ("CE",))
        enabled = all(self.input(pin).net == (ONE if self.value(f"ZINV_{pin}") else ZERO) for pin in enables)
        self.require(self.value("IN_USE") and enabled, "it does not pass the clock on")
        return Gate(BUFFER, {"I": self.input(source)})


class _Pll(SiteDecoder):
    def prefix(self) -> str:
        return "PLLE2_ADV."

    def output(self, pin: str) -> Wire:
        return Wire(f"{self.decoder.want(self.site.name, self._build)}.{pin}")

    def _build(self) -> Block:
        self.require(self.value("IN_USE"), "it is switched off")
        parameters: dict[str, int | str] = {name: self._divisor(counter) for name, counter in PLL_DIVIDERS.items()}
        parameters |= {name: self.value(name) for name in ("LKTABLE", "TABLE")}
        inputs = {pin: self.input(pin) for pin in ("CLKIN1", "CLKFBIN")}
        inputs["CLKINSEL"] = self.input("CLKINSEL", inverted=bool(self.value("INV_CLKINSEL")))
        # Despite their names, these two features invert.
        inputs |= {pin: self.input(pin, inverted=bool(self.value(f"ZINV_{pin}"))) for pin in ("RST", "PWRDWN")}
        return Block("PLLE2_ADV", parameters, inputs, self.site)

    def _divisor(self, counter: str) -> int:
        first, second = ("DIVCLK", "DIVCLK") if counter == "DIVCLK" else ("CLKOUT1", "CLKOUT2")
        self.require(counter == "DIVCLK" or self.value(f"{counter}_CLKOUT1_OUTPUT_ENABLE"), f"{counter} is off")
        if self.value(f"{counter}_{second}_NO_COUNT"):
            return 1
        return sum(self.value(f"{counter}_{first}_{level}_TIME") or _COUNTER_WRAP for level in ("HIGH", "LOW"))


_KINDS: dict[str, type[SiteDecoder]] = {
    **dict.fromkeys(("SLICEL", "SLICEM"), Slice),
    **dict.fromkeys(("FIFO18E1", "RAMB18E1"), BlockRam),
    **dict.fromkeys(("IOB33", "IOB33M", "IOB33S"), _Pad),
    **dict.fromkeys(("BUFGCTRL", "BUFHCE"), _ClockBuffer),
    "ILOGICE3": _InputLogic,
    "OLOGICE3": _OutputLogic,
    "DSP48E1": Dsp,
    "PLLE2_ADV": _Pll,
    "TIEOFF": _TieOff,
}
