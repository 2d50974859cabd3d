"""Radiona's ULX3S, with the LFE5U-85F."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain

from kemsoc.soc.platforms import CLOCK_TOLERANCE


class Platform(radiona_ulx3s.Platform):
    def __init__(self) -> None:
        super().__init__(device="LFE5U-85F")


class Clocking(LiteXModule):
    """The SoC is held in reset until the PLL locks, and by the F1 button."""

    def __init__(self, platform: Platform, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = ECP5PLL()
        pll.register_clkin(platform.request(platform.default_clk_name), 1e9 / platform.default_clk_period)
        pll.create_clkout(self.cd_sys, clock_hz, margin=CLOCK_TOLERANCE)
        self.comb += pll.reset.eq(platform.request("rst"))
        # If this pin is low, the board's ESP32 restarts the board.
        self.comb += platform.request("wifi_gpio0").eq(1)
