"""The path to a board: pyserial, a pseudo-terminal, and the simulated SoC's real UART at bit level."""

import os
import subprocess
import tty

import pytest

import kemsoc
from kemsoc.host.link import serial_port
from kemsoc.sim import verilator


@pytest.fixture
def terminal():
    """The far end of a serial line, and the name of the near end."""
    far, near = os.openpty()
    tty.setraw(near)
    yield far, os.ttyname(near)
    os.close(near)
    os.close(far)


@pytest.fixture
def board(terminal, monkeypatch):
    monkeypatch.setattr(serial_port, "CALL_SECONDS", 120)  # a simulation is some hundred times slower than a board
    far, name = terminal
    simulation = verilator.simulation("c", uart=True)
    with subprocess.Popen(simulation.command, cwd=simulation.cwd, stdin=far, stdout=far) as process:
        yield name
        process.kill()


def test_a_board_answers_as_native_does(board, session_device):
    native = session_device("native", "c").kem("newhope512cpa")
    keys = native.keygen()
    sent = native.encaps(keys.pk)
    with kemsoc.connect(board) as device:
        assert (device.cycle_kind, device.clock_hz) == ("measured", 100_000_000)
        assert device.kem("newhope512cpa").decaps(keys.sk, sent.ct).ss == sent.ss


def test_a_board_runs_only_what_was_flashed(board):
    with pytest.raises(kemsoc.InputError, match=r"one of c, which is what .* was flashed with"):
        kemsoc.connect(board, impl="accel")
    with kemsoc.connect(board, impl="c") as device:
        assert "ml-kem-768" in device.schemes


def test_a_silent_port_and_one_that_echoes_are_reported(terminal, monkeypatch):
    monkeypatch.setattr(serial_port, "CALL_SECONDS", 0.05)
    for target in (terminal[1], "loop://"):
        with pytest.raises(kemsoc.DeviceError, match="does not answer"):
            kemsoc.connect(target)


def test_a_missing_port_is_reported(tmp_path):
    with pytest.raises(kemsoc.DeviceError, match=r"cannot open .*ttyUSB9.*No such file"):
        kemsoc.connect(str(tmp_path / "ttyUSB9"))


def test_the_environment_chooses_the_baud_rate(monkeypatch):
    monkeypatch.setenv("KEMSOC_BAUDRATE", "115200")
    assert serial_port.SerialPort("loop://")._serial.baudrate == 115200
    monkeypatch.setenv("KEMSOC_BAUDRATE", "fast")
    with pytest.raises(kemsoc.InputError, match="KEMSOC_BAUDRATE"):
        kemsoc.connect("loop://")
