"""The outcome of one check of a tool or a device."""

from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.errors import DeviceError, ToolError


@dataclass(frozen=True)
class Check:
    """The fields are public: they are the keys of the JSON output."""

    name: str
    ok: bool
    detail: str

    @classmethod
    def of(cls, name: str, probe: Callable[[], str]) -> "Check":
        try:
            return cls(name, True, probe())
        except (ToolError, DeviceError) as error:
            return cls(name, False, str(error))
