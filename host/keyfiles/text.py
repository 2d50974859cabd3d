"""Text and hex, as editors, terminals and other tools save them."""

import codecs
import re

from kemsoc.errors import InputError

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")
_END_OF_FILE = "\x1a"  # which DOS tools append
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_SAMPLE = 4096

# Markdown's code fence comes along when text is copied from a page, and counts as a comment.
COMMENT = r"(?:#|//|;|```).*|/\*(?s:.*?)(?:\*/|\Z)"
_LONE_DIGIT = re.compile(r"\b0[xX](?=[0-9a-fA-F][ \t]*(?:[,: \t]|\s*\Z))")
_PREFIX = re.compile(r"\b0[xX]")
_SEPARATORS = re.compile(r"[\s:,]+")
_NOT_HEX = re.compile(r"[^0-9a-fA-F\s:,]")


def decode(data: bytes) -> str:
    """Never fails: only ASCII carries meaning, and a comment may be in any code page. Lines end in a line feed."""
    text = _INVISIBLE.sub("", data.decode(_encoding(data), errors="replace"))
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip(_END_OF_FILE)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if not any(data[1:16:2]):
        return "utf-16-le" if len(data) > 1 else "utf-8"
    return "utf-8" if any(data[0:16:2]) else "utf-16-be"


def is_binary(text: str) -> bool:
    return _CONTROL.search(text) is not None


def is_mostly_ascii(text: str) -> bool:
    """Even 64 random bytes, the shortest key, pass for this less than once in 2^50."""
    sample = text[:_SAMPLE]
    return 8 * sum(" " <= letter <= "~" or letter in "\t\n" for letter in sample) >= 7 * len(sample)


def without_comments(text: str) -> str:
    """Keeps the line numbers."""
    return re.sub(COMMENT, lambda comment: "\n" * comment[0].count("\n"), text)


def from_hex(text: str) -> bytes:
    """Digits in either case and any wrapping, with `0x`, colons or commas."""
    digits = _PREFIX.sub("  ", _LONE_DIGIT.sub(" 0", text))  # 0x5 is a whole byte
    if stray := _NOT_HEX.search(digits):
        line = digits.count("\n", 0, stray.start()) + 1
        column = stray.start() - digits.rfind("\n", 0, stray.start())
        place = f"line {line}, column {column}" if "\n" in digits else f"character {column}"
        raise InputError(f"{place} is not a hex digit")
    digits = _SEPARATORS.sub("", digits)
    if len(digits) % 2:
        raise InputError(f"it has an odd number of hex digits, {len(digits)}")
    return bytes.fromhex(digits)
