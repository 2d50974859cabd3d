from contextlib import ExitStack
from functools import cache

import pytest

from tests.security.soc.server import Server


@pytest.fixture(scope="session")
def servers():
    """Gives the probed SoC with the product's image for an impl."""
    with ExitStack() as stack:
        yield cache(lambda impl: stack.enter_context(Server(impl)))


@pytest.fixture
def server(servers):
    return servers("accel")
