"""Frames on a byte stream: COBS(message || CRC-32), with a zero on each side."""

import zlib

from cobs import cobs

_CHECK_BYTES = 4


def encode(message: bytes) -> bytes:
    return b"\0" + bytes(cobs.encode(message + _check(message))) + b"\0"


class Decoder:
    def __init__(self) -> None:
        self._partial = bytearray()

    def feed(self, data: bytes) -> list[bytes | None]:
        """The messages that these bytes complete, with None for each damaged one. Empty frames are ignored."""
        self._partial += data
        if 0 not in data:
            return []
        *frames, self._partial = self._partial.split(b"\0")
        return [_decode(bytes(frame)) for frame in frames if frame]


def _check(message: bytes) -> bytes:
    return zlib.crc32(message).to_bytes(_CHECK_BYTES, "little")


def _decode(frame: bytes) -> bytes | None:
    try:
        content: bytes = cobs.decode(frame)
    except cobs.DecodeError:
        return None
    message, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
    return message if check == _check(message) else None
