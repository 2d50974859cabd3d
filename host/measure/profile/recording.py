"""Runs one exchange on the simulated accelerator, with its activity recorded."""

from kemsoc.errors import DeviceError
from kemsoc.host.measure.exchange import run_exchange
from kemsoc.host.measure.profile.timeline import Timeline, timeline_of
from kemsoc.host.targets import choose_gateware, open_device
from kemsoc.sim.activity import read_calls
from kemsoc.spec.schemes import Scheme
from kemsoc.support import drafts


def record(scheme: Scheme, butterflies: int | None = None) -> list[Timeline]:
    """Key generation, encapsulation and decapsulation. The coins are fixed, so a profile can be repeated exactly."""
    with drafts.scratch_folder() as folder:
        log = folder / "activity"
        with open_device(choose_gateware("sim", butterflies), "accel", activity=log) as device:
            for _ in range(2):  # the first exchange warms the instruction cache
                exchange = run_exchange(device, scheme.id, coins=lambda operation, length: bytes(range(length)))
            calls = read_calls(log)[-3:]
    counted = {operation: cost.cycles for operation, cost in exchange.costs.items()}
    if [call.end - call.start for call in calls] != list(counted.values()):
        raise DeviceError("the simulator's record of activity does not match the firmware's cycle counts")
    return [timeline_of(operation, call) for operation, call in zip(counted, calls, strict=True)]
