"""Runs the transfer commands."""

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import BLOCK_ENTRIES, TRANSFER, Action, Coding, TransferOp

from ..features import BUTTERFLIES, RING_SHAPE, WORD, Features
from ..gather import Gather
from ..pipeline import delayed
from ..skid import SkidBuffer
from .columns import Columns, Mode
from .compression import MAX_DOUBLED, Decompressor, DoubleCompressor
from .dma import MAX_WORDS, WISHBONE, Dma
from .packing import PAIR, Packer, Unpacker

ADDRESSED = data.StructLayout({"command": TRANSFER, "address": 32})
UNIT_WORDS = 8  # 32 bytes; also 256 entries of one bit
BLOCK_PAIRS = BLOCK_ENTRIES // 2
WORD_PAIRS = BUTTERFLIES // 2


class Words(enum.Enum, shape=2):
    """Where a command's words come from."""

    MEMORY = 0
    HASH = 1
    PACKER = 2


class Pairs(enum.Enum, shape=2):
    """Where unpacked entries go."""

    NOWHERE = 0
    ARITHMETIC = 1
    CHECK = 2
    COLUMNS = 3


class Route(data.Struct):
    words: Words
    action: Action
    to_hash: 1
    unpacked: Pairs
    emitted: 1  # takes entries from the arithmetic engine
    doubled: 1  # four of them a cycle
    through_columns: 1  # the packer's entries come from there
    mode: Mode
    coding: Coding
    width: 4
    units: 7  # the words are units × width × 8
    blocks: 7  # of entries


class TransferEngine(wiring.Component):
    """Routes each command through the units that it needs: one command at a time, and at most a word a cycle.

    Entries go two a cycle, or four into narrow fields.

    entries ─┬─► compress ─┬─► pack ─┐           ┌─► memory: write or compare
             └─► columns ──┘         ├─► words ──┼─► hash engine
               hash engine, memory ──┘           └─► unpack ─► decompress ─► entries, check or columns
    """

    def __init__(self, features: Features, window: tuple[int, ...]) -> None:
        self._features, self._window = features, window
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(ADDRESSED)),
                "from_hash": In(stream.Signature(64)),
                "to_hash": Out(stream.Signature(64)),
                "verdict": Out(stream.Signature(1)),
                "i": In(stream.Signature(WORD)),
                "hold": Out(1),
                "rewind": Out(1),
                "o": Out(stream.Signature(WORD)),
                "bus": Out(WISHBONE),
                "rejected": Out(1),
                "outside": Out(1),
                "bus_error": Out(1),
                "idle": Out(1),
                "clean": Out(1),
                "coding": Out(1),
            }
        )

    def _decode(self, m: Module, command: data.View) -> data.View:
        route = Signal(Route)
        blocks = self._features.constant(m, self.ring, lambda ring: ring.n // BLOCK_ENTRIES)
        given = {"width": command.width, "units": command.blocks, "blocks": command.blocks}
        put = {"action": command.action, "to_hash": command.to_hash}
        packed = {"words": Words.PACKER, "emitted": 1}
        decided = {**packed, "through_columns": 1, "to_hash": 1, "blocks": blocks}
        hints = {"width": 2, "units": blocks, "blocks": blocks}
        routes = {
            TransferOp.READ: {"to_hash": 1, "units": command.units},
            TransferOp.PUT_SEED: {**put, "words": Words.HASH},
            TransferOp.PACK: {**given, **put, **packed, "doubled": command.width <= MAX_DOUBLED},
            TransferOp.UNPACK: {**given, "unpacked": Pairs.ARITHMETIC},
            TransferOp.CHECK: {**given, "unpacked": Pairs.CHECK},
            TransferOp.ENCODE: {"words": Words.HASH, "unpacked": Pairs.ARITHMETIC},
            TransferOp.LOOP: {**given, **packed, "unpacked": Pairs.ARITHMETIC},
            TransferOp.VERDICT: {"words": Words.HASH, "units": 0},
        }
        if self._features.decoding:
            routes[TransferOp.DECODE] = {**decided, "mode": Mode.DECODE}
        if self._features.reconciliation:
            routes |= {
                TransferOp.DITHER: {"words": Words.HASH, "unpacked": Pairs.COLUMNS, "mode": Mode.DITHER},
                TransferOp.HELP: {**decided, "units": 0, "mode": Mode.HELP},
                TransferOp.PUT_HINTS: {
                    **hints,
                    **put,
                    "words": Words.PACKER,
                    "through_columns": 1,
                    "mode": Mode.PUT_HINTS,
                },
                TransferOp.GET_HINTS: {**hints, "unpacked": Pairs.COLUMNS, "mode": Mode.GET_HINTS},
                TransferOp.RECONCILE: {**decided, "mode": Mode.RECONCILE},
            }
        m.d.comb += route.width.eq(1), route.units.eq(1), route.blocks.eq(1), route.coding.eq(command.coding)
        with m.Switch(command.op):
            for op, fields in routes.items():
                with m.Case(op):
                    m.d.comb += [route[name].eq(value) for name, value in fields.items()]
        return route

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.dma = dma = Dma(self._window)
        m.submodules.compressor = compressor = DoubleCompressor(self._features)
        m.submodules.packer = packer = Packer()
        m.submodules.unpacker = unpacker = Unpacker()
        m.submodules.decompressor = decompressor = Decompressor(self._features)
        wiring.connect(m, dma.bus, wiring.flipped(self.bus))
        # Without it, a full FIFO after the decompressor would stall the FIFOs before the unpacker in the same cycle.
        m.submodules.unpacked = unpacked = SkidBuffer(PAIR)
        wiring.connect(m, unpacker.o, unpacked.i)
        wiring.connect(m, unpacked.o, decompressor.i)
        m.d.comb += self.outside.eq(dma.outside), self.bus_error.eq(dma.bus_error), self.clean.eq(dma.clean)

        route, op, address = Signal(Route), Signal(TransferOp), Signal(32)
        for coder in (compressor, decompressor):
            m.d.comb += coder.ring.eq(self.ring), coder.width.eq(route.width), coder.coding.eq(route.coding)
        m.d.comb += unpacker.width.eq(route.width)
        m.d.sync += packer.width.eq(Mux(route.doubled, 2 * route.width, route.width))
        words_left = Signal(range(MAX_WORDS + 1))
        pairs_to_take, pairs_to_give = (
            Signal(range(BLOCK_PAIRS * 2 ** len(route.blocks)), name=name)
            for name in ("pairs_to_take", "pairs_to_give")
        )
        starts, differs, more_words = Signal(), Signal(), Signal()

        # Entries on their way to the packer. PUT_HINTS takes none, and only counts.
        taken = stream.Signature(PAIR).create()
        pairs = data.ArrayLayout(PAIR, WORD_PAIRS)(self.i.payload.as_value())
        rest, step = pairs_to_take % WORD_PAIRS, Mux(route.doubled, 2, 1)
        m.d.comb += taken.payload.eq(Array(pairs[-left % WORD_PAIRS].as_value() for left in range(WORD_PAIRS))[rest])
        m.d.comb += taken.valid.eq((pairs_to_take != 0) & (self.i.valid | ~route.emitted))
        with m.If(taken.valid & taken.ready):
            m.d.sync += pairs_to_take.eq(pairs_to_take - step)
            m.d.comb += self.i.ready.eq((rest == step) & route.emitted)
        m.d.comb += compressor.i.payload.eq(Cat(taken.payload, Mux(rest[1], pairs[3], pairs[1])))
        m.d.comb += compressor.i.valid.eq(taken.valid & ~route.through_columns), compressor.both.eq(route.doubled)
        m.d.comb += taken.ready.eq(compressor.i.ready)
        wiring.connect(m, compressor.o, packer.i)

        # Words. One moves when its source has it and all its takers are ready.
        compares = (route.action == Action.COMPARE) | (route.action == Action.REQUIRE)
        # The handshake reaches from FIFO to FIFO in one cycle, so all its terms are registers.
        writes = delayed(m, route.action == Action.WRITE)
        unpacks = delayed(m, route.unpacked != Pairs.NOWHERE)
        reads = delayed(m, compares | (route.words == Words.MEMORY))
        from_hash = delayed(m, route.words == Words.HASH)
        from_packer = delayed(m, route.words == Words.PACKER)
        odd, low = words_left[0], Signal(32)
        made = Mux(from_hash, self.from_hash.payload.word_select(odd, 32), packer.o.payload)
        word = Mux(reads, dma.o.payload, made)
        offered, moves = Signal(), Signal()
        needs = [(reads, dma.o.valid), (from_hash, self.from_hash.valid), (from_packer, packer.o.valid)]
        needs += [(writes, dma.i.ready), (route.to_hash, self.to_hash.ready)]
        m.d.comb += [
            offered.eq(more_words & Cat(~needed | there for needed, there in needs).all()),
            moves.eq(offered & (~unpacks | unpacker.i.ready)),
            dma.o.ready.eq(moves),
            self.from_hash.ready.eq(moves & from_hash & odd),
            packer.o.ready.eq(moves),
            dma.i.payload.eq(made),
            dma.i.valid.eq(moves & writes),
            self.to_hash.payload.eq(Cat(low, word)),
            self.to_hash.valid.eq(moves & route.to_hash & odd),
            unpacker.i.payload.eq(word),
            unpacker.i.valid.eq(offered & unpacks),
        ]
        unequal = Signal()
        m.d.sync += unequal.eq(moves & (made != dma.o.payload))
        m.d.sync += differs.eq(differs | (unequal & (route.action == Action.COMPARE)))
        m.d.comb += self.rejected.eq(unequal & (route.action == Action.REQUIRE))
        with m.If(moves):
            m.d.sync += words_left.eq(words_left - 1), more_words.eq(words_left != 1), low.eq(word)

        # Entries from the unpacker.
        m.submodules.gather = gather = Gather(PAIR)
        wiring.connect(m, gather.o, wiring.flipped(self.o))
        given = decompressor.o
        m.d.comb += given.ready.eq(1), gather.i.payload.eq(given.payload)
        with m.If(route.unpacked == Pairs.ARITHMETIC):
            m.d.comb += given.ready.eq(gather.i.ready), gather.i.valid.eq(given.valid)
        with m.If(given.valid & given.ready):
            m.d.sync += pairs_to_give.eq(pairs_to_give - 1)
        q = self._features.constant(m, self.ring, lambda ring: ring.q)
        with m.If((route.unpacked == Pairs.CHECK) & given.valid & Cat(entry >= q for entry in given.payload).any()):
            m.d.comb += self.rejected.eq(1)
        m.d.comb += self.coding.eq((taken.valid & taken.ready) | (given.valid & given.ready))

        settled, blocked = Const(1), Const(0)
        if self._features.decoding:
            m.submodules.columns = columns = Columns(self._features)
            m.d.comb += columns.ring.eq(self.ring), columns.mode.eq(route.mode), columns.start.eq(starts)
            m.d.comb += self.clean.eq(dma.clean & columns.clean), columns.o.ready.eq(packer.i.ready)
            # Hints and dither give no output, so the columns never stall them.
            m.d.comb += columns.i.payload.eq(taken.payload), columns.i.valid.eq(taken.valid & route.through_columns)
            with m.If(route.unpacked == Pairs.COLUMNS):
                m.d.comb += columns.i.valid.eq(given.valid)
                m.d.comb += [i[:2].eq(entry) for i, entry in zip(columns.i.payload, given.payload, strict=True)]
            with m.If(route.through_columns):
                m.d.comb += taken.ready.eq(columns.i.ready), packer.i.valid.eq(columns.o.valid)
                m.d.comb += packer.i.payload.eq(columns.o.payload)
            settled = columns.idle
            blocked = columns.wiping & (route.through_columns | (route.unpacked == Pairs.COLUMNS))

        words = Signal.like(words_left)
        m.d.comb += dma.transfer.address.eq(address), dma.transfer.words.eq(words), dma.transfer.write.eq(writes)
        with m.If(self.verdict.ready):
            m.d.sync += self.verdict.valid.eq(0)
        decoded = self._decode(m, self.commands.payload.command)
        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.commands.ready.eq(1), self.idle.eq(~self.verdict.valid)
                with m.If(self.commands.valid):
                    command = self.commands.payload.command
                    m.d.sync += route.eq(decoded), op.eq(command.op), self.hold.eq(command.hold)
                    m.d.sync += address.eq(self.commands.payload.address)
                    m.next = "measure"
            with m.State("measure"):
                m.d.sync += words.eq(route.units * route.width * UNIT_WORDS)
                with m.If(~blocked):
                    m.next = "start"
            with m.State("start"):
                m.d.comb += starts.eq(1), dma.start.eq(reads | writes)
                m.d.sync += words_left.eq(words), more_words.eq(words != 0)
                m.d.sync += pairs_to_take.eq(Mux(from_packer, route.blocks * BLOCK_PAIRS, 0))
                m.d.sync += pairs_to_give.eq(Mux(unpacks, route.blocks * BLOCK_PAIRS, 0))
                m.next = "run"
            with m.State("run"):
                with m.If(~more_words & (pairs_to_take == 0) & (pairs_to_give == 0) & dma.idle & settled):
                    m.d.comb += self.rewind.eq(self.hold)
                    with m.If(op != TransferOp.VERDICT):
                        m.next = "idle"
                    with m.Elif(~self.verdict.valid):
                        m.d.sync += self.verdict.valid.eq(1), self.verdict.payload.eq(differs)
                        m.next = "idle"
        return m
