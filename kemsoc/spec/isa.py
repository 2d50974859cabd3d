"""The accelerator's commands. The decoder, the driver's header and the reference tables derive from these.

A command is one 32-bit word: the engine in its low bits, then the opcode, then that engine's fields.
"""

from dataclasses import dataclass

from amaranth.lib import data, enum

SEEDS = 8
SEED_LANES = 4  # a seed is four 64-bit lanes
OPERAND_ENTRIES = 1024  # the operand store holds this many entries, in slots of one polynomial
BLOCK_ENTRIES = 256  # the transfer engine counts entries in these blocks
MAX_WIDTH = 14


class Engine(enum.Enum, shape=2):
    HASH = 1
    ARITHMETIC = 2
    TRANSFER = 3


class HashOp(enum.Enum, shape=4):
    START = 0
    ABSORB_SEED = 1
    ABSORB_INPUT = 2
    PAD = 3
    SQUEEZE = 4
    LOAD_SEED = 5
    SEND_SEED = 6
    REPLACE = 7
    SAMPLE = 8
    SEND_KEYSTREAM = 9


class Function(enum.Enum, shape=2):
    SHA3_256 = 0
    SHA3_512 = 1
    SHAKE128 = 2
    SHAKE256 = 3


class Distribution(enum.Enum, shape=3):
    UNIFORM12 = 0
    UNIFORM16 = 1
    UNIFORM16_SIGNED = 2
    BINOMIAL2 = 4
    BINOMIAL3 = 5
    BINOMIAL8 = 6
    BINOMIAL16 = 7


class Batch(enum.Enum, shape=2):
    """How many entries come from each hash."""

    WHOLE = 0
    OF_64 = 1
    OF_256 = 2


class ArithmeticOp(enum.Enum, shape=4):
    LOAD = 0
    ADD = 1
    SCALE = 2
    SCALE_ADD = 3
    NTT = 4
    INTT = 5
    KEEP = 6
    KEEP_STREAM = 7
    MULTIPLY = 8
    FORGET = 9


class Source(enum.Enum, shape=1):
    SAMPLER = 0
    UNPACKER = 1


class Factor(enum.Enum, shape=2):
    ONE = 0
    UNTWIST = 1  # entry by entry, what turns the result of INTT into the true inverse
    MU = 2  # 2^-16
    MU_INVERSE = 3


class TransferOp(enum.Enum, shape=4):
    READ = 0
    PUT_SEED = 1
    PACK = 2
    UNPACK = 3
    CHECK = 4
    ENCODE = 5
    DECODE = 6
    LOOP = 7
    VERDICT = 8
    DITHER = 9
    HELP = 10
    PUT_HINTS = 11
    GET_HINTS = 12
    RECONCILE = 13


class Action(enum.Enum, shape=2):
    """What becomes of the bytes that a command produces. If they are compared, `to_hash` sends those in memory."""

    NONE = 0
    WRITE = 1
    COMPARE = 2  # a difference from memory is secret, and goes to VERDICT
    REQUIRE = 3  # a difference from memory is public, and sets the status bit `rejected`


class Coding(enum.Enum, shape=2):
    RAW = 0
    ROUNDED = 1  # Compress or Decompress
    NEGATED = 2  # minus Decompress
    FLOORED = 3  # Decompress, rounding down


def _layout(op: type[enum.Enum], **fields: tuple[object, int]) -> data.FlexibleLayout:
    fields = {"engine": (Engine, 0), "op": (op, 2), **fields}
    return data.FlexibleLayout(32, {name: data.Field(shape, offset) for name, (shape, offset) in fields.items()})


# Fields that no command uses together may share bits.
HASH = _layout(
    HashOp,
    seed=(range(SEEDS), 6),
    function=(Function, 9),
    distribution=(Distribution, 9),
    other=(range(SEEDS), 9),
    extra=(2, 12),
    batch=(Batch, 14),
    units=(7, 16),
    byte0=(8, 16),
    byte1=(8, 24),
)
ARITHMETIC = _layout(
    ArithmeticOp,
    source=(Source, 6),
    emit=(1, 7),
    factor=(Factor, 8),
    slot=(2, 8),
    scrambled=(1, 10),
    fresh=(1, 10),
)
TRANSFER = _layout(
    TransferOp,
    action=(Action, 6),
    to_hash=(1, 8),
    hold=(1, 9),
    coding=(Coding, 10),
    width=(4, 12),
    units=(7, 16),
    blocks=(7, 16),
)
LAYOUTS = {Engine.HASH: HASH, Engine.ARITHMETIC: ARITHMETIC, Engine.TRANSFER: TRANSFER}


@dataclass(frozen=True)
class Command:
    engine: Engine
    op: enum.Enum
    fields: tuple[str, ...]
    effect: str

    def encode(self, **values: object) -> int:
        """The command word. Fields that are left out are zero."""
        if unknown := set(values) - set(self.fields):
            raise ValueError(f"{self.op.name} has no field {', '.join(sorted(unknown))}")
        return int(LAYOUTS[self.engine].const({"engine": self.engine, "op": self.op, **values}).as_bits())


def _commands(engine: Engine, *rows: tuple[enum.Enum, str, str]) -> dict[str, Command]:
    return {op.name: Command(engine, op, tuple(fields.split()), effect) for op, fields, effect in rows}


COMMANDS = {
    **_commands(
        Engine.HASH,
        (HashOp.START, "function extra byte0", "Clears the sponge. If `extra` is 1, absorbs `byte0`."),
        (HashOp.ABSORB_SEED, "seed", "Absorbs the seed."),
        (HashOp.ABSORB_INPUT, "units", "Absorbs `units` × 32 bytes from the transfer engine."),
        (HashOp.PAD, "extra byte0 byte1", "Absorbs `extra` bytes (none if START had one), and pads."),
        (HashOp.SQUEEZE, "seed", "Sets the seed to the next 32 bytes of the hash."),
        (HashOp.LOAD_SEED, "seed", "Sets the seed to 32 bytes from the transfer engine."),
        (HashOp.SEND_SEED, "seed", "Sends the seed to the transfer engine."),
        (HashOp.REPLACE, "seed other", "Takes a verdict. If there was a difference, copies `other` to the seed."),
        (
            HashOp.SAMPLE,
            "seed distribution extra byte0 byte1 batch",
            "Sends a polynomial to the arithmetic engine. It comes from SHAKE128 (uniform) or SHAKE256 (binomial) of "
            "the seed and `extra` bytes, the last of which counts up with each batch. BINOMIAL16 comes from ChaCha20, "
            "with `byte0` as the first byte of the nonce. Clears the sponge. Uniform entries are not reduced, so they "
            "may only be multiplied.",
        ),
        (
            HashOp.SEND_KEYSTREAM,
            "seed byte0",
            "Sends 32 bytes of ChaCha20, with `byte0` as the last byte of the nonce, to the transfer engine. "
            "Clears the sponge.",
        ),
    ),
    **_commands(
        Engine.ARITHMETIC,
        (ArithmeticOp.LOAD, "source factor emit", "acc = stream · factor"),
        (ArithmeticOp.ADD, "source factor scrambled emit", "acc = acc + stream · factor"),
        (ArithmeticOp.SCALE, "factor scrambled emit", "acc = acc · factor"),
        (ArithmeticOp.SCALE_ADD, "source factor scrambled emit", "acc = acc · factor + stream, for entries up to q"),
        (ArithmeticOp.NTT, "", "acc = NTT(acc)"),
        (ArithmeticOp.INTT, "", "acc = INTT(acc) / UNTWIST; in a complete ring, its words are then scrambled"),
        (ArithmeticOp.KEEP, "slot emit", "operand[slot] = acc"),
        (ArithmeticOp.KEEP_STREAM, "source slot emit", "acc = operand[slot] = stream, for entries below 2q"),
        (ArithmeticOp.MULTIPLY, "source slot fresh emit", "acc = (0 if `fresh` else acc) + stream ⊗ operand[slot]"),
        (ArithmeticOp.FORGET, "", "Wipes the operands, while later commands go on."),
    ),
    **_commands(
        Engine.TRANSFER,
        (TransferOp.READ, "units", "Sends `units` × 32 bytes of memory to the hash engine."),
        (TransferOp.PUT_SEED, "action to_hash", "Puts 32 bytes from the hash engine."),
        (TransferOp.PACK, "blocks width coding action to_hash hold", "Packs emitted entries, and puts the bytes."),
        (TransferOp.UNPACK, "blocks width coding", "Unpacks memory, and sends the entries to the arithmetic engine."),
        (TransferOp.CHECK, "blocks width", "Unpacks memory, and sets `rejected` if a field is q or more."),
        (TransferOp.ENCODE, "coding", "Like UNPACK, for 256 entries of one bit from the hash engine."),
        (TransferOp.DECODE, "", "Sends Decode of an emitted polynomial to the hash engine, and wipes the hints."),
        (TransferOp.LOOP, "blocks width", "Sends emitted entries back to the arithmetic engine."),
        (TransferOp.VERDICT, "", "Tells the hash engine whether any COMPARE has differed. A REPLACE must take it."),
        (TransferOp.DITHER, "", "Takes the 256 random bits of HelpRec from the hash engine."),
        (TransferOp.HELP, "hold", "Computes the hints of an emitted polynomial."),
        (TransferOp.PUT_HINTS, "action", "Packs the hints, and puts the bytes."),
        (TransferOp.GET_HINTS, "", "Unpacks the hints from memory."),
        (TransferOp.RECONCILE, "", "Sends Rec of an emitted polynomial to the hash engine, and wipes the hints."),
    ),
}
