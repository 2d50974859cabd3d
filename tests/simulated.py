"""The simulated SoC with the harness's options for tests."""

from kemsoc.host.api.connection import Connection
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.sim import verilator

READY, BUSY, FAULT = 1, 2, 4  # the LEDs


def start(simulation):
    return Connection(ProcessPort("the simulator", simulation.command, simulation.cwd), "simulated")


def power_on(impl="accel", **options):
    return start(verilator.simulation(impl, **options))


def led_states(file):
    return [int(line) for line in file.read_text().split()]
