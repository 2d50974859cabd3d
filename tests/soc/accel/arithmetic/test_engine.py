"""The arithmetic commands, on extreme coefficients and back to back. They run on the whole accelerator."""

import random

import pytest

from kemsoc.model import arithmetic, codec
from kemsoc.soc.accel.features import slots_of
from kemsoc.spec.isa import SLOT_COEFFICIENTS, VECTOR_SLOTS, Distribution, Source, Suffix, Vector
from kemsoc.spec.schemes import SEED_BYTES, Layout
from tests.soc.accel.bench.bench import Timing
from tests.soc.accel.bench.configurations import EVERY, THOROUGH, on_each_ring
from tests.soc.accel.bench.program import Program

ACCUMULATORS, SPARE, OPERANDS = Vector.ACCUMULATORS, Vector.SPARE, Vector.OPERANDS
STALLING = Timing(wait_percent=70)


def longest_vector(ring):
    return VECTOR_SLOTS // slots_of(ring)


def polynomials(ring, limit):
    rng, extremes = random.Random(limit), (0, 1, ring.q - 1, limit - 1)
    return [[limit - 1] * ring.n, rng.choices(extremes, k=ring.n), rng.choices(range(limit), k=ring.n)]


def unreduced(ring):
    return polynomials(ring, min(2 * ring.q, 2**ring.bits))


def result(bench, program):
    """The polynomial that the program's last command outputs."""
    written = program.write_output()
    bench.run(program, STALLING)
    return codec.unpack(program.ring.bits, bench.memory[written])


@on_each_ring(EVERY)
def test_ntt(bench, ring):
    for x in unreduced(ring):
        program = Program(ring)
        program.feed("NTT", x, output=1)
        assert result(bench, program) == arithmetic.ntt(ring, [each % ring.q for each in x])


@on_each_ring(EVERY)
def test_intt_and_a_sum(bench, ring):
    for x, addend in zip(polynomials(ring, ring.q), polynomials(ring, ring.q + 1), strict=True):
        program = Program(ring)
        program.feed("LOAD", x)
        program.feed("INTT", addend, slot=SPARE, output=1)
        assert result(bench, program) == arithmetic.add(ring, arithmetic.intt(ring, x), addend)


@on_each_ring(EVERY)
def test_sums_of_unreduced_coefficients(bench, ring):
    for first in unreduced(ring):
        program, terms = Program(ring), polynomials(ring, ring.q + 1)
        program.feed("LOAD", first)
        for term in terms:
            program.feed("ADD", term, output=term is terms[-1])
        assert result(bench, program) == arithmetic.add(ring, first, *terms)


@on_each_ring(EVERY, lambda features, ring: features.scaling)
def test_a_scaled_sum(bench, ring):
    for x in polynomials(ring, ring.q):
        program, y = Program(ring), x[::-1]
        program.feed("LOAD", x, slot=SPARE)
        program.feed("LOAD", y)
        program.add("ADD_SCALED", slot=SPARE, output=1)
        assert result(bench, program) == arithmetic.add(ring, x, [each * pow(2, -16, ring.q) for each in y])


@on_each_ring(EVERY)
def test_a_sum_of_products_over_every_slot(bench, ring):
    operands, terms = polynomials(ring, ring.q), longest_vector(ring)
    for first, x in enumerate(polynomials(ring, 2**ring.bits)):
        program = Program(ring)
        kept = [operands[(first + term) % len(operands)] for term in range(terms)]
        program.feed("LOAD", [each for operand in kept for each in operand], slot=OPERANDS, count=terms)
        program.add("PREPARE", slot=OPERANDS, count=terms, prepare=1)
        program.feed("MULTIPLY", x * terms, other=OPERANDS, terms=terms, fresh=1)
        program.add("PREPARE", output=1)
        assert result(bench, program) == arithmetic.add(ring, *(arithmetic.multiply(ring, x, each) for each in kept))


def sample(program, count, name="SAMPLE"):
    """So many blocks of noise, which differ from those before."""
    inner, outer = divmod(len(program.commands) % 256, 16)
    fields = {"suffix": Suffix.INNER_OUTER, "inner": inner, "outer": outer}
    program.add(name, distribution=Distribution.BINOMIAL2, hashes=count, **fields)


def filled(ring, count):
    """A program that has `count` polynomials in each vector."""
    program, rng = Program(ring), random.Random(ring.name)
    program.load_seed(0, rng.randbytes(SEED_BYTES))
    for vector in (ACCUMULATORS, SPARE, OPERANDS):
        program.feed("LOAD", rng.choices(range(ring.q), k=count * ring.n), slot=vector, count=count)
    return program


def hazards(features, ring, vector, count):
    """Commands that write to `vector`, and commands that use it. A `source` is still to be chosen."""
    here = {"slot": vector, "count": count}
    both = [("LOAD", {**here, "source": None}), ("ADD", {**here, "source": None}), ("NTT", here)]
    writers = [("INTT", {**here, "other": SPARE})]
    users = [("INTT", {"slot": SPARE, "other": vector, "count": count}), ("PREPARE", {**here, "output": 1})]
    if vector is ACCUMULATORS:
        both.append(("MULTIPLY", {**here, "other": OPERANDS, "source": None}))
        if features.scaling:
            users.append(("ADD_SCALED", {"slot": SPARE, "other": vector, "count": count}))
    else:
        product = {"other": vector, "terms": count, "source": None}
        both.append(("PREPARE", {**here, "prepare": 1}))
        writers.append(("NTT", {**here, "prepare": 1}))
        users.append(("MULTIPLY", product))
        if ring.layout is not Layout.ROWS:
            writers.append(("MULTIPLY", {**product, "forget": 1}))
        if features.scaling:
            both.append(("ADD_SCALED", {**here, "other": ACCUMULATORS}))
    return both + writers, both + users


def add_back_to_back(program, count, pair):
    """Adds two commands whose streams are ready. Returns the first one's number, before which the CPU must wait."""
    model, blocks = program.model, count * program.model.blocks
    if model.store[SPARE] is None:
        sample(program, blocks)
        program.add("LOAD", slot=SPARE, count=count, source=Source.SAMPLED)
    program.add("PREPARE", slot=OPERANDS, count=count, prepare=1)
    if "source" in pair[0][1]:
        sample(program, blocks)
    if "source" in pair[1][1]:
        noise = [(index * 7 + len(program.commands)) % program.ring.q for index in range(blocks * SLOT_COEFFICIENTS)]
        bits = program.ring.bits
        program.add("UNPACK", program.place(codec.pack(bits, noise)), blocks=blocks, width=bits)
    number = len(program.commands)
    for (name, fields), source in zip(pair, (Source.SAMPLED, Source.UNPACKED), strict=True):
        program.add(name, **fields | ({"source": source} if "source" in fields else {}))
    return number


def reads_spoiled(first, second):
    if "forget" in first[1]:
        return second[0] != "LOAD"
    # ADD_SCALED adds to the spare vector, from which that INTT takes its input.
    return first[0] == "INTT" and second[0] == "ADD_SCALED" and second[1]["slot"] is SPARE


def has_hazard_test(features, ring):
    """The smaller set leaves out the longest polynomials, whose passes outlast the pipeline most."""
    return features in THOROUGH or ring.n < 1024 or ring.layout is Layout.COMPLETE


@on_each_ring(EVERY, has_hazard_test)
@pytest.mark.parametrize("vector", [ACCUMULATORS, OPERANDS], ids=lambda vector: vector.name)
def test_any_command_may_follow_any_other_without_a_gap(bench, features, ring, vector):
    for count in sorted({1, min(2, longest_vector(ring)), longest_vector(ring)}):
        writers, users = hazards(features, ring, vector, count)
        for first in writers:
            program, rests = filled(ring, count), []
            # Only these leave an operand with its twisted copy.
            leaves_operand = ring.layout is Layout.COMPLETE or vector is ACCUMULATORS
            leaves_operand |= "prepare" in first[1]
            for second in users:
                if (second[0] == "MULTIPLY" and not leaves_operand) or reads_spoiled(first, second):
                    continue
                if program.model.store[vector] is None:
                    sample(program, count * program.model.blocks)
                    program.add("LOAD", slot=vector, count=count, source=Source.SAMPLED)
                rests.append(add_back_to_back(program, count, (first, second)))
                if not second[1].get("output"):
                    program.add("PREPARE", slot=second[1].get("slot", ACCUMULATORS), count=count, output=1)
                program.write_output(count)
            bench.check(program, Timing(rests=tuple(rests), paced=False))


@on_each_ring(EVERY, lambda features, ring: ring.layout is not Layout.ROWS)
def test_forget_leaves_the_other_operands_alone(bench, ring):
    most = longest_vector(ring)
    for first in range(most):
        for terms in range(1, most - first + 1):
            program, other = filled(ring, most), OPERANDS + first * slots_of(ring)
            program.add("PREPARE", slot=OPERANDS, count=most, prepare=1)
            sample(program, terms * program.model.blocks)
            program.add("MULTIPLY", other=other, terms=terms, source=Source.SAMPLED, forget=1, output=1)
            program.write_output()
            for slot in filter(program.model.is_operand, program.model.slots(OPERANDS, most)):
                # A product shows the twisted copy too.
                sample(program, program.model.blocks)
                program.add("MULTIPLY", other=slot, source=Source.SAMPLED, fresh=1, output=1)
                program.write_output()
            bench.check(program)


@on_each_ring(EVERY, lambda features, ring: Source.SAMPLED_HALVES in features.sources and ring.n in (512, 1024))
@pytest.mark.parametrize("name", ["LOAD", "ADD", "NTT", "INTT", "MULTIPLY"])
def test_each_half_of_a_polynomial_comes_from_its_own_fifo(bench, ring, name):
    count = longest_vector(ring)
    others = {"INTT": {"other": SPARE}, "MULTIPLY": {"other": OPERANDS}}
    for order in (("SAMPLE", "SAMPLE_AHEAD"), ("SAMPLE_AHEAD", "SAMPLE")):
        program = filled(ring, count)
        program.add("PREPARE", slot=OPERANDS, prepare=1)
        start = len(program.commands)
        for each in order:
            sample(program, count * program.model.blocks // 2, each)
        program.add(name, count=count, source=Source.SAMPLED_HALVES, **others.get(name, {}))
        program.add("PREPARE", count=count, output=1)
        program.write_output(count)
        bench.check(program)
        # Now the command is there first, and one of its FIFOs stays dry for long.
        program.commands.insert(start, program.commands.pop(start + 2))
        bench.check(program, Timing(rests=(start + 1, start + 2)))
