"""The Arty's USB bridge: an FT2232H, whose channel A is JTAG and whose channel B is the serial line.

Linux gives each channel a serial device, and ends its location with the number of its USB interface.
"""

import os

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from kemsoc.errors import DeviceError

_FT2232H = 0x0403, 0x6010  # vendor and product, which many other makers' boards have too
_JTAG, _UART = ".0", ".1"


def find_arty() -> str:
    """The serial device of the one Arty that is plugged in. Digilent's other boards look the same from here."""
    found = sorted(port.device for port in _channels(_UART) if port.manufacturer in ("Digilent", None))
    if not found:
        raise DeviceError(
            "no Arty is plugged in: no serial port is channel B of a Digilent USB device {:04x}:{:04x}. "
            "Check the cable, which must carry data, or name the port with --target".format(*_FT2232H)
        )
    if len(found) > 1:
        raise DeviceError(f"several Digilent boards are plugged in. Name one with --target: {', '.join(found)}")
    return found[0]


def is_jtag_channel(device: str) -> bool:
    return os.path.realpath(device) in (port.device for port in _channels(_JTAG))


def _channels(interface: str) -> list[ListPortInfo]:
    bridges = (port for port in list_ports.comports() if (port.vid, port.pid) == _FT2232H)
    return [port for port in bridges if (port.location or "").endswith(interface)]
