"""Runs the hash commands."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import enum, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import HASH, OPERAND_ENTRIES, SEED_LANES, SEEDS, Batch, Distribution, Function, HashOp

from ..features import LANES, RING_SHAPE, SAMPLE_WORD, Features
from ..gather import Gather
from ..ram import WipedRam
from .chacha import ChaCha20
from .sampler import SAMPLES, Sampler
from .sponge import RATE_LANES, Sponge

SPONGE_BINOMIALS = {Distribution.BINOMIAL2: 2, Distribution.BINOMIAL3: 3, Distribution.BINOMIAL8: 8}


class Origin(enum.Enum, shape=2):
    SEED = 0
    INPUT = 1
    SQUEEZED = 2


class Target(enum.Enum, shape=3):
    NONE = 0
    SEED = 1
    OUTPUT = 2
    SPONGE = 3
    CHACHA = 4


class HashEngine(wiring.Component):
    """Every command moves 64-bit lanes over one path, a lane a cycle, after two cycles of setting up."""

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "commands": In(stream.Signature(HASH)),
                "i": In(stream.Signature(64)),
                "verdict": In(stream.Signature(1)),
                "o": Out(stream.Signature(64)),
                "samples": Out(stream.Signature(SAMPLE_WORD)),
                "idle": Out(1),
                "clean": Out(1),
                "hashing": Out(1),
                "sampling": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.seeds = seeds = WipedRam(64, SEEDS * SEED_LANES)
        m.submodules.sponge = sponge = Sponge()
        m.submodules.sampler = sampler = Sampler(self._features)
        m.submodules.gather = gather = Gather(SAMPLES)
        wiring.connect(m, sampler.o, gather.i)
        wiring.connect(m, gather.o, wiring.flipped(self.samples))

        command = Signal(HASH)
        origin, target = Signal(Origin), Signal(Target)
        lanes_left = Signal(range(SEED_LANES * 2 ** len(command.units)))
        index = Signal(range(SEED_LANES))
        batches_left = Signal(range(16))
        prefixed, carry = Signal(), Signal(8)
        discard, counted = Signal(), Signal()
        bytes_left = Signal(range(2 * OPERAND_ENTRIES + 1))

        # The path: from the origin to the target, while `moving`.
        lane, valid, ready, moving, moves = Signal(64), Signal(), Signal(), Signal(), Signal()
        m.d.comb += moves.eq(moving & valid & ready), lane.eq(seeds.read_data), valid.eq(1), ready.eq(1)
        m.d.comb += self.hashing.eq(sponge.active), self.sampling.eq(sampler.active), self.clean.eq(seeds.clean)

        # Output of the sponge or of ChaCha20. It is the sampler's while that is busy, even with an earlier command.
        squeezed, from_chacha = stream.Signature(64).create(), Signal()
        wiring.connect(m, sponge.o, wiring.flipped(squeezed))
        origins = {Origin.INPUT: self.i, Origin.SQUEEZED: squeezed}
        targets = {Target.OUTPUT: self.o, Target.SPONGE: sponge.i}
        if self._features.chacha:
            m.submodules.chacha = chacha = ChaCha20()
            targets[Target.CHACHA] = chacha.key
            m.d.comb += chacha.key.payload.eq(lane), chacha.nonce.eq(command.byte0), chacha.start.eq(sponge.start)
            m.d.comb += chacha.nonce_last.eq(command.op == HashOp.SEND_KEYSTREAM)
            m.d.comb += self.hashing.eq(sponge.active | chacha.active)
            with m.If(from_chacha):
                wiring.connect(m, chacha.o, wiring.flipped(squeezed))
        m.d.comb += sampler.i.payload.eq(squeezed.payload), sampler.i.valid.eq(squeezed.valid & sampler.busy)
        for name, port in origins.items():
            with m.If(origin == name):
                m.d.comb += lane.eq(port.payload), valid.eq(port.valid), port.ready.eq(moving & ready)
        for name, port in targets.items():
            with m.If(target == name):
                m.d.comb += port.valid.eq(moving & valid), ready.eq(port.ready)

        with m.If(sampler.busy):
            m.d.comb += squeezed.ready.eq(sampler.i.ready)
        m.d.comb += self.o.payload.eq(lane)
        read_seed = Mux(command.op == HashOp.REPLACE, command.other, command.seed)
        m.d.comb += [
            seeds.read_address.eq(Cat((index + moves)[:2], read_seed)),
            seeds.write_address.eq(Cat(index, command.seed)),
            seeds.write_data.eq(lane),
            seeds.write_enable.eq(moves & (target == Target.SEED)),
            seeds.write_discard.eq(discard),
        ]
        # A prefix moves the whole message up by a byte.
        m.d.comb += sponge.i.payload.lane.eq(Mux(prefixed, Cat(carry, lane), lane))
        with m.If(moves):
            m.d.sync += index.eq(index + 1), lanes_left.eq(lanes_left - 1)
            with m.If(target == Target.SPONGE):
                m.d.sync += carry.eq(lane[-8:])

        words = self._features.constant(m, self.ring, lambda ring: ring.n // LANES)
        m.d.comb += sampler.ring.eq(self.ring), sampler.distribution.eq(command.distribution)
        m.d.comb += sampler.words.eq(words)
        for batch, entries in ((Batch.OF_64, 64), (Batch.OF_256, 256)):
            with m.If(command.batch == batch):
                m.d.comb += sampler.words.eq(entries // LANES)
        sampling = command.op == HashOp.SAMPLE
        keystream = (command.op == HashOp.SEND_KEYSTREAM) | (
            sampling & (command.distribution == Distribution.BINOMIAL16)
        )
        binomial = command.distribution.as_value() >= Distribution.BINOMIAL2.value
        m.d.comb += sponge.function.eq(
            Mux(sampling, Mux(binomial, Function.SHAKE256, Function.SHAKE128), command.function)
        )

        def route(from_: Origin, to: Target) -> None:
            m.d.sync += origin.eq(from_), target.eq(to)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.commands.ready.eq(1), self.idle.eq(sampler.drained)
                with m.If(self.commands.valid):
                    m.d.sync += command.eq(self.commands.payload), batches_left.eq(0)
                    for batch, entries in ((Batch.OF_64, 64), (Batch.OF_256, 256)):
                        with m.If(self.commands.payload.batch == batch):
                            m.d.sync += batches_left.eq(words // (entries // LANES) - 1)
                    m.next = "set up"

            with m.State("set up"):
                m.d.sync += lanes_left.eq(SEED_LANES), discard.eq(0)
                m.next = "move"
                with m.Switch(command.op):
                    with m.Case(HashOp.START):
                        m.d.comb += sponge.start.eq(1)
                        m.d.sync += prefixed.eq(command.extra[0]), carry.eq(command.byte0)
                        m.next = "idle"
                    with m.Case(HashOp.ABSORB_SEED):
                        route(Origin.SEED, Target.SPONGE)
                    with m.Case(HashOp.ABSORB_INPUT):
                        route(Origin.INPUT, Target.SPONGE)
                        m.d.sync += lanes_left.eq(command.units * SEED_LANES)
                    with m.Case(HashOp.PAD):
                        m.next = "pad"
                    with m.Case(HashOp.SQUEEZE):
                        route(Origin.SQUEEZED, Target.SEED)
                    with m.Case(HashOp.LOAD_SEED):
                        route(Origin.INPUT, Target.SEED)
                    with m.Case(HashOp.SEND_SEED):
                        route(Origin.SEED, Target.OUTPUT)
                    with m.Case(HashOp.REPLACE):
                        route(Origin.SEED, Target.SEED)
                        m.d.comb += self.verdict.ready.eq(1)
                        m.d.sync += discard.eq(~self.verdict.payload)
                        with m.If(~self.verdict.valid):
                            m.next = "set up"
                    with m.Default():
                        m.d.comb += sponge.start.eq(1)
                        m.d.sync += prefixed.eq(0)
                        route(Origin.SEED, Target.SPONGE)
                        with m.If(keystream):
                            route(Origin.SEED, Target.CHACHA)

            with m.State("move"):
                m.d.comb += moving.eq(1)
                with m.If(moves & (lanes_left == 1)):
                    with m.If(target == Target.CHACHA):
                        m.next = "claim"
                    with m.Elif(sampling):
                        m.next = "pad"
                    with m.Else():
                        m.next = "idle"

            with m.State("pad"):
                tail = Cat(Mux(command.extra != 0, command.byte0, 0), Mux(command.extra[1], command.byte1, 0))
                message = sponge.i.payload
                m.d.comb += message.lane.eq(Mux(prefixed, carry, tail)), message.last.eq(1)
                m.d.comb += message.extra.eq(Mux(prefixed, 1, command.extra)), sponge.i.valid.eq(1)
                with m.If(sponge.i.ready):
                    m.next = "claim"

            with m.State("claim"):
                with m.If(~sampler.busy):
                    m.d.comb += sponge.claim.eq(1), sampler.start.eq(sampling)
                    m.d.sync += from_chacha.eq(keystream), lanes_left.eq(SEED_LANES), counted.eq(0)
                    route(Origin.SQUEEZED, Target.OUTPUT)
                    for distribution, eta in SPONGE_BINOMIALS.items():
                        with m.If(command.distribution == distribution):
                            # A product would take a DSP block, with no register on either side.
                            size = 2 * eta * LANES // 8
                            terms = [sampler.words << bit for bit in range(size.bit_length()) if size >> bit & 1]
                            m.d.sync += counted.eq(1), bytes_left.eq(sum(terms))
                    with m.If(sampling):
                        m.next = "sample"
                    with m.Elif(keystream):
                        m.next = "move"
                    with m.Else():
                        m.next = "idle"

            # Noise takes a known number of blocks, so the sponge is free as soon as the last is in its buffer.
            with m.State("sample"):
                block_bytes = 8 * RATE_LANES[Function.SHAKE256]
                with m.If(sponge.fetched):
                    m.d.sync += bytes_left.eq(bytes_left - block_bytes)
                with m.If(Mux(counted, sponge.fetched & (bytes_left < block_bytes), ~sampler.busy)):
                    m.d.sync += batches_left.eq(batches_left - 1)
                    with m.If(command.extra[1]):
                        m.d.sync += command.byte1.eq(command.byte1 + 1)
                    with m.Else():
                        m.d.sync += command.byte0.eq(command.byte0 + 1)
                    with m.If(batches_left == 0):
                        m.next = "idle"
                    with m.Else():
                        m.next = "set up"
        return m
