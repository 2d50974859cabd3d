"""A simulator that dies, hangs or is forgotten leaves no process behind."""

import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import kemsoc
from kemsoc.host.link import process_port
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.host.targets import open_device
from tests.security.aftermath import become_a_job

BUSY_SCRIPT = """
from kemsoc.host.targets import open_device
device = open_device("sim", impl="c")
print(device.link.port.pid, flush=True)
while True:
    device.kem("ml-kem-1024").keygen()
"""


def runs(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture(params=["native", "sim"])
def device(request):
    with open_device(request.param, impl="c") as device:
        yield device


def test_death(device):
    pid = device.link.port.pid
    os.kill(pid, signal.SIGKILL)
    for _ in range(2):
        with pytest.raises(kemsoc.DeviceError, match="was killed"):
            device.kem("ml-kem-512").keygen()
    assert not Path(f"/proc/{pid}").exists()


def test_hang(device, monkeypatch):
    monkeypatch.setattr(process_port, "SILENCE_SECONDS", 0.3)
    pid = device.link.port.pid
    os.kill(pid, signal.SIGSTOP)
    with pytest.raises(kemsoc.DeviceError, match="hangs"):
        device.kem("ml-kem-512").keygen()
    assert not Path(f"/proc/{pid}").exists()


def test_a_hang_is_caught_while_writing(monkeypatch):
    monkeypatch.setattr(process_port, "SILENCE_SECONDS", 0.3)
    with pytest.raises(kemsoc.DeviceError, match="hangs"):
        ProcessPort("the sleeper", ["sleep", "60"]).write(bytes(1 << 22))


def test_two_full_pipes_do_not_deadlock():
    port, data, received = ProcessPort("the echo", ["cat"]), os.urandom(1 << 22), b""
    port.write(data)
    while len(received) < len(data):
        received += port.read()
    port.close()
    assert received == data


def test_last_words_are_passed_on():
    port = ProcessPort("the quitter", ["sh", "-c", "echo no ROM >&2; exit 3"])
    with pytest.raises(kemsoc.DeviceError, match="the quitter exited with status 3: no ROM"):
        kemsoc.Device(port, "simulated")


def test_garbage_collection_ends_the_process_once_no_kem_needs_it():
    device = open_device("native")
    pid, kem = device.link.port.pid, device.kem("kyber512")
    del device
    gc.collect()
    assert len(kem.keygen().pk) == 800
    del kem
    gc.collect()
    assert not Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_busy_simulator_ends_with_its_parent(ending):
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_SCRIPT],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=become_a_job,
    ) as parent:
        pid = int(parent.stdout.readline())
        time.sleep(0.1)
        assert runs(pid)
        parent.send_signal(ending)
    deadline = time.monotonic() + 30
    while runs(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not runs(pid)
