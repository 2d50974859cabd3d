"""A list of commands, with the memory that they start from and the model that has run them."""

import copy
import random
from functools import cache

from kemsoc.model import codec
from kemsoc.soc.accel.features import ENTRY_BITS
from kemsoc.spec.isa import COMMANDS, LAYOUTS, Action, Coding, Source
from kemsoc.spec.schemes import SEED_BYTES

from .build import ORIGIN, SIZE
from .model import Model

_GUARD_BYTES = random.Random("guard").randbytes(SIZE)


@cache
def _encode(name, **fields):
    return COMMANDS[name].encode(**fields)


class Program:
    """Buffers take each alignment in turn, with guard bytes between them."""

    def __init__(self, ring):
        self.ring, self.initial, self.model = ring, bytearray(_GUARD_BYTES), Model(ring, _GUARD_BYTES)
        self.commands = []  # the word, and the address to write before it, if any
        self._listing, self._free = [], ORIGIN

    def __str__(self):
        return "\n".join([f"begin {self.ring.name}", *self._listing])

    def add(self, name, at=None, **fields):
        """Fields that are left out are zero."""
        word = _encode(name, **fields)
        self._execute(self.model, name, word, at)
        self.commands.append((word, at))
        shown = (f"{field}={getattr(value, 'name', value)}" for field, value in fields.items())
        self._listing.append(" ".join([name, *shown, *([] if at is None else [f"at {at:#x}"])]))

    def preview(self, name, **fields):
        """The bytes that a command would put."""
        model = copy.copy(self.model)
        vars(model).update({name: value.copy() for name, value in vars(model).items() if isinstance(value, list)})
        self._execute(model, name, _encode(name, **{**fields, "action": Action.NONE}), None)
        return model.last_put

    def reserve(self, length):
        """The address of a new buffer."""
        address = self._free
        self._free += length + 9
        assert self._free <= ORIGIN + SIZE
        return address

    def place(self, data, address=None):
        """The address of a buffer that holds `data` from the start. No earlier command may have used it."""
        address = self.reserve(len(data)) if address is None else address
        for memory in (self.initial, self.model.memory):
            memory[address - ORIGIN : address - ORIGIN + len(data)] = data
        return address

    def write(self, name, **fields):
        """Adds a command that puts its bytes into a new buffer, and returns that buffer's slice of the window."""
        length = len(self.preview(name, **fields))
        address = self.reserve(length)
        self.add(name, address, action=Action.WRITE, **fields)
        return slice(address - ORIGIN, address - ORIGIN + length)

    def load_seed(self, seed, value):
        self.add("READ", self.place(value), units=1)
        self.add("LOAD_SEED", seed=seed)

    def write_seed(self, seed):
        self.add("SEND_SEED", seed=seed)
        return self.write("PUT_SEED")

    def feed(self, name, entries, width=ENTRY_BITS, coding=Coding.RAW, **fields):
        """Adds an arithmetic command, with these entries as its stream."""
        data = codec.pack(width, entries)
        self.add("UNPACK", self.place(data), blocks=len(data) // SEED_BYTES // width, width=width, coding=coding)
        self.add(name, source=Source.UNPACKER, **fields)

    def write_emitted(self, width=ENTRY_BITS, coding=Coding.RAW):
        return self.write("PACK", blocks=self.model.blocks, width=width, coding=coding)

    @staticmethod
    def _execute(model, name, word, at):
        command = COMMANDS[name]
        decoded = LAYOUTS[command.engine].from_bits(word)
        model.address = model.address if at is None else at
        getattr(model, name.lower())(**{field: decoded[field] for field in command.fields})
