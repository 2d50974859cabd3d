"""No operation gets slower unnoticed. The counts are simulated or modelled, so the machine's load does not matter."""

import json

import pytest

from tests.schemes.cycles import RECORDED_SCHEMES, count, record_of

ALLOWED_RISE = 0.02
ALLOWED_FALL = 0.5  # a counter that stands still would otherwise pass


@pytest.mark.parametrize(
    ("target", "impl"), [(target, impl) for target, impls in RECORDED_SCHEMES.items() for impl in impls]
)
def test_each_count_keeps_to_its_record(target, impl):
    recorded = json.loads(record_of(target).read_text())[impl]
    changes = [
        f"{id} {operation}: {recorded[id][operation]} -> {cycles}"
        for id, counts in count(target, impl).items()
        for operation, cycles in counts.items()
        if not 1 - ALLOWED_FALL <= cycles / recorded[id][operation] <= 1 + ALLOWED_RISE
    ]
    assert not changes, f"if these are intended, run `make record-cycles ARGS={target}`:\n" + "\n".join(changes)
