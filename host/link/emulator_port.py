"""A port to a board that is emulated in this process."""

from typing import Protocol

from kemsoc.errors import DeviceError
from kemsoc.host.link import frames


class Emulator(Protocol):
    def request(self, message: bytes) -> bytes:
        """Hands a whole message to the server, and runs it until it has replied."""

    def transfer(self, data: bytes) -> bytes:
        """The same for bytes on its serial line."""


class EmulatorPort:
    """The emulator runs within `write`. Unless `uart` is set, frames are decoded here and go through the mailbox."""

    def __init__(self, name: str, emulator: Emulator, *, uart: bool = False) -> None:
        self.name = name
        self._emulator: Emulator | None = emulator
        self._uart = uart
        self._decoder = frames.Decoder()
        self._output = b""

    def reply_seconds(self, byte_count: int) -> float:
        return 1.0  # by then, whatever will come has come

    def write(self, data: bytes) -> None:
        if self._emulator is None:
            raise DeviceError(f"{self.name} has stopped; connect again")
        try:
            if self._uart:
                self._output += self._emulator.transfer(data)
            else:
                for message in filter(None, self._decoder.feed(data)):
                    self._output += frames.encode(self._emulator.request(message))
        except BaseException:  # a fault, or Ctrl-C, leaves the server in the middle of a call
            self.close()
            raise

    def read(self) -> bytes:
        data, self._output = self._output, b""
        return data

    def close(self) -> None:
        self._emulator = None
