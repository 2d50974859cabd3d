"""The SoC, simulated by Verilator."""

from collections.abc import Collection
from pathlib import Path

from kemsoc.host.api.connection import Connection
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.host.targets.target import Options, Target
from kemsoc.sim import verilator
from kemsoc.soc.flow import provenance
from kemsoc.spec.schemes import SCHEMES
from kemsoc.spec.sizes import DEFAULT_BUTTERFLIES, find_size
from kemsoc.support import cache, toolchains
from kemsoc.sw.firmware import build


def simulated(butterflies: int = DEFAULT_BUTTERFLIES, schemes: Collection[str] = SCHEMES) -> Target:
    """The SoC with the gateware that `kemsoc build` makes for this size and these schemes."""
    find_size(butterflies)

    def start(impl: str, options: Options) -> Connection:
        simulation = verilator.simulation(
            impl,
            trace=options.trace,
            activity=options.activity,
            uart=options.uart,
            butterflies=butterflies,
            schemes=schemes,
        )
        return Connection(ProcessPort("the simulator", simulation.command, simulation.cwd), "simulated")

    def inputs(impl: str) -> cache.Inputs:
        simulator = cache.sources("sim/verilator.py", "sim/harness")
        firmware = build.inputs("litex", impl, schemes)
        return [*provenance.inputs("sim"), *firmware, *simulator, Path(__file__), str(butterflies), *schemes]

    return Target(
        name="sim",
        title="VexRiscv",
        start=start,
        impls=("accel", "c"),
        options=("trace", "activity", "uart"),
        schemes=schemes,
        toolchain=toolchains.VEXRISCV,
        helpers=(toolchains.VERILATOR, toolchains.GXX, toolchains.MAKE),
        clock_note="Also the accelerator's. Asked of Vivado, which has not been run. The open tools reach less.",
        inputs=inputs,
        keeps_baseline=True,
    )


SIM = simulated()

ACCELERATOR = (SIM.name, "accel")
