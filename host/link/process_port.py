"""A simulator or the native server: a child process, on its standard input and output."""

import math
import os
import selectors
import signal
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NoReturn

from kemsoc.errors import DeviceError
from kemsoc.host.link.port import POLL_SECONDS
from kemsoc.support import interrupts

SILENCE_SECONDS = 10.0  # a simulator that works sends empty frames, so one that is silent this long hangs
EXIT_SECONDS = 5.0  # to finish a waveform
_ERROR_BYTES = 4000


class ProcessPort:
    """The process ends when the port is closed or collected, when Python exits, and by itself if Python is killed."""

    def __init__(self, name: str, command: Sequence[str], cwd: Path | None = None) -> None:
        self.name = name
        with ExitStack() as if_interrupted:
            with interrupts.held():
                self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (_stop closes it)
                self._process = _start(name, command, cwd, self._errors)
                self._stop = weakref.finalize(self, _stop, self._process, self._errors)
                if_interrupted.callback(self._stop)
            if_interrupted.pop_all()
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)
        self._received = bytearray()
        self._silent_polls = 0
        self._failure = f"{name} is closed"

    @property
    def pid(self) -> int:
        return self._process.pid

    def reply_seconds(self, byte_count: int) -> float:
        """A pipe loses nothing, and a process that hangs is caught by its silence."""
        return math.inf

    def write(self, data: bytes) -> None:
        left = memoryview(data)
        while left:
            left = left[self._poll(left) :]

    def read(self) -> bytes:
        if not self._received:
            self._poll(None)
        data = bytes(self._received)
        self._received.clear()
        return data

    def close(self) -> None:
        self._stop()

    def _poll(self, outgoing: memoryview | None) -> int:
        """Moves bytes both ways, so that two full pipes cannot deadlock. Returns how many it wrote."""
        if not self._stop.alive:
            raise DeviceError(self._failure)
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            if outgoing:
                selector.register(self._input, selectors.EVENT_WRITE)
            ready = {key.fd for key, _ in selector.select(POLL_SECONDS)}

        # Counted in polls, not by the clock, so that a suspended machine does not wake to a time-out.
        self._silent_polls = 0 if ready else self._silent_polls + 1
        if self._silent_polls * POLL_SECONDS > SILENCE_SECONDS:
            self._process.kill()
            self._fail(f"hangs: it was silent for {SILENCE_SECONDS:g} s, and has been stopped")
        if self._output in ready:
            data = os.read(self._output, 1 << 16)
            if not data:
                self._died()
            self._received += data
        if outgoing and self._input in ready:
            try:
                return os.write(self._input, outgoing)
            except BrokenPipeError:
                self._died()
        return 0

    def _died(self) -> NoReturn:
        status = _wait(self._process)
        self._fail(f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}")

    def _fail(self, what: str) -> NoReturn:
        self._errors.seek(0)
        said = self._errors.read(_ERROR_BYTES).decode(errors="replace").strip()
        self._failure = f"{self.name} {what}" + (f": {said}" if said else "")
        self._stop()
        raise DeviceError(self._failure) from None


def _start(name: str, command: Sequence[str], cwd: Path | None, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    """In a session of its own: Ctrl-C is Python's to handle, and the next call must still work."""
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, cwd=cwd, bufsize=0, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True
        )
    except OSError as error:
        errors.close()
        raise DeviceError(f"cannot start {name}: {error}") from None


def _wait(process: subprocess.Popen[bytes]) -> int:
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_SECONDS)
    finally:
        process.kill()
    return process.wait()


def _stop(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    """Closed pipes tell the process to exit."""
    for file in (process.stdin, process.stdout, errors):
        if file:
            file.close()
    _wait(process)
