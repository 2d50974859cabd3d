"""The checks of `add_accelerator`. tests/examples builds and runs a SoC that uses it."""

import pytest
from litex.soc.integration.soc_core import SoCCore

import kemsoc
from kemsoc.soc.platforms import sim
from kemsoc.spec.schemes import KYBER, RINGS


def soc(**options):
    return SoCCore(sim.Platform(), 100_000_000, integrated_rom_size=0x8000, integrated_main_ram_size=0x4000, **options)


def added(**options):
    design = soc()
    kemsoc.add_accelerator(design, **options)
    return design.kemsoc._accelerator


def test_by_default_it_serves_all_schemes_from_all_memories():
    accelerator = added()
    assert accelerator.features.rings == RINGS
    assert accelerator._window == (0, 0x8000, 0x1000_0000, 0x2000, 0x4000_0000, 0x4000)


def test_schemes_and_window_can_be_chosen():
    accelerator = added(schemes="ml-kem", window=["main_ram", (0x1000, 0x800)])
    assert accelerator.features.rings == (KYBER,)
    assert accelerator._window == (0x4000_0000, 0x4000, 0x1000, 0x800)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"schemes": ["ml-kem-786"]}, "did you mean 'ml-kem-768'"),
        ({"schemes": []}, "one or more"),
        ({"schemes": [768]}, "one or more"),
        ({"window": ["dram"]}, "unknown region"),
        ({"window": (0, 0x8000)}, "or a pair"),
        ({"window": [(4, 128)]}, "whole blocks"),
        ({"window": []}, "empty"),
    ],
)
def test_bad_choices(options, cause):
    with pytest.raises(kemsoc.InputError, match=cause):
        added(**options)


def test_unfit_socs():
    twice = soc()
    kemsoc.add_accelerator(twice)
    for design, cause in ((None, "needs a LiteX SoC"), (soc(csr_data_width=8), "32-bit CSRs"), (twice, "already has")):
        with pytest.raises(kemsoc.InputError, match=cause):
            kemsoc.add_accelerator(design)
