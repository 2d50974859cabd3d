"""`python -m kemsoc.soc.flow.elaborate BOARD CLOCK_HZ BAUD_RATE SCHEME...` exports a board's SoC to the current folder.

With no scheme the SoC is bare. `ports.json` gets the pins and the board's clock, or the reason why there is no SoC.
"""

import importlib
import json
import logging
import sys
from pathlib import Path

from kemsoc.soc.flow import export
from kemsoc.soc.system.soc import KemSoC
from kemsoc.spec.schemes import SCHEMES


def elaborate(board: str, clock_hz: int, baud_rate: int, schemes: list[str]) -> dict[str, object]:
    module = importlib.import_module(f"kemsoc.soc.platforms.{board}")
    platform = module.Platform()
    clocking = module.Clocking(platform, clock_hz)
    try:
        clocking.finalize()
    except ValueError:
        return {"refusal": f"the board's PLL cannot make {clock_hz / 1e6:g} MHz"}
    chosen = [SCHEMES[each] for each in schemes]
    soc = KemSoC(platform, clocking, clock_hz=clock_hz, baud_rate=baud_rate, schemes=chosen, bare=not chosen)
    soc.init_rom("rom", [0], auto_size=False)  # so that the Verilog reads a file, which the firmware will replace
    pins, constraints = export.write(soc, Path())
    clock = {"clock": platform.default_clk_name, "clock_period_ns": platform.default_clk_period}
    return {"pins": pins, "constraints": constraints, **clock}


if __name__ == "__main__":
    logging.disable(logging.INFO)
    _, name, clock, baud, *ids = sys.argv
    Path("ports.json").write_text(json.dumps(elaborate(name, int(clock), int(baud), ids)))
