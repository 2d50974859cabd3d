"""A Discovery board that runs an image from its reset vector on."""

import struct
from functools import lru_cache
from pathlib import Path

import unicorn

from kemsoc.sim import mailbox
from kemsoc.sim.cortex_m import peripherals
from kemsoc.sim.cortex_m.core import Core
from kemsoc.sw.firmware.image import Image
from kemsoc.sw.firmware.stm32.chips import RAM_START, Chip

_PERIPHERALS = {"cortex-m0": peripherals.F051, "cortex-m4": peripherals.F407}

_read_image = lru_cache(Image.read)  # a file in the build cache never changes


class Board:
    """The stack is at the bottom of RAM. `spare_ram` adds bytes below it, to learn the needs of an image too large."""

    def __init__(self, chip: Chip, elf: Path, *, spare_ram: int = 0) -> None:
        image = _read_image(elf)
        self.core = Core(chip, image, range(RAM_START - spare_ram, RAM_START + chip.ram_bytes))
        self.peripherals = _PERIPHERALS[chip.core](self.core, self._on_idle, self._on_stopwatch)
        self.call_stack = 0  # the bytes that the last timed call used
        self.lowest_stack = self.core.ram.stop  # the address that any timed call has reached
        self._timing = False
        state = image.symbols["mailbox"]  # its first field
        self.core.uc.hook_add(unicorn.UC_HOOK_MEM_WRITE, self._on_post, begin=state, end=state)
        sp, pc = struct.unpack_from("<II", image.rom)
        self.core.start_at(pc, sp)
        self._serve()

    def request(self, message: bytes) -> bytes:
        """Passes a message and its reply through the server's mailbox."""
        mailbox.deliver(self.core, message)
        return self._serve()

    def transfer(self, data: bytes) -> bytes:
        """Sends bytes to the USART, and returns all that comes back."""
        self.peripherals.receive(data)
        self._serve()
        sent, self.peripherals.sent = self.peripherals.sent, bytearray()
        return bytes(sent)

    def _serve(self) -> bytes:
        """Runs until the server waits for the host. Returns what it has posted meanwhile."""
        reply, self._idle = b"", False
        while not self._idle:
            self.core.run()
            if mailbox.state(self.core) == mailbox.State.REPLYING:
                reply = mailbox.collect(self.core)
        return reply

    def _on_post(self, *access: object) -> None:
        self.core.pause()

    def _on_idle(self) -> None:
        if mailbox.state(self.core) == mailbox.State.WAITING:
            self._idle = True
            self.core.pause()

    def _on_stopwatch(self) -> None:
        """The server reads the counter just before a timed call and just after it, and at no other time."""
        core = self.core
        self._timing = not self._timing
        if self._timing:
            core.paint_stack(core.ram.start)
        else:
            deepest = core.deepest_stack(core.ram.start)
            self.call_stack = core.sp - deepest
            self.lowest_stack = min(self.lowest_stack, deepest)
