import ctypes
from array import array

import pytest

from kemsoc.spec.schemes import KYBER

BLOCK_BYTES = 168


@pytest.mark.parametrize("eta", [2, 3, 8, 16])
def test_binomial(kernels, rng, eta):
    half, q = 2**eta - 1, 12289
    ends = [0, half, half << eta, half | half << eta] * 4
    fields = ends + (list(range(4**eta)) if eta <= 8 else [rng.getrandbits(2 * eta) for _ in range(1024)])
    stream = int("".join(f"{field:0{2 * eta}b}" for field in reversed(fields)), 2)
    x = array("H", [0] * len(fields))
    kernels.binomial(x, len(x), array("B", stream.to_bytes(len(x) * eta // 4, "little")), eta, q)
    assert list(x) == [q + (field & half).bit_count() - (field >> eta).bit_count() for field in fields]


def check_rejection(kernels, rng, name, ring, bits, limit):
    count = BLOCK_BYTES * 8 // bits
    getattr(kernels.library, f"kemsoc_private_{name}").restype = ctypes.c_void_p
    for choices in ([limit], [limit - 1], [0, limit - 1, limit, 2**bits - 1], range(2**bits)):
        candidates = rng.choices(choices, k=count)
        block = sum(c << bits * i for i, c in enumerate(candidates)).to_bytes(BLOCK_BYTES, "little")
        for room in range(count + 2):
            x = (ctypes.c_uint16 * (room + 1))(*[0xA5A5] * (room + 1))
            stop = getattr(kernels, name)(x, ctypes.byref(x, 2 * room), array("B", block), ring)
            assert x[: (stop - ctypes.addressof(x)) // 2] == [c for c in candidates if c < limit][:room]
            assert x[room] == 0xA5A5


def test_reject_fields(kernels, rng):
    check_rejection(kernels, rng, "reject_fields", KYBER, 12, KYBER.q)


def test_reject_words(kernels, rng, ring):
    check_rejection(kernels, rng, "reject_words", ring, 16, 2**16 // ring.q * ring.q)


def test_scale_signed_words_for_every_input(kernels, ring):
    factor = pow(2, -16, ring.q)
    for first in range(-(2**15), 2**15, ring.n):
        values = [min(first + i, 2**15 - 1) for i in range(ring.n)]
        x = array("h", values)
        kernels.scale_signed_words(x, ring)
        assert list(x) == [v * factor % ring.q for v in values]
