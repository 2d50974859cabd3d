"""Whole calls on the Cortex-M cores, which refuse unaligned accesses as the chips do, with buffers at odd addresses."""

import pytest

from kemsoc.sim.cortex_m.workbench import Misaligned, Workbench
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware.stm32 import build
from kemsoc.sw.firmware.stm32.chips import CHIPS
from tests.extent import EXHAUSTIVE
from tests.schemes.cases import exchange

ONE_OF_EACH_LAYOUT = ["newhope-usenix", "newhope-compact512", "ml-kem-512"]
OFFSETS = [1, 2, 3, 1, 2, 3]


@pytest.mark.parametrize("id", SCHEMES if EXHAUSTIVE else ONE_OF_EACH_LAYOUT)
@pytest.mark.parametrize(("core", "impl"), [(core, impl) for core, chip in CHIPS.items() for impl in chip.backends])
def test_buffers_at_any_alignment(core, impl, id):
    """Each buffer gets each offset: within one scheme in the whole run, and over the three in a sample."""
    bench, expected = Workbench(CHIPS[core], build.library_program(CHIPS[core], impl)), exchange(id)
    for turn in range(3) if EXHAUSTIVE else [ONE_OF_EACH_LAYOUT.index(id)]:
        for call, outputs, inputs in (
            ("keypair_derand", [expected.pk, expected.sk], [expected.keygen_coins]),
            ("enc_derand", [expected.ct, expected.ss], [expected.pk, expected.encaps_coins]),
            ("dec", [expected.ss], [expected.ct, expected.sk]),
        ):
            buffers = [bytearray(len(output)) for output in outputs]
            done = bench.call(f"kemsoc_{SCHEMES[id].c_name}_{call}", *map(Misaligned, buffers + inputs, OFFSETS[turn:]))
            assert (done.result, buffers) == (0, outputs)
