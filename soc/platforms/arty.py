"""Digilent's Arty A7. Both variants have the same pins."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import S7PLL
from litex_boards.platforms import digilent_arty
from migen import ClockDomain

from kemsoc.soc.platforms import CLOCK_TOLERANCE


class Platform(digilent_arty.Platform):
    pass


class Clocking(LiteXModule):
    """The SoC is held in reset until the PLL locks, and by the red RESET button."""

    def __init__(self, platform: Platform, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = S7PLL(speedgrade=-1)
        pll.divclk_divide_range = (1, 6)  # the phase detector needs at least 19 MHz, which LiteX does not check
        pll.register_clkin(platform.request(platform.default_clk_name), 1e9 / platform.default_clk_period)
        pll.create_clkout(self.cd_sys, clock_hz, margin=CLOCK_TOLERANCE)
        self.comb += pll.reset.eq(~platform.request("cpu_reset"))
