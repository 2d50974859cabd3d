"""Whole calls, with buffers at odd addresses."""

import pytest

from kemsoc.sim.cortex_m.workbench import Misaligned
from kemsoc.sw.schemes import SCHEMES


def exchange(bench, scheme, coins, offset):
    pk, sk, ct, sent, got = outputs = list(map(bytearray, (scheme.pk_bytes, scheme.sk_bytes, scheme.ct_bytes, 32, 32)))
    for call, *buffers in (
        ("keypair_derand", pk, sk, coins),
        ("enc_derand", ct, sent, pk, coins[::-1]),
        ("dec", got, ct, sk),
    ):
        assert (
            bench.call(f"kemsoc_{scheme.c_name}_{call}", *(Misaligned(buffer, offset) for buffer in buffers)).result
            == 0
        )
    assert sent == got
    return outputs


@pytest.mark.parametrize("impl", ["asm", "small"])
@pytest.mark.parametrize("id", ["newhope512cpa", "ml-kem-512"])
def test_buffers_at_any_alignment(workbench, rng, impl, id):
    coins = rng.randbytes(64)
    aligned, *others = (exchange(workbench(impl), SCHEMES[id], coins, offset) for offset in range(4))
    assert others == [aligned] * 3
