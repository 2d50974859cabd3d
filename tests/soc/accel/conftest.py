import pytest

from tests.soc.accel.bench.bench import Bench
from tests.soc.accel.sweep.probe import Probes


@pytest.fixture
def bench(features):
    """`features` is a parameter of the test, from `bench/configurations.py`."""
    with Bench(features) as bench:
        yield bench


@pytest.fixture(scope="session")
def probes():
    return Probes()
