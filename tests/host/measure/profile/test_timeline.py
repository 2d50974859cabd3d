"""Decoding, stalls and both views, on a made-up recording whose every cycle is known."""

import json
import re
from xml.etree import ElementTree

import pytest

from kemsoc.host.measure.profile.stalls import Stall, stalls_of
from kemsoc.host.measure.profile.timeline import Queued, Span, timeline_of
from kemsoc.host.report.perfetto import trace_json
from kemsoc.host.report.timeline_chart import LEFT, RIGHT, timeline_chart
from kemsoc.sim.activity import Call
from kemsoc.soc.accel.activity import ACTIVITY
from kemsoc.spec.isa import ArithmeticOp, HashOp, TransferOp

START, CYCLES = 5000, 400
PINS = {
    "queueing": [(10, 50)],
    "hashing": [(20, 96)],
    "sampling": [(96, 140), (200, 240)],
    "arithmetic": [(100, 150), (155, 200), (260, 300)],
    "coding": [(255, 300)],
    "dma": [(250, 290), (340, 350)],
    "wiping": [(350, 370)],
}
COMMANDS = {
    "hash": [(20, 140, HashOp.SAMPLE), (140, 240, HashOp.SAMPLE)],
    "arithmetic": [(12, 150, ArithmeticOp.LOAD), (150, 200, ArithmeticOp.NTT), (200, 300, ArithmeticOp.ADD)],
    "transfer": [(250, 300, TransferOp.UNPACK), (300, 350, TransferOp.MOVE)],
}
COMMANDS_QUEUED = {11: 0x0100_0282, 14: 0x0002_0203}


@pytest.fixture(scope="module")
def timeline():
    def pins(cycle):
        fields = {name: any(start <= cycle < end for start, end in spans) for name, spans in PINS.items()}
        for engine, commands in COMMANDS.items():
            for number, (start, end, op) in enumerate(commands):
                if start <= cycle < end:
                    fields[f"{engine}_engine"] = {"op": op, "busy": 1, "count": number % 2}
        fields["command"] = COMMANDS_QUEUED.get(cycle, 0)
        return ACTIVITY.const(fields).as_bits()

    values = [pins(cycle) for cycle in range(CYCLES)]
    changes = tuple((START + i, value) for i, value in enumerate(values) if i == 0 or value != values[i - 1])
    return timeline_of("encaps", Call(START, START + CYCLES, changes))


def test_commands_and_phases(timeline):
    for engine, commands in COMMANDS.items():
        assert timeline.commands[engine] == [Span(start, end, op.name) for start, end, op in commands]
    phases = [(0, 10, "enter"), (10, 50, "queue"), (50, 370, "poll"), (370, 400, "return")]
    assert timeline.commands["cpu"] == [Span(*phase) for phase in phases]


def test_the_program(timeline):
    assert timeline.program == [
        Queued(11, "arithmetic", "LOAD slot=0 count=1 source=SAMPLED output"),
        Queued(14, "transfer", "MOVE origin=MEMORY to_hash length=32"),
    ]


def test_shares(timeline):
    assert timeline.share("cpu") == 80 / CYCLES
    assert timeline.share("sampling") == 84 / CYCLES
    assert list(timeline.busy_by_command("arithmetic").items()) == [("LOAD", 50), ("NTT", 45), ("ADD", 40)]


def test_stalls_and_their_causes(timeline):
    assert stalls_of(timeline) == [
        Stall("transfer", None, 0, 250, "cpu", ("poll", "queue", "enter")),
        Stall("arithmetic", "LOAD", 12, 88, "hash", ("SAMPLE",)),
        Stall("hash", "SAMPLE", 140, 60, "arithmetic", ("NTT", "LOAD")),
        Stall("arithmetic", "ADD", 200, 60, "transfer", ("UNPACK",)),
        Stall("transfer", "MOVE", 300, 40, "hash", ()),
    ]


def test_the_drawing_is_to_scale_and_keeps_text_as_text(timeline):
    root = ElementTree.fromstring(timeline_chart([timeline], "<b> & co").svg())
    assert {"<b> & co", "400 cycles", "sample ×2", "ntt", "21%"} <= {each.text for each in root.findall(".//{*}text")}
    bars = {bar.findtext("{*}title"): bar.find("{*}path") for bar in root.findall(".//{*}g[{*}title]")}
    xs = list(map(float, re.findall(r"[ML] (\S+)", bars["NTT: 50 cycles from 150"].get("d"))))
    assert [min(xs), max(xs)] == pytest.approx([LEFT + (RIGHT - LEFT) * cycle / CYCLES for cycle in (150, 200)])
    assert "LOAD waits for hash: 88 cycles from 12" in bars


def test_the_trace_has_each_stall_inside_its_command(timeline):
    events = json.loads(trace_json([timeline], "demo"))["traceEvents"]
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    slices = [(tracks[e["tid"]], e["name"], e["ts"], e["dur"]) for e in events if e["ph"] == "X"]
    assert [rest for track, *rest in slices if track == "arithmetic engine"] == [
        ["LOAD", 12, 138],
        ["waits for hash", 12, 88],
        ["NTT", 150, 50],
        ["ADD", 200, 100],
        ["waits for transfer", 200, 60],
    ]
    assert [(start, start + cycles) for track, _, start, cycles in slices if track == "dma"] == PINS["dma"]
