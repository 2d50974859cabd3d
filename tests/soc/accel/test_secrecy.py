"""The same commands on two sets of secrets: no cycle may differ, and neither may any bit that is left afterwards."""

import random

import pytest

from kemsoc.spec.isa import Action, Distribution, Source
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import KYBER, RINGS
from tests.soc.accel.bench.bench import Bench, Timing
from tests.soc.accel.bench.generator import random_program
from tests.soc.accel.bench.program import Program

EVERY_RING = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)


@pytest.fixture
def twins(library):
    with Bench(library) as first, Bench(library) as second:
        yield first, second


def differing_state(twins):
    first, second = (bench.state for bench in twins)
    return sorted(name for name in first if first[name] != second[name])


def assert_alike(twins):
    first, second = (bench.trace for bench in twins)
    assert len(first) == len(second)
    assert next((cycle for cycle, seen in enumerate(first) if seen != second[cycle]), None) is None
    assert differing_state(twins) == []


def twin_programs(ring, seed, **options):
    programs = [random_program(ring, seed, secret, **options) for secret in range(2)]
    assert programs[0].commands == programs[1].commands
    assert programs[0].initial != programs[1].initial
    return programs


def test_the_state_shows_the_secrets_of_a_running_program(twins):
    for bench, program in zip(twins, twin_programs(RINGS[1], 0), strict=True):
        bench.queue(program)
        bench.idle(100_000)
    for unit in ("hash", "arithmetic", "transfer"):
        assert any(f".{unit}." in name for name in differing_state(twins))


@EVERY_RING
@pytest.mark.parametrize("seed", range(200, 206))
def test_a_finished_program(twins, ring, seed):
    for bench, program in zip(twins, twin_programs(ring, seed), strict=True):
        bench.check(program, Timing.drawn(seed))
    assert_alike(twins)


@EVERY_RING
@pytest.mark.parametrize("ending", ["abort", "bad command", "bus error", "reset"])
def test_a_program_that_ends_early(twins, ring, ending):
    rng = random.Random(f"{ring.name} {ending}")
    programs = twin_programs(ring, rng.randrange(2**32), steps=40)
    for bench, program in zip(twins, programs, strict=True):
        bench.run(program)
    cycles = len(twins[0].trace)
    for seed in range(8):
        delay = rng.randrange(cycles)
        timing = Timing(seed, wait_percent=10, failing_beat=rng.randrange(200) if ending == "bus error" else -1)
        for bench, program in zip(twins, programs, strict=True):
            bench.queue(program, timing)
            if ending != "bus error":
                bench.idle(delay)
            if ending == "abort":
                bench.write("control", abort=1)
            elif ending == "bad command":
                bench.write("command", value=0)
            elif ending == "reset":
                bench.reset()
            assert (bench.wait().cause is Cause.NONE) == (ending == "reset")
        assert_alike(twins)


def test_abort_in_each_cycle_of_a_short_program(twins):
    """The wipe is shortest here, so that registers have the least time to drain."""
    programs = [Program(KYBER), Program(KYBER)]
    for secret, program in enumerate(programs):
        program.load_seed(0, random.Random(secret).randbytes(32))
        program.write_seed(0)
        program.add("SAMPLE", distribution=Distribution.BINOMIAL2)
        program.add("KEEP_STREAM", source=Source.SAMPLER, emit=1)
        program.write_emitted()
    for delay in range(150):
        for bench, program in zip(twins, programs, strict=True):
            bench.queue(program)
            bench.idle(delay)
            bench.write("control", abort=1)
            bench.wait()
        assert_alike(twins)


@pytest.mark.parametrize("key", [0, 7], ids=["lowest_seed", "highest_seed"])
def test_acceptance_and_rejection(twins, key):
    """Only REPLACE writes the key's seed, so a wipe of just what was written would give the verdict away."""
    results = []
    for bench, ciphertext in zip(twins, (bytes(32), bytes(31) + b"\x80"), strict=True):
        program = Program(KYBER)
        program.load_seed(1, b"rejected" * 4)
        program.add("SEND_SEED", seed=2)
        program.add("PUT_SEED", program.place(ciphertext), action=Action.COMPARE)
        program.add("VERDICT")
        program.add("REPLACE", seed=key, other=1)
        result = program.write_seed(key)
        bench.check(program)
        results.append(bench.memory[result])
    assert results == [bytes(32), b"rejected" * 4]
    assert_alike(twins)
