"""The LEDs through which the firmware shows its state."""

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRField, CSRStorage

MEANINGS = ("ready", "busy", "fault")


class Leds(LiteXModule):
    """One CSR, whose bits drive the platform's first `user_led` pins. A platform may have fewer, or none."""

    def __init__(self, platform: GenericPlatform) -> None:
        self.lit = CSRStorage(fields=[CSRField(meaning) for meaning in MEANINGS], name="lit")
        for number in range(len(MEANINGS)):
            pin = platform.request("user_led", number, loose=True)
            if pin is not None:
                self.comb += pin.eq(self.lit.storage[number])
