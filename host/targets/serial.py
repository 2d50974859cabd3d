"""A board on a serial port, or at a pyserial URL. It runs what it was flashed with, and needs no tools."""

import re

from kemsoc.host.api.connection import Connection
from kemsoc.host.link.serial_port import SerialPort
from kemsoc.host.targets.target import Pattern, Target


def _board(url: str) -> Target:
    return Target(name=url, title=url, start=lambda impl, options: Connection(SerialPort(url), "measured"))


SERIAL_PORT = Pattern("a serial port or a pyserial URL", re.compile(r".*[/\\].*|COM\d+", re.IGNORECASE), _board)
