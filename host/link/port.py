"""What the link needs from a byte stream."""

from typing import Protocol

POLL_SECONDS = 0.05


class Port(Protocol):
    """Every failure is a DeviceError."""

    name: str

    def reply_seconds(self, byte_count: int) -> float:
        """How long to wait before an exchange of this many bytes counts as lost."""

    def write(self, data: bytes) -> None: ...

    def read(self) -> bytes:
        """Whatever has arrived. Waits up to POLL_SECONDS for the first byte."""

    def close(self) -> None: ...
