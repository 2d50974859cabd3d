"""Decodes a slice (UG474): four LUTs, the multiplexers that join them, a carry chain and eight flip-flops."""

from collections.abc import Callable

from .circuit import MUX, ONE, XOR, ZERO, Block, Gate, Wire, depends_on, simplified
from .decoding import Builder, SiteDecoder

LETTERS = "ABCD"
FLIP_FLOPS = {(True, 0): "FDRE", (True, 1): "FDSE", (False, 0): "FDCE", (False, 1): "FDPE"}  # synchronous, and reset to


class Slice(SiteDecoder):
    """Inside it, a signal comes with the name that Project X-Ray's table of delays has for its source."""

    def prefix(self) -> str:
        return f"{self.site.type}_X{self.site.x}."

    def output(self, pin: str) -> Wire:
        letter = pin[0]
        if pin == "COUT":
            return self._carry("D")
        if pin.endswith("Q"):
            return self._flip_flop(f"{letter}FF")
        if pin.endswith("MUX"):
            return self._chosen(letter, f"{letter}OUTMUX", pin)
        return self._lut(letter, 6)

    def _cell(self, bel: str, build: Builder) -> Wire:
        return Wire(self.decoder.want(f"{self.site.name}/{bel}", build))

    def _through(self, wire: Wire, source: str, sink: str) -> Wire:
        return wire._replace(muxes=(*wire.muxes, (self.site, source.lower(), sink.lower())))

    def _chosen(self, letter: str, mux: str, sink: str) -> Wire:
        """What one of the multiplexers before an output or a flip-flop selects."""
        bit = LETTERS.index(letter)
        options: dict[str, tuple[str, Callable[[], Wire]]] = {
            "O6": (f"{letter}6LUT", lambda: self._lut(letter, 6)),
            "O5": (f"{letter}5LUT", lambda: self._lut(letter, 5)),
            "IN_A": (f"{letter}5LUT", lambda: self._lut(letter, 5)),
            "IN_B": (f"{letter}X", lambda: self.input(f"{letter}X")),
            f"{letter}X": (f"{letter}X", lambda: self.input(f"{letter}X")),
            f"{letter}5Q": (f"{letter}5FF", lambda: self._flip_flop(f"{letter}5FF")),
            "XOR": (f"CARRY4_O{bit}", lambda: self._sum(letter)),
            "CY": (f"CARRY4_CO{bit}", lambda: self._carry(letter)),
            "F7": ("F7AMUX" if letter == "A" else "F7BMUX", lambda: self._mux7(letter)),
            "F8": ("F8MUX", self._mux8),
        }
        selected = [option for option in options if self.value(f"{mux}.{option}")]
        self.require(len(selected) == 1, f"{mux} selects {' and '.join(selected) or 'nothing'}")
        source, wire = options[selected[0]]
        return self._through(wire(), source, sink)

    def _lut(self, letter: str, size: int) -> Wire:
        def build() -> Gate:
            self.require(not self.value(f"{letter}LUT.RAM") | self.value(f"{letter}LUT.SRL"), "a LUT is a memory")
            table = self.value(f"{letter}LUT.INIT") % 2**2**size
            pins = [f"A{place + 1}" for place in range(size)]
            # A LUT that holds two functions has its last pin tied high. The lower one's pins are then not followed.
            if size == 6 and depends_on(table, size, 5) and self.input(f"{letter}6").net == ONE:
                pins[5] = ONE
            table, used = simplified(table, pins)
            return Gate(table, {pin: self.input(letter + pin[1]) for pin in used}, self.site)

        return self._cell(f"{letter}{size}LUT", build)

    def _mux7(self, letter: str) -> Wire:
        def build() -> Gate:
            low, high = self._lut("B" if letter == "A" else "D", 6), self._lut(letter, 6)
            return Gate(MUX, {"0": low, "1": high, "S0": self.input(f"{letter}X")}, self.site)

        return self._cell("F7AMUX" if letter == "A" else "F7BMUX", build)

    def _mux8(self) -> Wire:
        def build() -> Gate:
            return Gate(MUX, {"0": self._mux7("C"), "1": self._mux7("A"), "S0": self.input("BX")}, self.site)

        return self._cell("F8MUX", build)

    def _carry_into(self, letter: str) -> dict[str, Wire]:
        if letter != "A":
            return {"CI": self._carry(chr(ord(letter) - 1))}
        if self.value("PRECYINIT.CIN"):
            return {"CIN": self.input("CIN")}
        if self.value("PRECYINIT.AX"):
            return {"CYINIT": self.input("AX")}
        self.require(self.value("PRECYINIT.C0") | self.value("PRECYINIT.C1"), "PRECYINIT selects nothing")
        return {"CYINIT": Wire(ONE if self.value("PRECYINIT.C1") else ZERO)}

    def _carry(self, letter: str) -> Wire:
        bit = LETTERS.index(letter)

        def build() -> Gate:
            generate = self._lut(letter, 5) if self.value(f"CARRY4.{letter}CY0") else self.input(f"{letter}X")
            inputs = {f"DI{bit}": generate, **self._carry_into(letter), f"S{bit}": self._lut(letter, 6)}
            return Gate(MUX, inputs, self.site)

        return self._cell(f"CARRY4_CO{bit}", build)

    def _sum(self, letter: str) -> Wire:
        bit = LETTERS.index(letter)

        def build() -> Gate:
            return Gate(XOR, {**self._carry_into(letter), f"S{bit}": self._lut(letter, 6)}, self.site)

        return self._cell(f"CARRY4_O{bit}", build)

    def _flip_flop(self, bel: str) -> Wire:
        def build() -> Block:
            self.require(not self.value("LATCH"), "its flip-flops are latches")
            clock = self.input("CLK", inverted=bool(self.value("CLKINV")))
            inputs = {
                "C": self._through(clock, "CLK", bel),
                "D": self._chosen(bel[0], f"{bel}MUX", bel),
                "CE": self._through(self.input("CE"), "CE", bel) if self.value("CEUSEDMUX") else Wire(ONE),
                "SR": self._through(self.input("SR"), "SR", bel) if self.value("SRUSEDMUX") else Wire(ZERO),
            }
            kind = FLIP_FLOPS[bool(self.value("FFSYNC")), 1 - self.value(f"{bel}.ZRST")]
            return Block(kind, {"INIT": 1 - self.value(f"{bel}.ZINI")}, inputs, self.site)

        return Wire(f"{self._cell(bel, build).net}.Q")
