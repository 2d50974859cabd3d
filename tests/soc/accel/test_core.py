"""Random programs on the whole accelerator, against the model. They look for hazards between commands."""

import pytest

from kemsoc.model import codec
from kemsoc.soc.accel.core import QUEUE_DEPTH
from kemsoc.spec.isa import COMMANDS, HASH, Action, Batch, Distribution, Engine, Factor, Source
from kemsoc.spec.schemes import KYBER, RINGS
from tests.soc.accel.bench.bench import Timing
from tests.soc.accel.bench.generator import CAPACITY, random_program
from tests.soc.accel.bench.program import Program

EVERY_RING = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)


@EVERY_RING
@pytest.mark.parametrize("seed", range(20))
def test_random_program(bench, ring, seed):
    program = random_program(ring, seed, steps=80)
    bench.check(program)
    bench.check(program, Timing.drawn(seed))


def test_random_programs_use_every_command():
    words = {word for seed in range(8) for word, _ in random_program(RINGS[1], seed, steps=80).commands}
    opcode = 2 ** (HASH["op"].offset + HASH["op"].width) - 1
    assert {word & opcode for word in words} == {command.encode() for command in COMMANDS.values()}


def test_rings_follow_each_other_without_a_reset(bench):
    for seed, ring in enumerate((*RINGS, *RINGS[::-2], *RINGS[::2])):
        bench.check(random_program(ring, seed, steps=20), Timing.drawn(seed))


@EVERY_RING
@pytest.mark.parametrize("order", [list(Engine), list(Engine)[::-1]], ids=["hash_first", "transfer_first"])
def test_engines_need_not_get_their_commands_in_turn(bench, ring, order):
    program = random_program(ring, 100)
    program.commands.sort(key=lambda command: order.index(HASH.from_bits(command[0]).engine))
    bench.check(program, Timing(longest_delay=100))


@EVERY_RING
def test_every_fifo_of_entries_runs_full(bench, ring):
    """The entries go from the sampler through the emitted FIFO, and the transfer engine starts last."""
    program = Program(ring)
    count = (CAPACITY["samples"] + CAPACITY["emitted"]) // program.model.blocks + 2
    for nonce in range(count):
        distribution = list(Distribution)[nonce % len(Distribution)]
        program.add("SAMPLE", distribution=distribution, extra=1, byte0=nonce, batch=list(Batch)[nonce % len(Batch)])
        program.add("ADD", source=Source.SAMPLER, emit=1)
    for _ in range(count):
        program.write_emitted()
    # Then the other way round: the arithmetic engine starts last.
    unpacked = CAPACITY["unpacked"] // program.model.blocks + 2
    for _ in range(unpacked):
        program.add("UNPACK", program.reserve(ring.packed_bytes), blocks=program.model.blocks, width=ring.bits)
    for _ in range(unpacked):
        program.add("ADD", source=Source.UNPACKER)
    program.add("SCALE", emit=1)
    program.write_emitted()
    bench.check(program, Timing(pauses=((2 * count, 20_000), (3 * count + unpacked, 30_000))))


@EVERY_RING
def test_any_arithmetic_command_may_follow_any_other_without_a_gap(bench, ring):
    passes = [("NTT", {}), ("INTT", {}), ("KEEP", {}), ("SCALE", {"factor": Factor.MU, "scrambled": 1})]
    passes += [(name, {"source": Source.SAMPLER}) for name in ("ADD", "MULTIPLY")]
    for first in passes:
        program = Program(ring)
        program.add("SAMPLE", distribution=Distribution.BINOMIAL8)
        program.add("KEEP_STREAM", source=Source.SAMPLER)
        for second in passes:
            for nonce, (_, fields) in enumerate((first, second)):
                if "source" in fields:
                    program.add("SAMPLE", distribution=Distribution.BINOMIAL2, extra=1, byte0=nonce)
            for name, fields in (("NTT", {}), ("NTT", {}), first, second):  # the sampler gets ahead meanwhile
                program.add(name, **fields)
        program.add("SCALE", emit=1)
        program.write_emitted()
        bench.check(program)


@EVERY_RING
def test_an_operand_kept_right_after_forget_survives_the_wipe(bench, ring):
    program = Program(ring)
    for slot in [*range(len(program.model.operands)), 0]:
        for nonce in range(2):
            program.add("SAMPLE", distribution=Distribution.BINOMIAL8, extra=2, byte0=nonce, byte1=slot)
        program.add("NTT")  # lets the sampler get ahead, so that the rest comes without a gap
        program.add("KEEP", slot=len(program.model.operands) - 1)
        program.add("FORGET")
        program.add("KEEP_STREAM", source=Source.SAMPLER, slot=slot)
        program.add("MULTIPLY", source=Source.SAMPLER, slot=slot)
        program.add("FORGET")
        program.add("SCALE", emit=1)
        program.write_emitted()
    bench.check(program)


@pytest.mark.parametrize("action", [Action.COMPARE, Action.REQUIRE])
def test_a_comparison_misses_no_byte(bench, action):
    key, other, compared = (bytes(range(first, first + 32)) for first in (0, 32, 64))
    for index in range(len(compared)):
        program = Program(KYBER)
        for seed, value in enumerate((key, other, compared)):
            program.load_seed(seed, value)
        program.reserve(index // 4)
        changed = bytes(byte ^ (position == index) << index % 8 for position, byte in enumerate(compared))
        program.add("SEND_SEED", seed=2)
        program.add("PUT_SEED", program.place(changed), action=action)
        program.add("VERDICT")
        program.add("REPLACE", seed=0, other=1)
        result = program.write_seed(0)
        status = bench.run(program)
        assert (bench.memory[result], status.rejected) == ((other, 0) if action is Action.COMPARE else (key, 1))


@EVERY_RING
def test_check_finds_q_in_any_lane(bench, ring):
    for position in (None, 0, 1, 2, 3, 1022, 1023):
        program = Program(ring)
        entries = [ring.q - (index != position) for index in range(1024)]
        program.add("CHECK", program.place(codec.pack(ring.bits, entries)), blocks=4, width=ring.bits)
        assert bench.run(program).rejected == (position is not None)


def test_a_queue_holds_as_many_commands_as_it_promises(bench):
    program = Program(KYBER)
    program.load_seed(0, bytes(range(32)))
    for _ in range(QUEUE_DEPTH - 1):
        program.add("START")
    program.write_seed(0)
    # The hash engine waits for its first command's input until all are queued.
    program.commands.sort(key=lambda command: HASH.from_bits(command[0]).engine is Engine.TRANSFER)
    bench.check(program)
