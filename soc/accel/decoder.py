"""Checks each command before it is queued."""

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import (
    BLOCK_ENTRIES,
    COMMANDS,
    LAYOUTS,
    MAX_WIDTH,
    OPERAND_ENTRIES,
    Batch,
    Coding,
    Command,
    Distribution,
    Engine,
)
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import Layout

from .features import RING_SHAPE, Features
from .transfer.compression import MAX_COMPRESSED, compressed_widths

MAX_BLOCKS = OPERAND_ENTRIES // BLOCK_ENTRIES
RECONCILIATION = ("DITHER", "HELP", "PUT_HINTS", "GET_HINTS", "RECONCILE")


def _unused_bits(command: Command) -> int:
    mask = 2**32 - 1
    for name in ("engine", "op", *command.fields):
        field = LAYOUTS[command.engine][name]
        mask &= ~((2**field.width - 1) << field.offset)
    return mask


def _among(value: Value, choices: object) -> Value:
    return Cat(value == choice for choice in choices).any()


class Decoder(wiring.Component):
    """What is wrong with `word`, if anything. Combinational, but a cycle behind `ring`."""

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__({"ring": In(RING_SHAPE), "word": In(32), "cause": Out(Cause)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        features = self._features

        def constant(of: object) -> Value:
            return features.constant(m, self.ring, of)

        hash_, arithmetic, transfer = (data.View(LAYOUTS[engine], self.word) for engine in Engine)
        slots = constant(lambda ring: OPERAND_ENTRIES // ring.n)
        in_rows = constant(lambda ring: ring.layout is Layout.ROWS)
        four_blocks = constant(lambda ring: ring.n == 4 * BLOCK_ENTRIES)
        exact = constant(lambda ring: sum(1 << width for width in compressed_widths(ring.q)))

        raw = transfer.coding == Coding.RAW
        entries = (transfer.blocks != 0) & (transfer.blocks <= MAX_BLOCKS)
        entries &= (transfer.width != 0) & (transfer.width <= MAX_WIDTH)
        valid = {
            "START": hash_.extra <= 1,
            "ABSORB_INPUT": hash_.units != 0,
            "PAD": hash_.extra <= 2,
            "SAMPLE": (hash_.extra <= 2) & _among(hash_.batch, Batch) & _among(hash_.distribution, Distribution),
            "KEEP": arithmetic.slot < slots,
            "KEEP_STREAM": arithmetic.slot < slots,
            # A product of rows finishes its entries out of order.
            "MULTIPLY": (arithmetic.slot < slots) & ~(in_rows & arithmetic.emit),
            "READ": transfer.units != 0,
            "PACK": entries & (raw | ((transfer.coding == Coding.ROUNDED) & (exact >> transfer.width)[0])),
            "UNPACK": entries & (raw | (transfer.width <= MAX_COMPRESSED)),
            "CHECK": entries,
            "LOOP": entries,
            **dict.fromkeys(RECONCILIATION, four_blocks),
        }
        built = {
            "SAMPLE": _among(hash_.distribution, sorted(features.distributions, key=lambda each: each.value)),
            "SEND_KEYSTREAM": Const(features.chacha),
            "DECODE": Const(features.decoding),
            **dict.fromkeys(RECONCILIATION, Const(features.reconciliation)),
        }

        known, sound, present = Signal(), Signal(), Signal()
        with m.Switch(Cat(hash_.engine, hash_.op)):
            for name, command in COMMANDS.items():
                with m.Case(command.encode()):
                    m.d.comb += known.eq(1), present.eq(built.get(name, 1))
                    m.d.comb += sound.eq((self.word & _unused_bits(command) == 0) & valid.get(name, 1))
        with m.If(~known):
            m.d.comb += self.cause.eq(Cause.UNKNOWN_OPCODE)
        with m.Elif(~sound):
            m.d.comb += self.cause.eq(Cause.BAD_OPERAND)
        with m.Elif(~present):
            m.d.comb += self.cause.eq(Cause.UNSUPPORTED)
        return m
