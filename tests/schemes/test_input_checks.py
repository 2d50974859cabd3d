"""The checks of FIPS 203, sections 7.2 and 7.3, and wrong lengths. After a refusal the next call must work."""

import pytest

from kemsoc.errors import InputError
from kemsoc.model import model_of
from kemsoc.spec.schemes import KYBER, SCHEMES, SEED_BYTES
from tests.schemes.cases import ALL, CCA, ML_KEM, check_exchange, exchange, flip, spread


def with_field(pk, index, value):
    shift = KYBER.bits * index
    cleared = int.from_bytes(pk, "little") & ~((1 << KYBER.bits) - 1 << shift)
    return (cleared | value << shift).to_bytes(len(pk), "little")


def check_fields_are_refused(device, id, indices):
    kem, good = device.kem(id), exchange(id)
    for index in indices:
        for value in (KYBER.q, KYBER.q + 1, (1 << KYBER.bits) - 1):
            with pytest.raises(InputError, match="public key"):
                kem.encaps(with_field(good.pk, index, value), good.encaps_coins)
    check_exchange(kem, good)


@pytest.mark.parametrize("id", ML_KEM)
def test_every_field_of_a_public_key_must_be_below_q(session_device, id):
    check_fields_are_refused(session_device("native", "c"), id, range(SCHEMES[id].rank * KYBER.n))


@pytest.mark.parametrize("id", ML_KEM)
def test_a_spread_of_fields_must_be_below_q(device, id):
    check_fields_are_refused(device, id, spread(SCHEMES[id].rank * KYBER.n, 17))


@pytest.mark.parametrize("short_sk", [False, True])
@pytest.mark.parametrize("id", ML_KEM)
def test_the_hash_in_a_secret_key_must_match(device, id, short_sk):
    kem, good = device.kem(id, short_sk=short_sk), exchange(id, short_sk=short_sk)
    stored_hash = len(good.sk) - 2 * SEED_BYTES
    in_pk = [stored_hash - len(good.pk), stored_hash - 1]
    for index in in_pk + [stored_hash + offset for offset in spread(SEED_BYTES, 8)]:
        with pytest.raises(InputError, match="hash"):
            kem.decaps(flip(good.sk, index), good.ct)
    check_exchange(kem, good)


@pytest.mark.parametrize("id", [id for id in CCA if id not in ML_KEM])
def test_other_schemes_trust_the_stored_hash(target, id):
    good = exchange(id)
    sk = flip(good.sk, -2 * SEED_BYTES)
    assert target.kem(id).decaps(sk, good.ct).ss == model_of(SCHEMES[id]).decaps(sk, good.ct) != good.ss


@pytest.mark.parametrize("id", ALL)
def test_wrong_lengths(device, id):
    kem, good = device.kem(id), exchange(id)
    calls = [
        (kem.keygen, [good.keygen_coins]),
        (kem.encaps, [good.pk, good.encaps_coins]),
        (kem.decaps, [good.sk, good.ct]),
    ]
    for call, arguments in calls:
        for i, right in enumerate(arguments):
            for wrong in (b"", right[:-1], right + b"\0"):
                with pytest.raises(InputError, match=str(len(right))):
                    call(*arguments[:i], wrong, *arguments[i + 1 :])
    check_exchange(kem, good)


@pytest.mark.parametrize("id", [id for id in ALL if id not in CCA])
def test_passive_schemes_have_no_short_key(device, id):
    with pytest.raises(InputError, match="short"):
        device.kem(id, short_sk=True)
