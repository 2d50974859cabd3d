"""A board on a serial port, or at a pyserial URL. It runs what it was flashed with, and needs no tools."""

import re

from kemsoc.host.api.connection import Connection
from kemsoc.host.link import usb
from kemsoc.host.link.serial_port import SerialPort
from kemsoc.host.targets.target import Pattern, Target


def _board(url: str) -> Target:
    return Target(name=url, title=url, start=lambda impl, options: Connection(SerialPort(url), "measured"))


def _arty(name: str) -> Target:
    return Target(
        name="arty", title="Arty A7", start=lambda impl, options: Connection(SerialPort(usb.find_arty()), "measured")
    )


ARTY = Pattern("arty (a board on USB)", re.compile("arty", re.IGNORECASE), _arty)
SERIAL_PORT = Pattern("a serial port or a pyserial URL", re.compile(r".*[/\\].*|COM\d+", re.IGNORECASE), _board)
