"""A uniform hash that gives too few coefficients in its planned blocks, on the whole accelerator."""

from functools import cache
from hashlib import shake_128
from itertools import count

import numpy as np
import pytest

from kemsoc.soc.accel.hash.jobs import PLANNED_BLOCKS
from kemsoc.spec.isa import Distribution, Function, Source, Suffix
from kemsoc.spec.schemes import KYBER, SEED_BYTES
from tests.soc.accel.bench.bench import BRISK, Timing
from tests.soc.accel.bench.configurations import EVERY, on
from tests.soc.accel.bench.generator import room
from tests.soc.accel.bench.program import Program

RATE_BYTES = 168
ROW_LENGTH = 2
COUNTERS = [(0, 0), (1, 0), (0, 1), (1, 1)]  # of the hashes of one command
FIFOS = {"SAMPLE": Source.SAMPLED, "SAMPLE_AHEAD": Source.SAMPLED_AHEAD}


def kept(seed, number):
    """How many coefficients the planned blocks of that hash give."""
    stream = shake_128(seed + bytes(COUNTERS[number])).digest(RATE_BYTES * PLANNED_BLOCKS[Distribution.UNIFORM12])
    a, b, c = np.frombuffer(stream, np.uint8).reshape(-1, 3).T.astype(int)
    return np.count_nonzero(a + b % 16 * 256 < KYBER.q) + np.count_nonzero(b // 16 + c * 16 < KYBER.q)


@cache
def seed_short_at(*numbers):
    """Exactly these hashes of a command need another block."""
    for seed in (each.to_bytes(SEED_BYTES, "little") for each in count()):
        is_short = (kept(seed, number) < KYBER.n for number in numbers)
        if all(is_short) and sum(kept(seed, number) < KYBER.n for number in range(len(COUNTERS))) == len(numbers):
            return seed


def matrix(program, name, seed=0):
    fields = {"suffix": Suffix.INNER_OUTER, "row_length": ROW_LENGTH, "hashes": len(COUNTERS)}
    program.add(name, seed=seed, distribution=Distribution.UNIFORM12, **fields)


def reveal(program, source):
    while program.model.source(source):
        program.add("LOAD", source=source, output=1)
        program.write_output()


def commands_of(features):
    return [name for name, source in FIFOS.items() if source in features.sources]


@on(EVERY)
@pytest.mark.parametrize("short", [(0,), (1,), (2,), (3,), (1, 2)], ids=str)
def test_a_short_hash_among_other_work(bench, features, short):
    """A retry drops what the sponge holds, which must spare the commands before and after."""
    for name in commands_of(features):
        program = Program(KYBER)
        program.load_seed(0, seed_short_at(*short))
        for _ in range(2):
            program.add("SAMPLE", distribution=Distribution.BINOMIAL3, suffix=Suffix.INNER, hashes=2)
            matrix(program, name)
            matrix(program, name)
            program.add("ABSORB_SEED", function=Function.SHA3_256, seed=1)
            program.add("FINISH", seed=1)
            for source in dict.fromkeys((Source.SAMPLED, FIFOS[name])):
                reveal(program, source)
        program.write_seed(1)
        for timing in (BRISK, *map(Timing.drawn, range(3))):
            bench.check(program, timing)


@on(EVERY)
def test_a_short_hash_meets_a_full_fifo(bench, features):
    for name in commands_of(features):
        holds = room(features)[FIFOS[name].name.lower()]
        for earlier in range(holds - 3, holds + 2):
            program = Program(KYBER)
            program.load_seed(0, seed_short_at(1))
            program.add(name, distribution=Distribution.BINOMIAL2, suffix=Suffix.INNER, hashes=earlier)
            matrix(program, name)
            filled = len(program.commands)
            reveal(program, FIFOS[name])
            bench.check(program, Timing(rests=(filled,)))


@on(EVERY)
def test_a_hash_is_retried_only_if_it_is_short(bench):
    """255 coefficients are too few, and 256 enough."""
    seeds = [each.to_bytes(SEED_BYTES, "little") for each in range(1500)]
    cycles = {}
    for wanted in (KYBER.n - 1, KYBER.n, KYBER.n + 10):
        program = Program(KYBER)
        program.load_seed(0, next(seed for seed in seeds if kept(seed, 0) == wanted))
        program.add("SAMPLE", distribution=Distribution.UNIFORM12, suffix=Suffix.INNER_OUTER)
        reveal(program, Source.SAMPLED)
        bench.check(program)
        cycles[wanted] = len(bench.trace)
    assert cycles[KYBER.n - 1] > cycles[KYBER.n] + 48 > cycles[KYBER.n + 10] + 24 > cycles[KYBER.n]
