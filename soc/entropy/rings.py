"""The noise source: free-running ring oscillators, sampled by the system clock."""

from collections.abc import Callable

from amaranth import Cat, Const, Instance, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import Out

# Inverters in each ring. Rings of one length lock to each other more readily than rings of several.
RING_LENGTHS = (3, 5, 7) * 4
SAMPLE_CYCLES = 1024  # between samples, for jitter to build up; a power of two

# Vivado places such flip-flops side by side, and neither merges nor moves them. Amaranth's `FFSynchronizer` sets this
# only under one of Amaranth's own platforms.
_SYNCHRONISER = {"ASYNC_REG": "TRUE"}

Inverter = Callable[[Value, Value], Instance]


def _xilinx_inverter(i: Value, o: Value) -> Instance:
    return Instance("LUT1", p_INIT=Const(0b01, 2), i_I0=i, o_O=o, a_keep="true", a_dont_touch="true")


def _ecp5_inverter(i: Value, o: Value) -> Instance:
    return Instance("LUT4", p_INIT=Const(0x5555, 16), i_A=i, i_B=0, i_C=0, i_D=0, o_Z=o, a_keep="true")


_INVERTERS: dict[str, Inverter] = {"xc7": _xilinx_inverter, "LFE5": _ecp5_inverter}


class Rings(wiring.Component):
    """Offers the parity of all rings for one cycle in `SAMPLE_CYCLES`. A sample that is not taken then is lost.

    Synthesis removes a loop of inferred inverters, so each is a LUT of `device`, a part number. No clocked path leads
    into a ring, but nextpnr still needs `--ignore-loops`, and Vivado a waiver for the cells `ring*_stage*`.
    """

    def __init__(self, device: str) -> None:
        family = next((prefix for prefix in _INVERTERS if device.startswith(prefix)), None)
        if family is None:
            raise ValueError(f"there are ring oscillators for Xilinx 7-series and ECP5 parts, but not for {device}")
        self._inverter = _INVERTERS[family]
        super().__init__({"o": Out(stream.Signature(1))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sampled = Signal(len(RING_LENGTHS))
        for ring, length in enumerate(RING_LENGTHS):
            nodes = [Signal(name=f"ring{ring}_node{stage}") for stage in range(length)]
            for stage in range(length):
                m.submodules[f"ring{ring}_stage{stage}"] = self._inverter(nodes[stage - 1], nodes[stage])
            caught = Signal(name=f"ring{ring}_caught", reset_less=True, attrs=_SYNCHRONISER)  # may be metastable
            settled = Signal(name=f"ring{ring}_settled", reset_less=True, attrs=_SYNCHRONISER)
            m.d.sync += caught.eq(nodes[0])
            m.d.sync += settled.eq(caught)
            m.d.comb += sampled[ring].eq(settled)

        timer = Signal(range(SAMPLE_CYCLES))
        m.d.sync += Cat(timer, self.o.valid).eq(timer + 1), self.o.payload.eq(sampled.xor())
        return m
