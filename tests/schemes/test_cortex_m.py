"""The schemes on the emulated Cortex-M boards. `make test-cortex-m` runs every known answer on every impl."""

import pytest

import kemsoc
from kemsoc.host.targets.discovery import footprint
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware.stm32.chips import CHIPS, F051
from tests.extent import EXHAUSTIVE
from tests.schemes import known_answers
from tests.schemes.cases import ALL
from tests.schemes.digests import digest, recorded
from tests.schemes.fitting import fits

SAMPLE = ("newhope-usenix", "ml-kem-512")
# With those two, every family and every ring.
OTHER_PATHS = ("newhope-simple", "newhope512cpa", "newhope1024cca", "newhope-compact768", "kyber768")
OTHER_PATHS += ("newhope-compact512", "newhope-compact1024")


def cases():
    """Every scheme on each core: with the assembly, or else with the impl that makes it fit."""
    for target, chip in CHIPS.items():
        for impl in chip.backends:
            for id in ALL:
                usual = impl == "asm" or id in SAMPLE or not fits(target, "asm", id)
                if fits(target, impl, id) and (usual or EXHAUSTIVE):
                    yield target, impl, id


@pytest.mark.parametrize(("target", "impl", "id"), list(cases()))
def test_known_answers(session_device, target, impl, id):
    known_answers.check(session_device(target, impl), id, count=None if EXHAUSTIVE else 1)


@pytest.mark.parametrize(
    ("target", "impl", "id", "short_sk"),
    [
        ("cortex-m4", "c", "kyber512", True),
        ("cortex-m4", "asm", "newhope-compact512", True),
        *(("cortex-m4", "small", id, SCHEMES[id].cca) for id in (ALL if EXHAUSTIVE else OTHER_PATHS)),
        ("cortex-m0", "asm", "kyber512", True),
        *[("cortex-m0", "small", "ml-kem-1024", False)] * EXHAUSTIVE,
    ],
)
def test_digests(session_device, target, impl, id, short_sk):
    assert digest(session_device(target, impl), id, 0, short_sk=short_sk) == recorded(id, short_sk=short_sk)[0]


def test_the_cortex_m0_lists_the_schemes_that_fit(session_device, monkeypatch):
    ids = ALL if EXHAUSTIVE else [*SAMPLE, "newhope1024cca"]
    monkeypatch.setattr("kemsoc.host.targets.discovery.SCHEMES", dict.fromkeys(ids))
    for impl in F051.backends if EXHAUSTIVE else ["asm"]:
        assert session_device("cortex-m0", impl).schemes == tuple(id for id in ids if fits("cortex-m0", impl, id))


def test_a_scheme_too_large_is_refused_with_its_size(session_device):
    needs = footprint(F051, "asm", "newhope1024cca")
    with pytest.raises(kemsoc.InputError, match=f"needs {needs.ram:,} bytes of RAM .* has 8,192"):
        session_device("cortex-m0", "asm").kem("newhope1024cca")


def test_kems_of_two_images_work_side_by_side_until_the_device_closes():
    with kemsoc.connect("cortex-m0") as device:
        kems = [device.kem(id) for id in SAMPLE]
        keys = [kem.keygen() for kem in kems]
        for kem, pair in zip(kems, keys, strict=True):
            sent = kem.encaps(pair.pk)
            assert kem.decaps(pair.sk, sent.ct).ss == sent.ss
    for call in (kems[1].keygen, lambda: device.kem(SAMPLE[0])):
        with pytest.raises(kemsoc.DeviceError, match="closed"):
            call()
