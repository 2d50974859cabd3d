"""The SoC, simulated by Verilator."""

from pathlib import Path

from kemsoc.host.api.connection import Connection
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.host.targets.target import Options, Target
from kemsoc.sim import verilator
from kemsoc.soc.flow import provenance
from kemsoc.spec.schemes import SCHEMES
from kemsoc.support import cache, toolchains
from kemsoc.sw.firmware import build


def _start(impl: str, options: Options) -> Connection:
    simulation = verilator.simulation(impl, trace=options.trace, activity=options.activity, uart=options.uart)
    return Connection(ProcessPort("the simulator", simulation.command, simulation.cwd), "simulated")


def _inputs(impl: str) -> cache.Inputs:
    simulator = cache.sources("sim/verilator.py", "sim/harness")
    return [*provenance.inputs("sim"), *build.inputs("litex", impl, SCHEMES), *simulator, Path(__file__)]


SIM = Target(
    name="sim",
    title="VexRiscv",
    start=_start,
    impls=("accel", "c"),
    options=("trace", "activity", "uart"),
    schemes=SCHEMES,
    toolchain=toolchains.VEXRISCV,
    helpers=(toolchains.VERILATOR, toolchains.GXX, toolchains.MAKE),
    clock_note="Also the accelerator's. Asked of Vivado, which has not been run. The open tools reach less.",
    inputs=_inputs,
    keeps_baseline=True,
)

ACCELERATOR = (SIM.name, "accel")
