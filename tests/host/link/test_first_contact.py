"""What a user meets on first plugging a board in. Each port is a pseudo-terminal, with the native server behind it."""

import fcntl
import os
import select
import shutil
import subprocess
import termios
import threading
import time
import tty
from contextlib import ExitStack, contextmanager

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

import kemsoc
from kemsoc.host.link import serial_port
from kemsoc.sw.firmware import build

NOBODY = 65534


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def line(stack):
    """Gives the far end of a new serial line, and the name of the near end."""

    def new():
        far, near = os.openpty()
        stack.callback(os.close, far)
        stack.callback(os.close, near)
        tty.setraw(near)
        return far, os.ttyname(near)

    return new


@pytest.fixture
def run(stack):
    def start(command, **files):
        process = stack.enter_context(subprocess.Popen(command, **files))
        stack.callback(process.kill)
        return process

    return start


@pytest.fixture(scope="module")
def server():
    return build.native(sanitize=True)


@pytest.fixture
def usb(monkeypatch):
    """Lists a port as pyserial does from Linux's sysfs."""
    ports = []
    monkeypatch.setattr(list_ports, "comports", lambda: ports)

    def plug_in(device, location, manufacturer="Digilent", ids=(0x0403, 0x6010)):
        ports.append(port := ListPortInfo(device))
        port.location, port.manufacturer, (port.vid, port.pid) = location, manufacturer, ids

    return plug_in


@pytest.fixture
def failure(monkeypatch):
    monkeypatch.setattr(serial_port, "CALL_SECONDS", 0.05)

    def message(target):
        with pytest.raises(kemsoc.DeviceError) as caught:
            kemsoc.connect(target)
        return str(caught.value)

    return message


def test_a_board_that_resets_as_its_port_opens_is_asked_again_soon(line, run, server, stack):
    far, name = line()
    moments = []

    def lose_the_first_request():
        for _ in range(2):
            select.select([far], [], [], 10)
            moments.append(time.monotonic())
            if len(moments) == 1:
                os.read(far, 100)
        run([server], stdin=far, stdout=far)

    board = threading.Thread(target=lose_the_first_request)
    board.start()
    stack.callback(board.join)
    with kemsoc.connect(name) as device:
        assert "ml-kem-768" in device.schemes
    assert moments[1] - moments[0] < serial_port.CALL_SECONDS / 2


def test_arty_is_the_only_channel_b_of_a_digilent_bridge(line, usb, failure):
    (_, jtag), (_, uart), (_, other) = line(), line(), line()
    usb(jtag, "1-2:1.0")
    usb(other, "1-3:1.1", manufacturer="1BitSquared")
    usb(other, "1-4.1", ids=(0x0403, 0x6015))
    assert "no Arty is plugged in" in failure("arty")

    usb(other, "1-5:1.1")
    usb(uart, "1-2:1.1")
    assert all(words in failure("arty") for words in ("several", uart, other))


def test_an_exchange_on_the_target_arty(line, run, server, usb):
    (_, jtag), (far, uart) = line(), line()
    usb(jtag, "1-2.1:1.0")
    usb(uart, "1-2.1:1.1")
    run([server], stdin=far, stdout=far)
    with kemsoc.connect("arty") as device:
        kem = device.kem("ml-kem-768")
        keys = kem.keygen()
        sent = kem.encaps(keys.pk)
        assert kem.decaps(keys.sk, sent.ct).ss == sent.ss


def test_the_jtag_channel_is_named_even_through_a_link(line, usb, failure, tmp_path):
    _, name = line()
    assert "does not answer" in failure(name)
    usb(name, "1-2:1.0")
    (tmp_path / "if00-port0").symlink_to(name)
    assert "JTAG channel" in failure(tmp_path / "if00-port0")


@pytest.mark.parametrize("speed", [termios.B115200, termios.B1000000], ids=["its default rate", "our rate"])
def test_a_litex_bios_is_named(line, failure, stack, speed):
    far, name = line()
    done = threading.Event()

    def bios():
        """At another rate than its own, the host hears only noise from it."""
        while not done.is_set():
            if select.select([far], [], [], 0.01)[0]:
                typed = os.read(far, 100)
                if termios.tcgetattr(far)[5] != speed:
                    os.write(far, b"\x80\0\xf8")
                elif b"\n" in typed:
                    os.write(far, b"\n\rCommand not found\n\r\x1b[92;1mlitex\x1b[0m> ")

    board = threading.Thread(target=bios)
    board.start()
    stack.callback(board.join)
    stack.callback(done.set)
    assert "LiteX BIOS" in failure(name)


@pytest.mark.parametrize("locks", [True, False])
def test_the_program_that_holds_the_port_is_named(line, run, failure, locks):
    _, name = line()
    held = os.open(name, os.O_RDWR | os.O_NOCTTY)
    if locks:
        fcntl.flock(held, fcntl.LOCK_EX)
    terminal = run(["sleep", "60"], stdin=held)
    os.close(held)
    assert f"busy, since sleep (process {terminal.pid}) has it open" in failure(name)


@contextmanager
def ordinary_user():
    """Root may open any port."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_port_in_exclusive_mode_is_busy(line, failure, stack):
    _, name = line()
    os.chmod(name, 0o666)
    held = os.open(name, os.O_RDWR | os.O_NOCTTY)
    stack.callback(os.close, held)
    fcntl.ioctl(held, termios.TIOCEXCL)
    with ordinary_user():
        assert "busy, since another program" in failure(name)


def test_the_group_that_may_open_the_port_is_named(line, failure):
    _, name = line()
    os.chmod(name, 0o060)
    advice = "the group"
    if os.geteuid() == 0:  # no other user can give a terminal away
        shutil.chown(name, group="dialout")
        advice = "sudo usermod -aG dialout $USER"
    with ordinary_user():
        assert advice in failure(name)
