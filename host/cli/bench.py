"""`kemsoc bench`: mean cycles over random exchanges, and the cycles of single kernels."""

import os
from collections.abc import Callable
from dataclasses import asdict
from queue import SimpleQueue
from statistics import mean
from typing import Annotated

import typer
from rich.table import Table

from kemsoc.errors import DeviceError
from kemsoc.host.api.connection import Memory
from kemsoc.host.cli import matrix_rates, options, output
from kemsoc.host.measure.counts import Count, SizedCount, cycles_cell, speed_up_cell
from kemsoc.host.measure.kernels import kernel_cycles
from kemsoc.host.measure.stations import Station, Stations
from kemsoc.host.targets import find_target
from kemsoc.host.targets.target import PLAIN_C
from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.any_scheme import OPERATIONS
from kemsoc.spec.lizard import LIZARD_SCHEMES

EXCHANGES = 10
# An exchange in plain C takes as long to simulate as 200 on the accelerator, and its cycles hardly depend on coins.
BASELINE_EXCHANGES = 1

_CORES = os.cpu_count() or 1


def bench(
    scheme: options.Schemes = None,
    target: options.Target = "sim",
    impl: Annotated[
        str | None, typer.Option("--impl", metavar="IMPL", help="Only this code. On sim: accel or c.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Count the mean cycles of each scheme and its kernels, beside those of plain C on the same CPU."""
    ids = [each.id for each in options.find_schemes(scheme)]
    with Stations(threads=_CORES) as stations:
        station = stations.open(target, impl)
        ids = ids or list(station.device.schemes)
        counts = _run(stations, station, ids, EXCHANGES)
        compare = impl is None and station.has_baseline
        baseline = _baseline(stations, target, ids) if compare else []
        rng_noise = _rng_noise(stations, station, ids)
    if json:
        output.show_json([asdict(count) for count in counts + baseline + rng_noise])
    else:
        lizards = [id for id in ids if id in LIZARD_SCHEMES]
        method = "one run" if lizards == ids else f"means over {EXCHANGES} random exchanges"
        heading = f"Cycles on {station.target}, {counts[0].label}: {method}"
        calls = [count for count in counts if count.operation in OPERATIONS]
        output.show(heading, _table("operation", calls, baseline))
        if any(count.operation == "decaps" for count in calls):
            output.show("In every exchange, both sides held the same secret.")
        if lizards and lizards != ids:
            output.show("Lizard's figures are from one run.")
        if baseline and lizards != ids:
            output.show(f"Plain C is from {BASELINE_EXCHANGES} exchange; --impl c gives its means over {EXCHANGES}.")
        if rng_noise:
            output.show("", "With noise straight from the chip's RNG", _table("operation", rng_noise, []))
        if kernels := [count for count in counts if count.operation not in OPERATIONS]:
            output.show("", f"Kernels, {counts[0].label}: cycles of one run", _table("kernel", kernels, baseline))
        matrix_rates.show(counts + baseline)


def _run(stations: Stations, first: Station, ids: list[str], exchanges: int) -> list[Count]:
    """Simulators run side by side, a scheme each. Where cycles are measured, a second device would disturb them."""
    idle: SimpleQueue[Station] = SimpleQueue()
    idle.put(first)
    if first.device.cycle_kind != "measured":
        for _ in range(min(_CORES, len(ids)) - 1):
            idle.put(stations.open(first.target, first.impl))

    runs = {id: 1 if id in LIZARD_SCHEMES else exchanges for id in ids}  # a call of Lizard may take 10^8 cycles
    with output.progress_bar() as bar:
        task = bar.add_task(f"Exchanges on {first.target}, {first.impl}", total=sum(runs.values()))

        def run_scheme(id: str) -> list[Count]:
            station = idle.get()
            try:
                calls = _means(station, id, runs[id], lambda: bar.advance(task))
                kernels = kernel_cycles(station.device, id, runs[id])
                return calls + [station.count(id, *figure) for figure in kernels.items()]
            finally:
                idle.put(station)

        return [count for counts in stations.threads.map(run_scheme, ids) for count in counts]


def _baseline(stations: Stations, target: str, ids: list[str]) -> list[Count]:
    """Plain C needs more RAM, so on a small chip it may run fewer schemes."""
    station = stations.open(target, PLAIN_C)
    return _run(stations, station, [id for id in ids if station.device.runs(id)], BASELINE_EXCHANGES)


def _rng_noise(stations: Stations, station: Station, ids: list[str]) -> list[Count]:
    """The variant of the 2016 paper. It goes with the default impl of the Cortex-M4."""
    target = find_target(station.target)
    if not (variant := target.rng_noise) or not target.is_default(station.impl) or variant.scheme not in ids:
        return []
    other = stations.adopt(Station(station.target, station.impl + variant.suffix, variant.start(station.impl)))
    return _means(other, variant.scheme, EXCHANGES, lambda: None, sized=False)


def _means(
    station: Station, id: str, exchanges: int, advance: Callable[[], None], *, sized: bool = True
) -> list[Count]:
    kem = station.device.kem(id)
    operations = OPERATIONS if ALL_SCHEMES[id].ct_bytes else OPERATIONS[:1]
    samples: dict[str, list[int]] = {operation: [] for operation in operations}
    peaks: dict[str, Memory] = {}

    def note(operation: str, cycles: int | None) -> None:
        if cycles is not None:
            samples[operation].append(cycles)
        if sized and (memory := station.device.memory(id)):
            peaks[operation] = max(memory, peaks.get(operation, memory))

    for _ in range(exchanges):
        keys = kem.keygen()
        note("keygen", keys.cycles)
        if "encaps" in operations:
            sent = kem.encaps(keys.pk)
            note("encaps", sent.cycles)
            got = kem.decaps(keys.sk, sent.ct)
            note("decaps", got.cycles)
            if got.ss != sent.ss:
                raise DeviceError(f"{id} on {station.target}, {station.impl}: the two sides hold different secrets")
        advance()
    counts = [station.count(id, name, round(mean(cycles)) if cycles else None) for name, cycles in samples.items()]
    return [SizedCount(**asdict(each), **peaks[each.operation]._asdict()) for each in counts] if peaks else counts


def _table(subject: str, counts: list[Count], baseline: list[Count]) -> Table:
    figures = [counts[0].impl, "plain C", "speed-up"] if baseline else [counts[0].impl]
    sizes = ["stack bytes", "code bytes"] if isinstance(counts[0], SizedCount) else []
    table = output.table(*map(output.text_column, ["scheme", subject]), *map(output.number_column, figures + sizes))
    in_plain_c = {(count.scheme, count.operation): count for count in baseline}
    for count in counts:
        plain = in_plain_c.get((count.scheme, count.operation))
        cells = [cycles_cell(count), cycles_cell(plain), speed_up_cell(count, plain)][: len(figures)]
        if isinstance(count, SizedCount):
            cells += [f"{count.stack_bytes:,}", f"{count.code_bytes:,}"]
        table.add_row(count.scheme, count.operation, *cells)
    return table
