"""The accelerators that tests run on. Each takes up to a minute to build, so there are few."""

import pytest

from kemsoc.soc.accel.features import Features
from kemsoc.spec.schemes import SCHEMES, Family
from tests.extent import EXHAUSTIVE

ML_KEM = tuple(scheme for scheme in SCHEMES.values() if scheme.family is Family.ML_KEM)

DEFAULT = Features.of()
SMALLEST = Features.of(ML_KEM, 4)
LARGEST = Features.of(None, 32, bus_bits=64)
_OTHERS = (Features.of(None, 4), Features.of(None, 16), Features.of(ML_KEM, 16), Features.of(None, 32))

EVERY = (DEFAULT, SMALLEST, LARGEST, *(_OTHERS if EXHAUSTIVE else ()))
THOROUGH = EVERY if EXHAUSTIVE else (DEFAULT,)  # these get every test, and the others a smaller set


def name_of(features):
    return f"{features.size.butterflies}-{'ml_kem' if features.schemes == ML_KEM else 'all'}-bus{features.bus_bits}"


def on(configurations):
    """Gives a test the parameter `features`."""
    return pytest.mark.parametrize("features", configurations, ids=name_of)


def on_each_ring(configurations, suits=lambda features, ring: True):
    """Gives a test the parameters `features` and `ring`."""
    cases = [
        pytest.param(features, ring, id=f"{name_of(features)}-{ring.name}")
        for features in configurations
        for ring in features.rings
        if suits(features, ring)
    ]
    return pytest.mark.parametrize(("features", "ring"), cases)
