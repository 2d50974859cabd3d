"""Runs one exchange on the simulated accelerator, with its activity recorded."""

from kemsoc.errors import DeviceError
from kemsoc.host.measure.profile.timeline import Timeline, timeline_of
from kemsoc.host.targets import open_device
from kemsoc.sim.activity import read_calls
from kemsoc.spec.schemes import Scheme
from kemsoc.support import drafts


def record(scheme: Scheme) -> list[Timeline]:
    """Key generation, encapsulation and decapsulation. The coins are fixed, so a profile can be repeated exactly."""
    with drafts.scratch_folder() as folder:
        log = folder / "activity"
        with open_device("sim", "accel", activity=log) as device:
            kem = device.kem(scheme.id)
            for _ in range(2):  # the first exchange warms the instruction cache
                keys = kem.keygen(bytes(range(scheme.keygen_coins_bytes)))
                sent = kem.encaps(keys.pk, bytes(range(scheme.encaps_coins_bytes)))
                got = kem.decaps(keys.sk, sent.ct)
            calls = read_calls(log)[-3:]
    if got.ss != sent.ss:
        raise DeviceError(f"{scheme.id} on sim, accel: the two sides hold different secrets")
    counted = {"keygen": keys.cycles, "encaps": sent.cycles, "decaps": got.cycles}
    if [call.end - call.start for call in calls] != list(counted.values()):
        raise DeviceError("the simulator's record of activity does not match the firmware's cycle counts")
    return [timeline_of(operation, call) for operation, call in zip(counted, calls, strict=True)]
