"""Turns each transfer command into a route through the engine, and starts its DMA while the one before still runs."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import SLOT_COEFFICIENTS, TRANSFER, Coding, Origin, TransferOp
from kemsoc.spec.schemes import SEED_BYTES

from ..dma.jobs import byte_bits, job_layout
from ..features import HINT_BITS, RING_SHAPE, Features
from .columns import Mode
from .unpacker import WIDTH_BITS

# What the transfer engine's queue holds: a command, or the address for those that follow.
QUEUED = data.StructLayout({"word": 32, "is_address": 1})


class Words(enum.Enum, shape=2):
    """Where a command's words come from."""

    MEMORY = Origin.MEMORY.value
    HASH = Origin.HASH.value
    SAVED = Origin.SAVED.value
    PACKER = 3


def route_layout(features: Features) -> data.StructLayout:
    """A command's steps are words, unless they are `chunked`."""
    blocks = 2 ** TRANSFER["blocks"].width
    most_steps = max(blocks * SLOT_COEFFICIENTS // features.size.codec_lanes, 2 ** TRANSFER["length"].width // 4)
    return data.StructLayout(
        {
            "op": TransferOp,
            "steps": range(most_steps),
            "chunked": 1,
            # The way of the words.
            "words": Words,
            "reports": 1,  # they tell whether a comparison has differed
            "to_memory": 1,
            "offset": byte_bits(features.bus_bits),  # of the address within a word
            "to_hash": 1,
            "save": 1,
            "compare": 1,
            "unpacks": 1,
            # The way of the chunks, which all go through the scaler.
            "from_arithmetic": 1,
            "coding": Coding,
            "width": WIDTH_BITS,
            "check": 1,
            "to_arithmetic": 1,
            "to_columns": 1,
            "mode": Mode,
        }
    )


class Dispatcher(wiring.Component):
    """An address takes a cycle, and a command at least three.

    ring     : In   Gives the length of a polynomial.
    commands : In   Addresses, and checked commands.
    o        : Out  The routes.
    jobs     : Out  For DMA, one for each route that reads or writes memory.
    idle     : Out  There is no command.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(QUEUED)),
                "o": Out(stream.Signature(route_layout(features))),
                "jobs": Out(stream.Signature(job_layout(features.bus_bits))),
                "idle": Out(1),
            }
        )

    def _routes(self, m: Module, command: data.View) -> dict[TransferOp, dict[str, object]]:
        """The fields that are not zero. `blocks` are of 256 coefficients."""
        whole = self._features.constant(m, self.ring, "blocks", lambda ring: ring.n // SLOT_COEFFICIENTS)
        kept = {"to_hash": command.to_hash, "save": command.save}
        put = {**kept, "to_memory": command.to_memory, "compare": command.compare}
        coded = {"coding": command.coding, "width": command.width, "blocks": command.blocks}
        origin = {"words": command.origin.as_value()}
        output = {"chunked": 1, "from_arithmetic": 1, "words": Words.PACKER}
        routes: dict[TransferOp, dict[str, object]] = {
            TransferOp.MOVE: {**origin, **put},
            TransferOp.UNPACK: {**origin, **kept, **coded, "unpacks": 1, "check": command.check, "to_arithmetic": 1},
            TransferOp.PACK: {**output, **put, **coded},
            TransferOp.LOOP: {**output, "blocks": command.blocks, "to_arithmetic": 1},
            TransferOp.REPORT: {"words": Words.PACKER, "reports": 1, "to_hash": 1},
        }
        columns = {"to_columns": 1, "blocks": whole}
        key = {**output, **columns, "width": 1, "to_hash": 1}
        hints = {**columns, "width": HINT_BITS}
        if self._features.decoding:
            routes[TransferOp.DECODE] = {**key, "mode": Mode.DECODE}
        if self._features.reconciliation:
            dither = {**columns, "words": Words.HASH, "unpacks": 1, "width": 1, "blocks": 1}
            put_hints = {**hints, "chunked": 1, "words": Words.PACKER, "to_memory": 1}
            routes |= {
                TransferOp.DITHER: {**dither, "mode": Mode.DITHER},
                TransferOp.HELP: {**output, **columns, "mode": Mode.HELP},
                TransferOp.PUT_HINTS: {**put_hints, "mode": Mode.PUT_HINTS},
                TransferOp.GET_HINTS: {**hints, "words": Words.MEMORY, "unpacks": 1, "mode": Mode.GET_HINTS},
                TransferOp.RECONCILE: {**key, "mode": Mode.RECONCILE},
            }
        return routes

    def elaborate(self, platform: object) -> Module:
        m = Module()
        features, route, job = self._features, self.o.payload, self.jobs.payload
        command = TRANSFER(self.commands.payload.word)

        decoded = Signal.like(route)
        blocks = Signal.like(command.blocks)
        m.d.comb += decoded.op.eq(command.op)
        m.d.comb += decoded.offset.eq(job.address)
        with m.Switch(command.op):
            for op, fields in self._routes(m, command).items():
                with m.Case(op):
                    for name, value in fields.items():
                        m.d.comb += Value.cast(blocks if name == "blocks" else decoded[name]).eq(value)

        # A block of one-bit fields is as long as a seed. This product is too small to spend a DSP block on.
        seeds = sum(Mux(bit, decoded.width << place, 0) for place, bit in enumerate(blocks))
        length = Mux(command.op == TransferOp.MOVE, command.length, seeds * SEED_BYTES)
        words = Signal.like(job.words)
        m.d.comb += words.eq(length >> byte_bits(features.bus_bits))
        with m.If(decoded.chunked):
            m.d.comb += decoded.steps.eq(blocks * (SLOT_COEFFICIENTS // features.size.codec_lanes))
        with m.Elif(command.op == TransferOp.REPORT):
            m.d.comb += decoded.steps.eq(features.size.hash_bits // features.bus_bits)
        with m.Else():
            m.d.comb += decoded.steps.eq(words)

        m.d.comb += job.write.eq(route.to_memory)
        with m.FSM():
            with m.State("Idle"):
                m.d.comb += self.commands.ready.eq(1)
                m.d.comb += self.idle.eq(1)
                m.d.sync += route.eq(decoded)
                m.d.sync += job.words.eq(words)
                with m.If(self.commands.valid & self.commands.payload.is_address):
                    m.d.sync += job.address.eq(self.commands.payload.word)
                with m.Elif(self.commands.valid):
                    m.next = "Requesting"

            with m.State("Requesting"):
                m.d.comb += self.jobs.valid.eq(route.to_memory | (route.words == Words.MEMORY))
                with m.If(self.jobs.ready | ~self.jobs.valid):
                    m.next = "Offering"

            with m.State("Offering"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "Idle"
        return m
