"""The schemes in the emulated Cortex-A53. Under qemu, which is faster, the same kernels meet every other test here."""

import pytest

from kemsoc.sim.cortex_a53 import CortexA53
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware import build
from tests.extent import EXHAUSTIVE
from tests.schemes import known_answers
from tests.schemes.cases import ALL, exchange
from tests.schemes.digests import digest, recorded

BUFFER_BYTES = 1 << 13
PAINT = b"\xa5"


@pytest.mark.parametrize("impl", ["asm", "c"])
@pytest.mark.parametrize("id", ALL)
def test_digest(session_device, impl, id):
    device = session_device("cortex-a53", impl)
    assert device.cycle_kind == "modelled"
    assert digest(device, id, 0) == recorded(id)[0]


@pytest.mark.parametrize("impl", ["asm", "c"])
@pytest.mark.parametrize("id", ALL)
def test_known_answers(session_device, impl, id):
    known_answers.check(session_device("cortex-a53", impl), id, count=None if EXHAUSTIVE else 1)


@pytest.fixture(scope="module")
def core():
    return CortexA53(build.cortex_a53("asm"))


def call(core, id, name, offset, *arguments):
    """An argument is an input, or the length of an output. Returns the outputs."""
    addresses = [core.free.start + BUFFER_BYTES * i + 64 + offset for i in range(len(arguments))]
    core.write(core.free.start, PAINT * BUFFER_BYTES * len(arguments))
    for address, argument in zip(addresses, arguments, strict=True):
        core.write(address, PAINT * argument if isinstance(argument, int) else argument)
    assert core.call(f"kemsoc_{SCHEMES[id].c_name}_{name}", *addresses)[0] & 0xFFFFFFFF == 0
    outputs = [(address, length) for address, length in zip(addresses, arguments, strict=True) if type(length) is int]
    assert all(core.read(address - 64, 64) == core.read(address + n, 64) == PAINT * 64 for address, n in outputs)
    return [core.read(*output) for output in outputs]


@pytest.mark.parametrize("id", ALL)
def test_any_alignment(core, id):
    good = exchange(id)
    pk, sk, ct, ss = map(len, (good.pk, good.sk, good.ct, good.ss))
    for offset in (1, 2, 7):
        assert call(core, id, "keypair_derand", offset, pk, sk, good.keygen_coins) == [good.pk, good.sk]
        assert call(core, id, "enc_derand", offset, ct, ss, good.pk, good.encaps_coins) == [good.ct, good.ss]
        assert call(core, id, "dec", offset, ss, good.ct, good.sk) == [good.ss]
