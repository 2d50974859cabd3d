"""No call leaves anything behind that changes the next."""

import random

import pytest

from kemsoc.errors import InputError
from tests.schemes.cases import ALL, CCA, ML_KEM, exchange, flip, refused_pk, refused_sk


def keygen(kem, good):
    keys = kem.keygen(good.keygen_coins)
    assert (keys.pk, keys.sk) == (good.pk, good.sk)


def encaps(kem, good):
    sent = kem.encaps(good.pk, good.encaps_coins)
    assert (sent.ct, sent.ss) == (good.ct, good.ss)


def decaps(kem, good):
    assert kem.decaps(good.sk, good.ct).ss == good.ss


def rejected_ciphertext(kem, good):
    assert kem.decaps(good.sk, flip(good.ct, -1)).ss != good.ss


def refused_public_key(kem, good):
    with pytest.raises(InputError):
        kem.encaps(refused_pk(good.pk), good.encaps_coins)


def refused_secret_key(kem, good):
    with pytest.raises(InputError):
        kem.decaps(refused_sk(good.sk), good.ct)


@pytest.mark.parametrize("seed", range(2))
def test_any_order_on_one_connection(target, seed):
    steps = [(step, id, False) for id in ALL for step in (keygen, encaps, decaps)]
    steps += [(step, id, True) for id in CCA for step in (keygen, decaps, rejected_ciphertext)]
    steps += [(step, id, False) for id in ML_KEM for step in (refused_public_key, refused_secret_key)]
    random.Random(seed).shuffle(steps)
    for step, id, short_sk in steps:
        step(target.kem(id, short_sk=short_sk), exchange(id, short_sk=short_sk))
