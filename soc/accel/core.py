"""The accelerator: three engines, the FIFOs between them, and the registers."""

from amaranth import Cat, Module, ResetInserter, Signal
from amaranth.lib import data, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import HASH, Engine
from kemsoc.spec.registers import MAGIC, REGISTERS, VERSION, Cause
from kemsoc.spec.schemes import RINGS

from .activity import ACTIVITY
from .arithmetic.engine import ArithmeticEngine
from .decoder import Decoder
from .features import RING_SHAPE, SAMPLE_WORD, WORD, Features
from .fifo import WipedFifo
from .hash.engine import HashEngine
from .pipeline import delayed
from .transfer.dma import WISHBONE, check_window
from .transfer.engine import TransferEngine

QUEUE_DEPTH = 128  # commands that may wait for each engine
BYTE_FIFO_DEPTH = 512  # 4096 bytes
ENTRY_FIFO_DEPTH = 512  # 4096 entries
SEED_FIFO_DEPTH = 16  # four seeds

# A register that is written has its `value` and a `strobe` for that cycle.
REGISTER_PORTS = wiring.Signature(
    {
        register.name: In(data.StructLayout({"value": register.layout, "strobe": 1}))
        if register.writable
        else Out(register.layout)
        for register in REGISTERS
    }
)


class Accelerator(wiring.Component):
    """Runs programs: a write to `begin`, commands, then `finish`.

    Each engine runs its own commands in order, and waits only for the FIFOs that it reads and writes. That order is
    all the scoreboard there is, since every memory belongs to one engine. Outside a program everything is held in
    reset, which is also what wipes it; an engine that has nothing left to do goes first.
    """

    def __init__(self, features: Features, window: tuple[int, ...]) -> None:
        check_window(*window)
        self._features, self._window = features, window
        super().__init__(
            {"registers": Out(REGISTER_PORTS), "bus": Out(WISHBONE), "interrupt": Out(1), "activity": Out(ACTIVITY)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        registers, status, activity = self.registers, self.registers.status, self.activity
        ring, address = Signal(RING_SHAPE), Signal(32)
        accepting, finishing, stopped = Signal(), Signal(), Signal(init=1)
        fault = Signal(Cause)

        hash_, arithmetic = HashEngine(self._features), ArithmeticEngine(self._features)
        transfer = TransferEngine(self._features, self._window)
        wiring.connect(m, hash_.verdict, transfer.verdict)
        wiring.connect(m, transfer.bus, wiring.flipped(self.bus))
        fifos = {}
        for name, shape, depth, writer, reader in (
            ("to_hash", 64, BYTE_FIFO_DEPTH, transfer.to_hash, hash_.i),
            ("from_hash", 64, SEED_FIFO_DEPTH, hash_.o, transfer.from_hash),
            ("samples", SAMPLE_WORD, ENTRY_FIFO_DEPTH, hash_.samples, arithmetic.samples),
            ("unpacked", WORD, ENTRY_FIFO_DEPTH, transfer.o, arithmetic.i),
            ("emitted", WORD, ENTRY_FIFO_DEPTH, arithmetic.o, transfer.i),
        ):
            fifos[name] = fifo = WipedFifo(shape, depth)
            m.submodules[name] = ResetInserter(stopped)(fifo)
            wiring.connect(m, writer, fifo.i)
            wiring.connect(m, fifo.o, reader)
        m.d.comb += fifos["emitted"].hold.eq(transfer.hold), fifos["emitted"].rewind.eq(transfer.rewind)
        m.d.sync += arithmetic.room.eq(fifos["emitted"].level < ENTRY_FIFO_DEPTH - 2 * arithmetic.LATENCY)

        m.submodules.decoder = decoder = Decoder(self._features)
        m.d.comb += decoder.ring.eq(ring), decoder.word.eq(registers.command.value)
        # Stage 1 of a command: it has been checked.
        word1, cause1 = delayed(m, registers.command.value.value), delayed(m, decoder.cause)
        command1, finish1 = Signal(), Signal()
        control = registers.control
        m.d.sync += command1.eq(registers.command.strobe), finish1.eq(control.strobe & control.value.finish)
        with m.If(command1):
            m.d.comb += fault.eq(cause1)

        retired = Signal(len(Engine))
        for engine, unit, done in zip(Engine, (hash_, arithmetic, transfer), retired, strict=True):
            name = engine.name.lower()
            queue = SyncFIFOBuffered(width=len(unit.commands.payload.as_value()), depth=QUEUE_DEPTH + 1)
            m.submodules[f"{name}_queue"] = ResetInserter(stopped)(queue)
            in_reset = Signal(init=1, name=f"{name}_in_reset")
            m.submodules[name] = ResetInserter(in_reset)(unit)
            m.d.comb += [
                unit.ring.eq(ring),
                queue.w_data.eq(Cat(word1, address)),
                queue.w_en.eq(command1 & accepting & (HASH(word1).engine == engine) & (cause1 == Cause.NONE)),
                queue.r_en.eq(unit.commands.ready | ~unit.commands.valid),
            ]
            # A block RAM's output comes too late in the cycle to be decoded, so the next command waits in a register.
            waiting = unit.commands
            with m.If(queue.r_en):
                m.d.sync += waiting.payload.eq(queue.r_data), waiting.valid.eq(queue.r_rdy)
            with m.If(stopped):
                m.d.sync += waiting.valid.eq(0)
            with m.If(queue.w_en & ~queue.w_rdy):
                m.d.comb += fault.eq(Cause.QUEUE_FULL)
            m.d.comb += done.eq(finishing & (queue.level == 0) & ~waiting.valid & unit.idle)
            m.d.sync += in_reset.eq(stopped | done)

            shown = activity[f"{name}_engine"]
            with m.If(waiting.valid & waiting.ready):
                op = HASH(waiting.payload.as_value()[:32]).op
                m.d.sync += shown.op.as_value().eq(op.as_value()), shown.count.eq(~shown.count)
            with m.If(waiting.ready):
                m.d.sync += shown.busy.eq(waiting.valid)

        with m.If(transfer.outside):
            m.d.comb += fault.eq(Cause.OUTSIDE_WINDOW)
        with m.If(transfer.bus_error):
            m.d.comb += fault.eq(Cause.BUS_ERROR)
        with m.If((registers.begin.strobe & status.busy) | (command1 & ~accepting)):
            m.d.comb += fault.eq(Cause.OUT_OF_ORDER)
        with m.If(control.strobe & control.value.abort):
            m.d.comb += fault.eq(Cause.ABORTED)
        with m.If((fault != Cause.NONE) & (status.cause == Cause.NONE)):
            m.d.sync += status.cause.eq(fault)
        with m.If(transfer.rejected):
            m.d.sync += status.rejected.eq(1)
        with m.If(control.strobe & control.value.acknowledge):
            m.d.sync += status.done.eq(0)

        # Reset takes two cycles to reach the engines, and only then does `clean` tell the truth.
        settling = Signal(2)
        clean = delayed(m, Cat(unit.clean for unit in (hash_, arithmetic, transfer, *fifos.values())).all())
        m.d.sync += settling.eq(Cat(stopped, settling))
        busy, began = Signal(init=1), Signal()
        m.d.comb += status.busy.eq(busy)
        with m.If(~busy):
            with m.If(registers.begin.strobe):
                chosen = registers.begin.value.ring
                built = Cat(chosen == RINGS.index(each) for each in self._features.rings).any()
                m.d.sync += ring.eq(chosen), busy.eq(1), began.eq(1), accepting.eq(built), stopped.eq(~built)
                m.d.sync += status.done.eq(0), status.rejected.eq(0), status.cause.eq(Cause.NONE)
                with m.If(~built):
                    m.d.sync += status.cause.eq(Cause.UNSUPPORTED)
        with m.Elif(stopped):
            with m.If(clean & settling.all()):
                m.d.sync += busy.eq(0), status.done.eq(began)
        with m.Elif(retired.all() | (status.cause != Cause.NONE)):
            m.d.sync += stopped.eq(1), accepting.eq(0), finishing.eq(0)
        with m.Elif(finish1):
            m.d.sync += accepting.eq(0), finishing.eq(1)

        enabled = Signal()
        with m.If(registers.interrupt.strobe):
            m.d.sync += enabled.eq(registers.interrupt.value.enable)
        with m.If(registers.address.strobe):
            m.d.sync += address.eq(registers.address.value)
        m.d.comb += [
            self.interrupt.eq(enabled & status.done),
            registers.identity.eq(registers.identity.shape().const({"magic": MAGIC, "version": VERSION})),
            activity.queueing.eq(accepting),
            activity.dma.eq(self.bus.cyc),
            activity.hashing.eq(hash_.hashing),
            activity.sampling.eq(hash_.sampling),
            activity.arithmetic.eq(arithmetic.computing),
            activity.coding.eq(transfer.coding),
            activity.wiping.eq(busy & stopped),
        ]
        return m
