"""`open_device` under its first name, which scripts may have taken from the manual."""

from kemsoc.host.targets import open_device

__all__ = ["open_device"]
