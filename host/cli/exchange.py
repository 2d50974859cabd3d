"""`kemsoc exchange`: one key exchange, with its cycles beside those of plain C."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from kemsoc.errors import DeviceError
from kemsoc.host.api.kem import with_encapsulation
from kemsoc.host.api.names import find_scheme
from kemsoc.host.cli import options, output
from kemsoc.host.measure.baseline import Baseline, Call
from kemsoc.host.measure.counts import Count, cycles_cell, speed_up_cell
from kemsoc.host.measure.stations import Station, Stations
from kemsoc.host.targets import find_target, writable
from kemsoc.spec.any_scheme import OPERATIONS
from kemsoc.support import drafts

_FINGERPRINT_BYTES = 8
_REUSED = "The cycles in plain C are kept from an earlier exchange, on this same firmware and SoC."


@dataclass(frozen=True)
class _Step:
    party: str
    station: Station
    operation: str
    cycles: int | None
    repeat: Call  # the same call, for the baseline


def exchange(
    scheme: Annotated[str, typer.Option(metavar="ID", help="One of `kemsoc schemes`.")] = "newhope1024cca",
    target: options.Target = "sim",
    impl: options.Impl = None,
    peer: Annotated[str | None, typer.Option(metavar="TARGET", help="Put the other party on this target.")] = None,
    short_sk: Annotated[bool, typer.Option("--short-sk", help="Use the short secret key (CCA schemes).")] = False,
    trace: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an FST waveform of --target sim.")] = None,
    json: options.Json = False,
) -> None:
    """Run one key exchange, and show its cycles beside those of plain C on the same CPU."""
    id = with_encapsulation(find_scheme(scheme)).id
    peer = None if peer is None else find_target(peer).name
    with _waveform(trace) as waveform, Stations(threads=len(OPERATIONS)) as stations:
        alice = stations.open(target, impl, trace=waveform)
        alice_kem = alice.device.kem(id, short_sk=short_sk)
        bob = alice if peer is None or (peer == alice.target and impl is None) else stations.open(peer, None)

        keys = alice_kem.keygen()
        sent = bob.device.kem(id).encaps(keys.pk)
        got = alice_kem.decaps(keys.sk, sent.ct)
        steps = [
            _Step("Alice", alice, "keygen", keys.cycles, lambda kem: kem.keygen()),
            _Step("Bob", bob, "encaps", sent.cycles, lambda kem: kem.encaps(keys.pk)),
            _Step("Alice", alice, "decaps", got.cycles, lambda kem: kem.decaps(keys.sk, sent.ct)),
        ]
        counts = [step.station.count(id, step.operation, step.cycles) for step in steps]
        plain_c = Baseline(stations, id, short_sk)
        baseline = _repeat(plain_c, steps)

    agree = sent.ss == got.ss
    fingerprints = {"alice": _fingerprint(got.ss), "bob": _fingerprint(sent.ss)}
    if json:
        rows = {"steps": list(map(asdict, counts)), "baseline": list(map(asdict, baseline.values()))}
        output.show_json({"scheme": id, "agree": agree, "fingerprints": fingerprints, **rows})
    else:
        output.show(
            f"{id}: public key {len(keys.pk)} bytes, secret key {len(keys.sk)} bytes, ciphertext {len(sent.ct)} bytes",
            _table(steps, counts, baseline),
            *([_REUSED] if plain_c.reused else []),
            f"Fingerprint of Alice's secret: {fingerprints['alice']}",
            f"Fingerprint of Bob's secret:   {fingerprints['bob']}",
            *(["Both sides hold the same secret."] if agree else []),
        )
    if not agree:
        raise DeviceError("the two sides hold different secrets")


@contextmanager
def _waveform(file: Path | None) -> Iterator[Path | None]:
    """Where the simulator is to write. The waveform of an exchange that fails is kept, since it shows why."""
    if file is None or (writable(file) and file.exists() and not file.is_file()):
        yield file
        return
    with drafts.draft_of(file) as draft:
        try:
            yield draft
        except DeviceError:
            if draft.exists():
                draft.replace(drafts.target(file))
            raise
        draft.replace(drafts.target(file))


def _repeat(plain_c: Baseline, steps: list[_Step]) -> dict[str, Count]:
    started = {
        step.operation: plain_c.start(step.station.target, step.operation, step.repeat)
        for step in reversed(steps)  # the longest first
        if step.station.has_baseline
    }
    running = [future for future in reversed(started.values()) if future]
    with output.progress_bar() as bar:
        counts = [future.result() for future in bar.track(running, description="Repeating the steps in plain C")]
    return {count.operation: count for count in counts}


def _table(steps: list[_Step], counts: list[Count], baseline: dict[str, Count]) -> Table:
    figures = ["cycles", "in plain C", "speed-up"] if baseline else ["cycles"]
    table = output.table(
        *map(output.text_column, ["party", "step", "target", "impl"]),
        *map(output.number_column, figures),
        output.text_column("kind"),
    )
    for step, count in zip(steps, counts, strict=True):
        plain = baseline.get(count.operation)
        cells = [cycles_cell(count), cycles_cell(plain), speed_up_cell(count, plain)][: len(figures)]
        table.add_row(step.party, count.operation, count.target, count.impl, *cells, count.label)
    return table


def _fingerprint(secret: bytes) -> str:
    """Has a prefix of its own, so that it is no part of a key that someone derives from the secret with SHA-256."""
    return hashlib.sha256(b"kemsoc fingerprint" + secret).digest()[:_FINGERPRINT_BYTES].hex()
