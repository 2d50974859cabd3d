"""Rerouting, on what the real tools made of the small design."""

import pytest

from kemsoc.soc.flow.artix7.portable.decode import decode
from kemsoc.soc.flow.artix7.portable.delays import Delays
from kemsoc.soc.flow.artix7.portable.features import assemble, disassemble
from kemsoc.soc.flow.artix7.portable.rerouting import reroute
from kemsoc.soc.flow.artix7.portable.routing import Routing
from kemsoc.soc.flow.artix7.portable.timing import endpoints

pytestmark = pytest.mark.long(target="test-flow")


def periods_ps(features, database):
    decoded = disassemble(assemble(features, database), database)
    routing = Routing(database, decoded)
    return [endpoint.period_ps for endpoint in endpoints(decode(routing, decoded), Delays(routing))]


def test_it_shortens_paths_and_keeps_the_circuit(routed, tmp_path):
    """No design meets 1 ns, so every path is worked on."""
    features = routed.features()
    before = periods_ps(features, routed.database)
    assert reroute(features, routed.database, period_ps=1000) > 0
    assert sum(periods_ps(features, routed.database)) < sum(before)
    routed.check(assemble(features, routed.database), tmp_path)


def test_a_design_that_meets_its_clock_is_left_alone(routed):
    features = routed.features()
    assert reroute(features, routed.database, period_ps=20_000) == 0
    assert features == routed.features()
