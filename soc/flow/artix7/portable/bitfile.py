"""Configuration frames: as the text that xc7frames2bit reads, and out of the `.bit` file that it writes (UG470)."""

import struct
from collections.abc import Iterator

from . import FlowError
from .database import Database
from .parts import PARTS, Part

Frames = dict[int, int]  # by address. The first word of a frame is the lowest of its number.

FRAME_WORDS = 101
_ECC = 0x1FFF << 32 * 50
_SYNC = bytes.fromhex("aa995566")
_FRAME_ADDRESS, _FRAME_DATA, _ID_CODE = 1, 2, 12
_ID_CODES = {0x0362D093: PARTS["a7-35"], 0x03631093: PARTS["a7-100"]}
_ROW_PADDING = 2  # frames


def frames_text(frames: Frames) -> str:
    return "".join(
        f"0x{address:08X} " + ",".join(f"0x{word:08X}" for word in _words(bits)) + "\n"
        for address, bits in sorted(frames.items())
    )


def parse_frames(text: str) -> Frames:
    rows = (line.split() for line in text.splitlines())
    return {int(address, 16): _frame([int(word, 16) for word in words.split(",")]) for address, words in rows}


def part_of(bitstream: bytes) -> Part:
    code = next((words[0] for register, words in _writes(bitstream) if register == _ID_CODE), None)
    if code not in _ID_CODES:
        raise FlowError("it is not a bitstream for an Arty A7")
    return _ID_CODES[code]


def read_frames(bitstream: bytes, database: Database) -> Frames:
    """The bitstream must write the whole chip in one run, from its first frame."""
    addresses = list(_addresses(database))
    runs, address = [], None
    for register, words in _writes(bitstream):
        if register == _FRAME_ADDRESS:
            address = words[0]
        elif register == _FRAME_DATA:
            runs.append((address, words))
    if [(start, len(words)) for start, words in runs] != [(0, FRAME_WORDS * len(addresses))]:
        raise FlowError("it is compressed, partial or encrypted, so the open tools did not make it")
    words = runs[0][1]
    return {
        address: _frame(words[FRAME_WORDS * number : FRAME_WORDS * (number + 1)]) & ~_ECC
        for number, address in enumerate(addresses)
        if address is not None
    }


def _words(frame: int) -> tuple[int, ...]:
    return struct.unpack(f"<{FRAME_WORDS}I", frame.to_bytes(4 * FRAME_WORDS, "little"))


def _frame(words: list[int] | tuple[int, ...]) -> int:
    return int.from_bytes(struct.pack(f"<{FRAME_WORDS}I", *words), "little")


def _writes(bitstream: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each packet that has data, with its register. A packet of type 2 goes to that of the packet before it."""
    packets = bitstream.partition(_SYNC)[2]
    place, register = 0, 0
    try:
        while place < len(packets):
            (header,) = struct.unpack_from(">I", packets, place)
            count = header & 0x7FFFFFF
            if header >> 29 != 2:
                register, count = header >> 13 & 0x3FFF, header & 0x7FF
            if count:
                yield register, struct.unpack_from(f">{count}I", packets, place + 4)
            place += 4 * (1 + count)
    except struct.error:
        raise FlowError("it is cut short") from None


def _addresses(database: Database) -> Iterator[int | None]:
    """In the order in which the chip counts through them. None is a frame of padding."""
    halves = database.read_json(database.part.name, "part.json")["global_clock_regions"]
    for bus_number, bus in enumerate(("CLB_IO_CLK", "BLOCK_RAM")):
        for half_number, half in enumerate(("top", "bottom")):
            rows = halves[half]["rows"]
            for row in range(len(rows)):
                columns = rows[str(row)]["configuration_buses"][bus]["configuration_columns"]
                for column in range(len(columns)):
                    first = bus_number << 23 | half_number << 22 | row << 17 | column << 7
                    yield from range(first, first + columns[str(column)]["frame_count"])
                yield from [None] * _ROW_PADDING
