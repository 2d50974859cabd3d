"""Reads a user's file, up to a limit, and puts its name in every message about it."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kemsoc.errors import InputError

MEGABYTE = 1 << 20

_GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def about(subject: Path | str) -> Iterator[None]:
    """Begins the message of an InputError with a file, or with a place in one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def read(path: Path, megabytes: int) -> bytes:
    limit = megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            # A pipe does not know its size, so the read is bounded too.
            if os.fstat(file.fileno()).st_size > limit or len(data := file.read(limit + 1)) > limit:
                raise InputError(f"it is too large: the limit is {megabytes} MB")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if not data:
        raise InputError("it is empty")
    return data


def read_unpacked(path: Path, megabytes: int) -> bytes:
    """The file may be gzipped, whatever its name."""
    data, limit = read(path, megabytes), megabytes * MEGABYTE
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            # Seeking unpacks without keeping anything, so a file that is too large costs no memory.
            if file.seek(limit + 1) > limit:
                raise InputError(f"it is too large once unpacked: the limit is {megabytes} MB")
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error):
        raise InputError("its gzip data is damaged or cut short") from None
