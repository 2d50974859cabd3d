"""The cycles of a step in plain C, for comparison with the same step on its own target."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict
from pathlib import Path

from kemsoc.host.api.kem import Decapsulation, Encapsulation, Kem, KeyPair
from kemsoc.host.measure.counts import Count
from kemsoc.host.measure.stations import Stations
from kemsoc.host.targets import find_target
from kemsoc.host.targets.target import PLAIN_C
from kemsoc.support import cache

Call = Callable[[Kem], KeyPair | Encapsulation | Decapsulation]


class Baseline:
    """Each step gets a device of its own, so that all run at once.

    Plain C takes seconds to simulate and its cycles hardly depend on the coins, so a count from `sim` is kept until the
    firmware or the SoC changes. `reused` tells whether any came from an earlier run.
    """

    def __init__(self, stations: Stations, id: str, short_sk: bool) -> None:
        self._stations, self._id, self._short_sk = stations, id, short_sk
        self.reused = False

    def start(self, target: str, operation: str, call: Call) -> Future[Count] | None:
        """None if plain C needs more RAM than the chip has."""
        station = self._stations.open(target, PLAIN_C)
        if not station.device.runs(self._id, short_sk=self._short_sk):
            return None
        kem = station.device.kem(self._id, short_sk=self._short_sk)

        def run() -> Count:
            return station.count(self._id, operation, call(kem).cycles)

        found = find_target(target)
        if not (found.keeps_baseline and found.inputs):
            return self._stations.threads.submit(run)
        inputs: cache.Inputs = [*found.inputs(PLAIN_C), self._id, str(self._short_sk), Path(__file__)]
        return self._stations.threads.submit(self._kept, operation, inputs, run)

    def _kept(self, operation: str, inputs: cache.Inputs, run: Callable[[], Count]) -> Count:
        kind = f"baseline-{operation}"
        if cache.recall(kind, inputs):
            self.reused = True
        return Count(**cache.remember(kind, lambda: inputs, lambda: asdict(run())))
