"""A small memory that wipes itself."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out


class WipedRam(wiring.Component):
    """One read and one write port. A read takes one cycle, and sees a write from two cycles before.

    Reset or a pulse on `wipe` starts writing zeros, one word a cycle, down from the highest address in use. The wipe
    goes on while reset is held.

    read_address, read_data                  : The read port.
    write_address, write_data, write_enable  : The write port. Nothing may be written from a wipe until `clean`.
    write_discard : In   The write changes no data but counts as use, so that a secret choice cannot show in the
                         length of the wipe.
    wipe          : In   Starts a wipe.
    clean         : Out  Every word is zero, and so is `read_data`.
    """

    def __init__(self, width: int, depth: int) -> None:
        if depth < 2 or depth & (depth - 1):
            raise ValueError(f"depth must be a power of two, not {depth}")
        self._width, self._depth = width, depth
        super().__init__(
            {
                "read_address": In(range(depth)),
                "read_data": Out(width),
                "write_enable": In(1),
                "write_discard": In(1),
                "write_address": In(range(depth)),
                "write_data": In(width),
                "wipe": In(1),
                "clean": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = memory = Memory(shape=self._width, depth=self._depth, init=[])
        read = memory.read_port()
        write = memory.write_port()
        m.d.comb += read.addr.eq(self.read_address)
        m.d.comb += self.read_data.eq(read.data)

        # What is left to wipe must outlive a reset. Any value that these hold at power-on is harmless.
        dirty = Signal(reset_less=True)
        top = Signal(range(self._depth), reset_less=True)  # no word above it is in use
        wiping = Signal(init=1)
        m.d.sync += wiping.eq(self.wipe | (wiping & dirty))

        # The write port, from registers.
        word = Signal(self._width)
        address = Signal(range(self._depth), reset_less=True)
        enable = Signal(reset_less=True)
        m.d.comb += write.data.eq(word)
        m.d.comb += write.addr.eq(address)
        m.d.comb += write.en.eq(enable)
        m.d.sync += word.eq(Mux(self.write_enable, self.write_data, 0))
        with m.If(self.write_enable):
            m.d.sync += enable.eq(~self.write_discard)
            m.d.sync += address.eq(self.write_address)
            m.d.sync += dirty.eq(1)
            m.d.sync += top.eq(Mux(self.write_address > top, self.write_address, top))
        with m.Else():
            m.d.sync += enable.eq(wiping & dirty)
            m.d.sync += address.eq(top)
            with m.If(wiping & dirty):
                m.d.sync += dirty.eq(top != 0)
                m.d.sync += top.eq(top - (top != 0))

        # The read port needs one more cycle to show the last zero.
        settled = Signal(reset_less=True)
        m.d.sync += settled.eq(~dirty & ~enable)
        m.d.comb += self.clean.eq(settled & ~dirty)
        return m
