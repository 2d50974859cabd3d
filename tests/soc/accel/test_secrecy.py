"""The same commands on two sets of secrets: no cycle may differ, and neither may any bit that is left afterwards."""

import random

import pytest

from kemsoc.spec.isa import Distribution, Origin, Source, Vector
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import KYBER, NEWHOPE1024, SEED_BYTES, Layout
from tests.soc.accel.bench.bench import Bench, Timing
from tests.soc.accel.bench.configurations import EVERY, THOROUGH, on, on_each_ring
from tests.soc.accel.bench.generator import random_program
from tests.soc.accel.bench.program import Program

ENDINGS = {
    "abort": Cause.ABORTED,
    "bad command": Cause.UNKNOWN_OPCODE,
    "bus error": Cause.BUS_ERROR,
    "reset": Cause.NONE,
}


@pytest.fixture
def twins(features):
    with Bench(features) as first, Bench(features) as second:
        yield first, second


def differing_state(twins):
    first, second = (bench.state for bench in twins)
    return sorted(name for name in first if first[name] != second[name])


def assert_alike(twins):
    first, second = (bench.trace for bench in twins)
    assert len(first) == len(second)
    assert next((cycle for cycle, seen in enumerate(first) if seen != second[cycle]), None) is None
    assert differing_state(twins) == []


def end(bench, ending):
    """A bus error is the memory's doing."""
    if ending == "abort":
        bench.write("control", abort=1)
    elif ending == "bad command":
        bench.write("command", value=0)
    elif ending == "reset":
        bench.reset()


def twin_programs(features, ring, seed, **options):
    programs = [random_program(features, ring, seed, secret, **options) for secret in range(2)]
    assert programs[0].commands == programs[1].commands
    assert programs[0].initial != programs[1].initial
    return programs


@on(EVERY)
def test_the_state_shows_the_secrets_of_a_running_program(twins, features):
    for bench, program in zip(twins, twin_programs(features, KYBER, 0), strict=True):
        bench.queue(program)
        bench.rest()
    for unit in ("hash", "arithmetic", "transfer"):
        assert any(f".{unit}." in name for name in differing_state(twins)), differing_state(twins)


@on_each_ring(EVERY)
def test_a_finished_program(twins, features, ring):
    for seed in range(200, 206 if features in THOROUGH or len(features.rings) == 1 else 202):
        for bench, program in zip(twins, twin_programs(features, ring, seed), strict=True):
            bench.check(program, Timing.drawn(seed))
        assert_alike(twins)


@on_each_ring(EVERY, lambda features, ring: features in THOROUGH or ring in (KYBER, NEWHOPE1024))
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_program_that_ends_early(twins, features, ring, ending):
    rng = random.Random(f"{ring.name} {ending}")
    programs = twin_programs(features, ring, rng.randrange(2**32), steps=40)
    for seed in range(8):
        # The engines fall behind a CPU that writes at full speed, so the end finds them at work.
        commands, delay = rng.randint(12, len(programs[0].commands)), rng.randrange(400)
        timing = Timing(seed, wait_percent=10, failing_beat=rng.randrange(60) if ending == "bus error" else -1)
        for bench, program in zip(twins, programs, strict=True):
            bench.queue(program, timing, commands)
            bench.idle(delay)
            end(bench, ending)
            assert bench.wait().cause is ENDINGS[ending]
        assert_alike(twins)


@on(EVERY)
@pytest.mark.parametrize("ending", ["abort", "reset"])
def test_an_end_in_each_cycle_of_a_short_program(twins, ending):
    """The wipe is shortest here, so that registers have the least time to drain."""
    programs = [Program(KYBER), Program(KYBER)]
    for secret, program in enumerate(programs):
        program.load_seed(0, random.Random(secret).randbytes(SEED_BYTES))
        program.write_seed(0)
        program.add("SAMPLE", distribution=Distribution.BINOMIAL2)
        program.add("LOAD", source=Source.SAMPLED, output=1)
        program.write_output()
        program.load_seed(1, random.Random(secret).randbytes(SEED_BYTES))
    for bench, program in zip(twins, programs, strict=True):
        bench.check(program)
    for delay in range(len(twins[0].trace)):
        for bench, program in zip(twins, programs, strict=True):
            bench.queue(program)
            bench.idle(delay)
            end(bench, ending)
            bench.wait()
        assert_alike(twins)


@on_each_ring(EVERY, lambda features, ring: ring.layout is not Layout.ROWS)
@pytest.mark.parametrize("after", ["nothing", "LOAD", "PREPARE"])
def test_forget_hides_no_secret_from_the_wipe(twins, ring, after):
    """The wipe passes over a slot that `forget` has emptied, which must hold only as long as nothing is written."""
    programs = [Program(ring), Program(ring)]
    for secret, program in enumerate(programs):
        x = random.Random(secret).choices(range(ring.q), k=ring.n)
        program.feed("NTT", x, slot=Vector.OPERANDS, prepare=1)
        program.feed("MULTIPLY", x, other=Vector.OPERANDS, forget=1)
        if after != "nothing":
            program.feed("LOAD", x, slot=Vector.OPERANDS)
        if after == "PREPARE":
            program.add("PREPARE", slot=Vector.OPERANDS, prepare=1)
    for bench, program in zip(twins, programs, strict=True):
        bench.check(program)
    assert_alike(twins)
    cycles = len(twins[0].trace)
    for delay in range(cycles // 3, cycles, cycles // 12):
        for bench, program in zip(twins, programs, strict=True):
            bench.queue(program)
            bench.idle(delay)
            end(bench, "abort")
            bench.wait()
        assert_alike(twins)


@on(EVERY)
@pytest.mark.parametrize("key", [0, 7], ids=["lowest_seed", "highest_seed"])
def test_acceptance_and_rejection(twins, key):
    """Only REPLACE writes the key's seed, so a wipe of just what was written would give the choice away."""
    results = []
    for bench, ciphertext in zip(twins, (bytes(32), bytes(31) + b"\x80"), strict=True):
        program = Program(KYBER)
        program.load_seed(1, b"rejected" * 4)
        program.read(ciphertext, save=1)
        program.add("SEND_SEEDS", seed=2)
        program.add("MOVE", origin=Origin.HASH, length=SEED_BYTES, compare=1)
        program.add("REPORT")
        program.add("REPLACE", seed=key, other=1)
        result = program.write_seed(key)
        bench.check(program)
        results.append(bench.memory[result])
    assert results == [bytes(32), b"rejected" * 4]
    assert_alike(twins)
