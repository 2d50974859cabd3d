"""The SoC: a VexRiscv, its ROM and RAM, a UART, the accelerator and the entropy source. Every platform builds it."""

from collections.abc import Iterable

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.integration.soc_core import SoCCore

from kemsoc.soc.accel.core import Accelerator
from kemsoc.soc.accel.features import Features
from kemsoc.soc.frontend.bridge import Entropy, attach
from kemsoc.soc.system.crossbar import SparseCrossbar
from kemsoc.soc.system.leds import Leds
from kemsoc.spec.messages import BAUD_RATE
from kemsoc.spec.schemes import Scheme

CLOCK_HZ = 100_000_000
ROM_BYTES = 64 * 1024
RAM_BYTES = 16 * 1024

# LiteX's names for the CPU's instruction and data buses. Any other master is DMA, and reaches RAM alone.
_CPU_ROUTES = {"cpu_bus0": ("rom",), "cpu_bus1": ("rom", "sram", "csr")}


class KemSoC(SoCCore):
    """`clocking` drives the `sys` domain at `clock_hz`. The platform has `serial` pins, and may have `activity` pins.

    The accelerator serves `schemes`, or all of them. The ROM is left empty: its firmware needs this SoC's addresses.
    A `bare` SoC has no accelerator, entropy source or LEDs, and serves only to compare timing with.
    """

    def __init__(
        self,
        platform: GenericPlatform,
        clocking: LiteXModule,
        *,
        clock_hz: int = CLOCK_HZ,
        baud_rate: int = BAUD_RATE,
        schemes: Iterable[Scheme] | None = None,
        bare: bool = False,
    ) -> None:
        super().__init__(
            platform,
            clock_hz,
            cpu_type="vexriscv",
            cpu_variant="full",  # `standard` has no cycle counter
            bus_bursting=True,
            integrated_rom_size=ROM_BYTES,
            integrated_sram_size=RAM_BYTES,
            uart_baudrate=baud_rate,
            with_ctrl=False,
            with_timer=False,
        )
        self.crg = clocking
        self.add_config("BAUD_RATE", baud_rate)

        if not bare:
            ram = self.bus.regions["sram"]
            accelerator = attach(self, Accelerator(Features.of(schemes), (ram.origin, ram.size)))
            activity = platform.request("activity", loose=True)
            if activity is not None:
                self.comb += activity.eq(accelerator.activity)
            self.entropy = Entropy(platform)
            self.leds = Leds(platform)

        # LiteX joins every master that it knows to every slave. Left with none, it leaves the interconnect to us.
        self._masters, self.bus.masters = self.bus.masters, {}

    def do_finalize(self) -> None:
        origins = {name: self.bus.regions[name].origin for name in self.bus.slaves}
        routes = {name: _CPU_ROUTES.get(name, ("sram",)) for name in self._masters}
        self.crossbar = SparseCrossbar(self._masters, self.bus.slaves, origins, routes)
