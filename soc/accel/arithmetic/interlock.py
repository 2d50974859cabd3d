"""Holds a pass back while results that it would read are still in the pipeline."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .microcode import Microcode


class Interlock(wiring.Component):
    """Remembers the slot that each of the last few passes wrote, and what is left of its pause.

    reads   : In   The two slots that the next pass uses.
    blocked : Out  One cycle later: it must not be accepted yet.
    accept  : In   It is accepted, and starts in the next cycle.
    writes  : In   With that: the slot that it writes.
    pause   : In   With that: the idle cycles that must follow it, before a pass that uses this slot.
    running : In   The pass that was accepted last goes on in the next cycle.
    """

    def __init__(self, slots: int, microcode: Microcode) -> None:
        self._depth = -(-microcode.longest_pause // microcode.shortest_pass)
        super().__init__(
            {
                "reads": In(range(slots)).array(2),
                "blocked": Out(1),
                "accept": In(1),
                "writes": In(range(slots)),
                "pause": In(range(microcode.longest_pause + 1)),
                "running": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slots = [Signal.like(self.writes, name=f"slot{age}") for age in range(self._depth)]
        waits = [Signal.like(self.pause, name=f"wait{age}") for age in range(self._depth)]
        conflicts = []
        newer = (self.writes, self.pause)
        for age, (slot, wait) in enumerate(zip(slots, waits, strict=True)):
            less = wait - (wait != 0)
            with m.If(self.accept):
                m.d.sync += slot.eq(newer[0])
                m.d.sync += wait.eq(newer[1])
            with m.Elif(~self.running | (age > 0)):
                m.d.sync += wait.eq(less)
            newer = (slot, less)
            still_waits = (wait > 1) | ((wait == 1) & self.running & (age == 0))
            conflicts.append(still_waits & Cat(slot == each for each in self.reads).any())
        m.d.sync += self.blocked.eq(Cat(conflicts).any())
        return m
