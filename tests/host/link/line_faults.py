"""What a bad line can make of one byte."""

FAULTS = {
    "lost": lambda byte: b"",
    "doubled": lambda byte: bytes([byte, byte]),
    "flipped": lambda byte: bytes([byte ^ 0x10]),
    "zeroed": lambda byte: b"\0",
}
