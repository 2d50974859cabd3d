"""Random programs that are sure to end.

Each command is drawn among those that could run now if every earlier one had finished, and whose output has room. So
there is an order in which the engines can go on, whatever their speed. Now and then a command overfills its FIFO, and
is followed by those that make room. The commands depend on `seed` alone, and the secret data on `secret`.
"""

import random

from kemsoc.model import codec
from kemsoc.soc.accel import core
from kemsoc.soc.accel.arithmetic.engine import ArithmeticEngine
from kemsoc.soc.accel.decoder import MAX_BLOCKS, RECONCILIATION
from kemsoc.soc.accel.features import BUTTERFLIES, Features
from kemsoc.soc.accel.transfer.compression import MAX_COMPRESSED, compressed_widths
from kemsoc.spec.isa import (
    BLOCK_ENTRIES,
    COMMANDS,
    LAYOUTS,
    MAX_WIDTH,
    SEED_LANES,
    SEEDS,
    Action,
    Coding,
    Distribution,
    Engine,
    Function,
    Source,
)
from kemsoc.spec.schemes import SEED_BYTES, Layout

from .build import ORIGIN
from .model import eta
from .program import Program

PUBLIC_SEED = 5  # the only one that rejection sampling may use
MAX_UNITS = 2 ** LAYOUTS[Engine.TRANSFER]["units"].width - 1
_BLOCK_WORDS = BLOCK_ENTRIES // BUTTERFLIES
CAPACITY = {
    "to_hash": core.BYTE_FIFO_DEPTH // SEED_LANES,
    "from_hash": core.SEED_FIFO_DEPTH // SEED_LANES,
    "samples": core.ENTRY_FIFO_DEPTH // _BLOCK_WORDS,
    "unpacked": core.ENTRY_FIFO_DEPTH // _BLOCK_WORDS,
    "emitted": (core.ENTRY_FIFO_DEPTH - 3 * ArithmeticEngine.LATENCY) // _BLOCK_WORDS,
}


def random_program(ring, seed, secret=0, *, steps=60, features=None):
    return _Generator(ring, seed, secret, features or Features.of()).generate(steps)


class _Generator:
    def __init__(self, ring, seed, secret, features):
        self.ring, self.features, self.program = ring, features, Program(ring)
        self.model = self.program.model
        self.rng, self.secret = random.Random(f"{ring.name} {seed}"), random.Random(f"{seed} {secret}")
        self.written = []
        # Both flags stay set, so a program in which many comparisons fail would test few of them.
        self.mismatch_rate = self.rng.choice((0, 0.3))

    def generate(self, steps):
        program, rng = self.program, self.rng
        program.load_seed(PUBLIC_SEED, rng.randbytes(SEED_BYTES))
        for seed in rng.sample(self.secret_seeds, 3):
            program.load_seed(seed, self.secret.randbytes(SEED_BYTES))
        # Uneven weights make some FIFOs run full, and others dry.
        names = [name for name in COMMANDS for _ in range(rng.choice((1, 1, 4)))]
        for _ in range(steps):
            while (fields := self.draw(name := rng.choice(names))) is None:
                pass
            self.add(name, **fields)
            self.make_room(CAPACITY)
        self.reveal()
        return program

    @property
    def secret_seeds(self):
        return [seed for seed in range(SEEDS) if seed != PUBLIC_SEED]

    def draw(self, name):
        """Random fields for the command, or None if it cannot run with them now."""
        rng, command = self.rng, COMMANDS[name]
        choices = {
            "seed": self.secret_seeds,
            "other": range(SEEDS),
            "extra": range(2 if name == "START" else 3),
            "distribution": [each for each in Distribution if each in self.features.distributions],
            "units": [1, 1, rng.randint(1, 12), rng.randint(1, MAX_UNITS), MAX_UNITS],
            "slot": range(len(self.model.operands)),
            "blocks": [self.model.blocks, rng.randint(1, MAX_BLOCKS)],
            "width": [self.ring.bits, rng.randint(1, MAX_WIDTH), rng.randint(1, MAX_WIDTH)],
            "byte0": [rng.randrange(256), 255],
            "byte1": [rng.randrange(256), 255],
        }
        fields = {}
        for field in command.fields:
            shape = LAYOUTS[command.engine][field].shape
            fields[field] = rng.choice(choices.get(field) or (range(2) if shape == 1 else list(shape)))
        if name == "SAMPLE" and not eta(fields["distribution"]):
            fields["seed"] = PUBLIC_SEED
        if name == "PACK" and fields["coding"] is not Coding.RAW:
            fields |= {"coding": Coding.ROUNDED, "width": rng.choice(compressed_widths(self.ring.q))}
        if name == "UNPACK" and fields["coding"] is not Coding.RAW:
            fields["width"] = rng.randint(1, MAX_COMPRESSED)
        return fields if self.is_built(name) and self.can_run(name, fields) else None

    def is_built(self, name):
        if name in RECONCILIATION:
            return self.features.reconciliation and self.model.blocks == 4
        return {"SEND_KEYSTREAM": self.features.chacha, "DECODE": self.features.decoding}.get(name, True)

    def can_run(self, name, fields):
        model, sponge, q = self.model, self.model.sponge, self.ring.q
        if "source" in fields:
            blocks = model.source(fields["source"])[: model.blocks]
            bound = {"SCALE_ADD": q, "KEEP_STREAM": 2 * q - 1}.get(name, 2**16)
            if len(blocks) < model.blocks or any(block.bound > bound for block in blocks):
                return False
        absorbing = sponge is not None and sponge.squeezed is None
        match name:
            case "START" | "SAMPLE" | "SEND_KEYSTREAM":  # they clear the sponge, so let most hashes finish
                return sponge is None or bool(sponge.squeezed) or self.rng.random() < 0.1
            case "ABSORB_SEED":
                return absorbing
            case "ABSORB_INPUT":
                return absorbing and len(model.to_hash) >= fields["units"]
            case "PAD":
                return absorbing and not (sponge.prefixed and fields["extra"])
            case "SQUEEZE":
                return sponge is not None and sponge.has_output
            case "LOAD_SEED":
                return bool(model.to_hash)
            case "REPLACE":
                return bool(model.verdicts)
            case "VERDICT":
                return not model.verdicts
            case "MULTIPLY":
                in_rows = self.ring.layout is Layout.ROWS
                return model.operands[fields["slot"]] is not None and not (in_rows and fields["emit"])
            case "PUT_SEED" | "ENCODE" | "DITHER":
                return bool(model.from_hash)
            case "PACK" | "LOOP" | "DECODE" | "HELP" | "RECONCILE":
                return len(model.emitted) >= fields.get("blocks", model.blocks)
        return True

    def add(self, name, **fields):
        """Adds the command, with the buffer that it needs."""
        program, action = self.program, fields.get("action")
        if action is Action.WRITE:
            del fields["action"]
            self.written.append(program.write(name, **fields))
        elif action in (Action.COMPARE, Action.REQUIRE):
            data = bytearray(program.preview(name, **fields))
            rng = self.secret if action is Action.COMPARE else self.rng
            if rng.random() < self.mismatch_rate:
                data[rng.choice((0, -1, rng.randrange(len(data))))] ^= 1 << rng.randrange(8)
            program.add(name, program.place(data), **fields)
        elif name == "CHECK":
            entries = self.entries(self.rng, fields["blocks"], min(self.ring.q, 2 ** fields["width"]))
            if self.rng.random() < self.mismatch_rate:
                entries[self.rng.randrange(len(entries))] = min(self.ring.q, 2 ** fields["width"] - 1)
            program.add(name, program.place(codec.pack(fields["width"], entries)), **fields)
        elif name in ("READ", "UNPACK", "GET_HINTS"):
            width, blocks = {
                "READ": (1, fields.get("units")),
                "UNPACK": (fields.get("width"), fields.get("blocks")),
                "GET_HINTS": (2, self.model.blocks),
            }[name]
            program.add(name, self.input(codec.pack(width, self.entries(self.secret, blocks, 2**width))), **fields)
        else:
            program.add(name, **fields)

    def entries(self, rng, blocks, limit):
        extremes = [min(each, limit - 1) for each in (0, self.ring.q - 1, self.ring.q, limit - 1)]
        return rng.choices(extremes if self.rng.random() < 0.2 else range(limit), k=blocks * BLOCK_ENTRIES)

    def input(self, data):
        """The address of `data`, or at times of what the last write has put."""
        if self.written and self.written[-1].stop - self.written[-1].start >= len(data) and self.rng.random() < 0.3:
            return ORIGIN + self.written[-1].start
        return self.program.place(data)

    def make_room(self, capacity):
        """Takes from each FIFO with commands that need no other, since one engine may be stuck until then."""
        model, program = self.model, self.program
        while len(model.to_hash) > capacity["to_hash"]:
            program.add("START", function=Function.SHAKE128)
            program.add("ABSORB_INPUT", units=min(len(model.to_hash), MAX_UNITS))
            program.add("PAD")
            program.add("SQUEEZE", seed=self.rng.choice(self.secret_seeds))
        while len(model.from_hash) > capacity["from_hash"]:
            program.write("PUT_SEED")
        for name, source in (("samples", Source.SAMPLER), ("unpacked", Source.UNPACKER)):
            while len(model.source(source)) >= max(capacity[name] + 1, model.blocks):
                program.add("ADD", source=source)
        while len(model.emitted) > capacity["emitted"]:
            program.write("PACK", blocks=min(len(model.emitted), MAX_BLOCKS), width=self.ring.bits)

    def reveal(self):
        """Brings what the engines hold into memory. At times it stays, for the wipe to deal with."""
        model, program = self.model, self.program
        if model.verdicts:
            program.add("REPLACE", seed=0, other=1)
        if self.rng.random() < 0.2:
            return
        self.make_room(dict.fromkeys(CAPACITY, 0))
        for slot, operand in enumerate(model.operands):
            if operand is not None:
                program.add("SAMPLE", seed=PUBLIC_SEED, distribution=Distribution.BINOMIAL2, extra=1, byte0=slot)
                program.add("MULTIPLY", source=Source.SAMPLER, slot=slot)
        program.add("SCALE", emit=1)
        program.write_emitted()
        if self.is_built("PUT_HINTS"):
            program.write("PUT_HINTS")
        for seed in self.secret_seeds:
            program.write_seed(seed)
        program.add("VERDICT")
        program.add("REPLACE", seed=0, other=PUBLIC_SEED)
        program.write_seed(0)
