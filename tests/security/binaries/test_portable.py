"""The portable C with two compilers at four levels: valgrind finds no use of a secret, and the stack keeps none."""

from dataclasses import replace

import pytest

from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import SCHEMES
from tests.security.binaries.calls import calls
from tests.security.binaries.portable import BUILDS, STACK_BYTES, run, run_in_valgrind
from tests.security.binaries.residue import differences
from tests.sw.c_api import BAD_KEY, NO_RANDOMNESS, OK

each_build = pytest.mark.parametrize("build", BUILDS, ids=str)
PLANTED_IN = BUILDS[0]


def drawing(call):
    """The same call with coins from kemsoc_randombytes, and again with a source that fails at its last draw."""
    drawn = replace(call, name=call.name.removesuffix("_derand"))
    short = tuple((*public, coins[:-1]) for *public, coins in call.variants)
    return [(drawn, BAD_KEY if call.refused else OK), (replace(drawn, variants=short), NO_RANDOMNESS)]


def with_statuses(ids):
    for id in ids:
        for call in calls(id):
            yield call, BAD_KEY if call.refused else OK
            if call.name.endswith("_derand"):
                yield from drawing(call)


def tainted(program, ids):
    """Valgrind follows every secret bit, so one variant stands for all."""
    cases = list(with_statuses(ids))
    replies, functions = run_in_valgrind(program, [(call, call.variants[0]) for call, _ in cases])
    for (call, status), reply in zip(cases, replies, strict=True):
        assert reply.status == status, call
        assert reply.outputs == (call.outputs if status == OK else tuple(bytes(len(each)) for each in call.outputs)), (
            call
        )
    return functions


def residues(program, ids):
    """Each call has a process of its own, so that its first variant meets the lazy binder."""
    found = {}
    for call, _ in with_statuses(ids):
        first, *others = run([program], [(call, inputs) for inputs in call.variants])
        assert first.stack.strip(b"\0")
        for other in others:
            if depths := differences({-STACK_BYTES: first.stack}, {-STACK_BYTES: other.stack}):
                found[str(call)] = depths
    return found


@each_build
def test_no_branch_or_address_depends_on_a_secret(tmp_path, build):
    assert tainted(build.link(tmp_path), [id for id in build.ids if id in SCHEMES]) == set()


@pytest.mark.parametrize("build", [build for build in BUILDS if set(build.ids) & set(LIZARD_SCHEMES)], ids=str)
def test_in_lizard_only_the_sparse_sampler_does(tmp_path, build):
    lizards = [id for id in build.ids if id in LIZARD_SCHEMES]
    assert tainted(build.link(tmp_path), lizards) == {"lizard_sample_sparse_vectors"}


@each_build
def test_the_stack_keeps_no_secret(tmp_path, build):
    assert residues(build.link(tmp_path), build.ids) == {}


@pytest.mark.parametrize("choice", ["if (mask) to[i] = from[i];", "to[i] = from[(to - from) * !mask + i];"])
def test_valgrind_catches_a_planted_branch_or_address(tmp_path, choice):
    patch = "kernels/c/secrets.c", "to[i] ^= (to[i] ^ from[i]) & mask;", choice
    assert tainted(PLANTED_IN.link(tmp_path, patch), ["newhope512cca"]) == {"copy_if"}


def test_a_shallow_wipe_is_caught(tmp_path):
    program = PLANTED_IN.link(
        tmp_path, ("kernels/c/stack.c", "stack, sizeof stack)", "stack + sizeof stack / 4 - 16, 64)")
    )
    assert residues(program, ["ml-kem-512"])
