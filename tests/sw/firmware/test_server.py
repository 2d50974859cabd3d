"""Requests that the Python API would never send, and what the server leaves in its memory."""

import time
from pathlib import Path

import pytest

import kemsoc
from kemsoc.host.link import frames
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.messages import DRAW_COINS, HEADER, REPLY, Command, Status
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware import build
from kemsoc.sw.firmware.image import Image
from kemsoc.sw.firmware.sources import largest_call
from tests.sw.firmware.raw_requests import ask

CPA = list(SCHEMES).index("newhope512cpa")


@pytest.fixture(params=["native", "sim"])
def port(request, session_device):
    return session_device(request.param, "c").link.port


@pytest.mark.parametrize(
    ("command", "scheme", "length", "status"),
    [
        (0x55, 0, 64, Status.UNKNOWN_COMMAND),
        (Command.KEYGEN_SHORT, CPA, 32, Status.UNKNOWN_COMMAND),
        (Command.KEYGEN, len(ALL_SCHEMES), 64, Status.UNKNOWN_SCHEME),
        (Command.KEYGEN, CPA, 0, Status.BAD_LENGTH),
        (Command.KEYGEN, CPA, 33, Status.BAD_LENGTH),
        (Command.ENCAPS, CPA, 928, Status.BAD_LENGTH),
        (Command.DECAPS | DRAW_COINS, CPA, 0, Status.UNKNOWN_COMMAND),
        (Command.KEYGEN | DRAW_COINS, CPA, 32, Status.BAD_LENGTH),
        (Command.ENCAPS | DRAW_COINS, CPA, 5000, Status.BAD_LENGTH),
        (Command.DECAPS, CPA, 5000, Status.BAD_LENGTH),
    ],
)
def test_refusals(port, command, scheme, length, status):
    request = HEADER.pack(command, scheme, 7) + b"\x01" * length
    assert ask(port, frames.encode(request)) == (command | REPLY, status, 7)
    assert ask(port, frames.encode(HEADER.pack(Command.HELLO, 0, 8))) == (REPLY, Status.OK, 8)


@pytest.mark.parametrize("target", ["native", "sim"])
def test_an_oversized_request(session_device, target):
    device = session_device(target, "c")
    length = max(largest_call(ALL_SCHEMES[id]) for id in device.schemes) + 16
    request = HEADER.pack(Command.DECAPS, CPA, 7) + b"\x01" * length
    assert ask(device.link.port, frames.encode(request)) == (Command.DECAPS | REPLY, Status.OVERSIZED, 7)
    assert ask(device.link.port, frames.encode(HEADER.pack(Command.HELLO, 0, 8))) == (REPLY, Status.OK, 8)


@pytest.mark.parametrize("frame", [b"\x01\0", b"noise\0", b"\x01" * 20_000 + b"\0", frames.encode(b"ab")], ids=len)
def test_damage_is_reported(port, frame):
    assert ask(port, frame) == (Command.NOTICE | REPLY, Status.DAMAGED, 0)


def test_the_buffers_are_wiped_after_answers_and_refusals():
    program = build.native(schemes=["ml-kem-512"])
    symbols, size = Image.read(program).symbols, largest_call(SCHEMES["ml-kem-512"]) + 16
    port = ProcessPort("the server", [str(program)])

    def wiped():
        base = int(Path(f"/proc/{port.pid}/maps").read_text().partition("-")[0], 16)
        deadline = time.monotonic() + 30  # the server wipes after it has replied
        with open(f"/proc/{port.pid}/mem", "rb", buffering=0) as memory:
            while time.monotonic() < deadline:
                held = b""
                for name in ("buffer", "input", "output"):
                    memory.seek(base + symbols[name])
                    held += memory.read(size)
                if not any(held):
                    return True
        return False

    with kemsoc.Device(port, "measured") as device:
        assert device.schemes == ("ml-kem-512",)
        kem = device.kem("ml-kem-512")
        keys = kem.keygen()
        assert wiped()
        sent = kem.encaps(keys.pk)
        assert wiped()
        kem.decaps(keys.sk, sent.ct)
        assert wiped()
        with pytest.raises(kemsoc.InputError):
            kem.decaps(keys.sk[:-64] + bytes(64), sent.ct)
        assert wiped()
        for frame in (frames.encode(keys.sk * 2), frames.encode(keys.sk)[:-3] + b"\0"):
            ask(port, frame)
            assert wiped()
