"""Timelines in the JSON form of Chrome's Trace Event Format, which Perfetto opens."""

import json
from collections.abc import Iterator, Sequence
from itertools import count

from kemsoc.host.measure.profile.stalls import stalls_of
from kemsoc.host.measure.profile.timeline import CPU, ENGINES, HELPER, Span, Timeline, runs


def trace_json(timelines: Sequence[Timeline], title: str) -> str:
    """A process for each call, and a thread for each track. The format counts microseconds: one stands for a cycle."""
    events: list[dict[str, object]] = []
    ids = count(1)  # Perfetto takes a thread whose id is its process's for the main one, so no id is used twice
    for timeline in timelines:
        pid = next(ids)
        name = f"{title} {timeline.operation} (simulated, 1 us = 1 cycle)"
        events.append({"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}})
        for track, spans in _tracks(timeline):
            where = {"pid": pid, "tid": next(ids)}
            events.append({"ph": "M", "name": "thread_name", **where, "args": {"name": track}})
            # Slices on one thread must nest, with the outer one first.
            for span in sorted(spans, key=lambda span: (span.start, -span.cycles)):
                events.append({"ph": "X", "name": span.name, **where, "ts": span.start, "dur": span.cycles})
    return json.dumps({"traceEvents": events}, separators=(",", ":")) + "\n"


def _tracks(timeline: Timeline) -> Iterator[tuple[str, list[Span]]]:
    yield CPU, timeline.commands[CPU]
    if timeline.commands[HELPER]:
        yield f"{HELPER} engine", timeline.commands[HELPER]
    stalls = stalls_of(timeline)
    for engine, units in ENGINES.items():
        waits = [Span(each.start, each.end, f"waits for {each.waits_for}") for each in stalls if each.engine == engine]
        yield f"{engine} engine", timeline.commands[engine] + waits
        for unit in units:
            yield unit, [Span(start, end, unit) for start, end, busy in runs(timeline.busy[unit]) if busy]
