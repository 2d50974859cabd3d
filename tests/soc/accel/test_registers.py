"""The status, the interrupt, and each way in which a program can end early."""

import random

import pytest

from kemsoc.soc.accel.core import QUEUE_DEPTH
from kemsoc.spec.isa import COMMANDS, Action
from kemsoc.spec.registers import MAGIC, VERSION, Cause
from kemsoc.spec.schemes import KYBER, RINGS
from tests.soc.accel.bench.bench import Timing
from tests.soc.accel.bench.build import ORIGIN, SIZE
from tests.soc.accel.bench.generator import random_program
from tests.soc.accel.bench.program import Program


@pytest.fixture(scope="module")
def program():
    return random_program(KYBER, 1, steps=30)


def assert_fails_and_recovers(bench, cause, program):
    status = bench.wait()
    assert (status.done, status.cause) == (1, cause)
    bench.check(program)


def test_identity_and_status_after_reset(bench):
    assert (bench.identity.magic, bench.identity.version) == (MAGIC, VERSION)
    assert bench.status.as_bits() == 0


def test_an_empty_program_ends(bench):
    bench.check(Program(KYBER))


def test_a_program_is_busy_until_it_is_finished(bench, program):
    bench.queue(program)
    bench.idle(50_000)
    assert (bench.status.busy, bench.status.done) == (1, 0)
    bench.write("control", finish=1)
    assert bench.wait().done
    assert bench.memory == program.model.memory


def test_the_interrupt_follows_done_while_enabled(bench, program):
    bench.run(program)
    assert not bench.interrupt
    bench.write("interrupt", enable=1)
    assert bench.interrupt
    bench.queue(program)
    assert not bench.interrupt
    bench.write("control", finish=1)
    bench.wait()
    bench.idle(100)
    assert bench.interrupt
    bench.write("interrupt", enable=0)
    assert (bench.interrupt, bench.status.done) == (False, 1)
    bench.write("interrupt", enable=1)
    bench.write("control", acknowledge=1)
    bench.idle(100)
    assert (bench.interrupt, bench.status.done) == (False, 0)


def test_a_fault_interrupts_too(bench, program):
    bench.write("interrupt", enable=1)
    bench.queue(program)
    bench.write("control", abort=1)
    bench.wait()
    assert bench.interrupt


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        (0, Cause.UNKNOWN_OPCODE),
        (2**32 - 1, Cause.UNKNOWN_OPCODE),
        (COMMANDS["READ"].encode(units=0), Cause.BAD_OPERAND),
        (COMMANDS["NTT"].encode() | 1 << 31, Cause.BAD_OPERAND),
    ],
)
def test_a_bad_command(bench, program, word, cause):
    bench.queue(program)
    bench.write("command", value=word)
    # The driver goes on to the end before it looks, and the first cause must outlast that.
    for _ in range(1000):
        bench.write("command", value=COMMANDS["START"].encode())
    bench.write("control", finish=1)
    assert_fails_and_recovers(bench, cause, program)


@pytest.mark.parametrize("ring", range(len(RINGS), 8))
def test_an_unknown_ring(bench, program, ring):
    bench.write("begin", ring=ring)
    assert_fails_and_recovers(bench, Cause.UNSUPPORTED, program)


@pytest.mark.parametrize("name", ["LOAD_SEED", "LOAD", "PUT_SEED"])
def test_a_full_queue(bench, program, name):
    bench.write("begin", ring=0)
    for _ in range(QUEUE_DEPTH + 8):
        bench.write("command", value=COMMANDS[name].encode())  # which waits for an input
    assert_fails_and_recovers(bench, Cause.QUEUE_FULL, program)


def move_a_seed(bench, direction, address):
    """Reads or writes 32 bytes. The bench's memory objects to any access outside the window."""
    bench.write("begin", ring=0)
    bench.write("address", value=address)
    read = [COMMANDS["READ"].encode(units=1)]
    write = [COMMANDS["SEND_SEED"].encode(), COMMANDS["PUT_SEED"].encode(action=Action.WRITE)]
    for word in read if direction == "read" else write:
        bench.write("command", value=word)
    bench.write("control", finish=1)


@pytest.mark.parametrize("direction", ["read", "write"])
def test_the_edges_of_the_window(bench, program, direction):
    end = ORIGIN + SIZE
    for address in (ORIGIN, end - 33, end - 32):
        move_a_seed(bench, direction, address)
        assert bench.wait().cause is Cause.NONE
    for address in (0, ORIGIN - 32, ORIGIN - 1, end - 31, end - 28, end - 1, end, ORIGIN + 2**31, 2**32 - 1):
        move_a_seed(bench, direction, address)
        assert_fails_and_recovers(bench, Cause.OUTSIDE_WINDOW, program)


@pytest.mark.parametrize("direction", ["read", "write"])
@pytest.mark.parametrize("bursts", [False, True])
def test_a_bus_error_on_each_word(bench, program, direction, bursts):
    for beat in range(9):
        bench.load(b"", Timing(bursts=bursts, failing_beat=beat))
        move_a_seed(bench, direction, ORIGIN + 1)
        assert_fails_and_recovers(bench, Cause.BUS_ERROR, program)


def test_begin_in_a_program(bench, program):
    bench.queue(program)
    bench.write("begin", ring=0)
    assert_fails_and_recovers(bench, Cause.OUT_OF_ORDER, program)


def test_a_command_after_finish(bench, program):
    bench.queue(program)
    bench.write("control", finish=1)
    bench.write("command", value=COMMANDS["START"].encode())
    assert_fails_and_recovers(bench, Cause.OUT_OF_ORDER, program)


def test_a_command_before_begin(bench, program):
    bench.write("command", value=COMMANDS["START"].encode())
    bench.idle(10)
    assert (bench.status.busy, bench.status.cause) == (0, Cause.OUT_OF_ORDER)
    bench.check(program)


def test_abort_ends_a_program_that_waits_for_ever(bench, program):
    bench.write("begin", ring=0)
    bench.write("command", value=COMMANDS["LOAD_SEED"].encode())
    bench.write("control", finish=1)
    bench.idle(5000)
    assert bench.status.busy
    bench.write("control", abort=1)
    assert_fails_and_recovers(bench, Cause.ABORTED, program)


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_abort_at_random_moments(bench, ring):
    rng, program = random.Random(ring.name), random_program(ring, 2, steps=30)
    bench.check(program)
    cycles = len(bench.trace)
    for seed in range(10):
        bench.queue(program, Timing(seed, wait_percent=20))
        bench.idle(rng.randrange(cycles))
        bench.write("control", abort=1)
        assert_fails_and_recovers(bench, Cause.ABORTED, program)
