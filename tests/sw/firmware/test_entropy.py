"""Coins on the simulated SoC, from raw samples that the tests choose."""

import hashlib
import random

import pytest

import kemsoc
from kemsoc.host.checks.self_test import raw_samples
from kemsoc.model import model_of
from kemsoc.spec.messages import NOISE_BYTES
from kemsoc.spec.schemes import SCHEMES
from tests.simulated import BUSY, FAULT, READY, led_states, power_on

SCHEME = "ml-kem-512"
MODEL = model_of(SCHEMES[SCHEME])
GOOD = [random.Random(seed).randbytes(NOISE_BYTES) for seed in range(4)]


def bits(window):
    return bytes(int.from_bytes(window, "little") >> bit & 1 for bit in range(8 * len(window)))


def biased():
    """Four ones in five, in runs too short for the repetition test."""
    rng = random.Random(0)
    return bytes(0xFF ^ rng.randrange(2) << rng.randrange(1, 4) ^ 1 << rng.randrange(4, 8) for _ in range(NOISE_BYTES))


BAD = {
    "stuck": (bytes(NOISE_BYTES), "repetition count test"),
    "biased": (biased(), r"source failed the adaptive proportion test \(it is biased\)\."),
    "periodic": ((GOOD[3][:13] * NOISE_BYTES)[:NOISE_BYTES], r"source failed the recurrence test \(it is periodic\)\."),
}


@pytest.fixture
def fed(tmp_path):
    """The first window goes to the start-up test."""

    def device(*windows, impl="accel"):
        (tmp_path / "noise").write_bytes(b"".join(windows))
        return power_on(impl, noise=tmp_path / "noise", leds=tmp_path / "leds")

    return device


@pytest.mark.parametrize("impl", ["accel", "c"])
def test_coins_are_shake256_of_a_window_that_was_never_shown(fed, impl):
    with fed(*GOOD, impl=impl) as device:
        kem = device.kem(SCHEME)
        keys = kem.keygen()
        assert raw_samples(device) == bits(GOOD[2])
        sent = kem.encaps(keys.pk)
    assert (keys.pk, keys.sk) == MODEL.keygen(hashlib.shake_256(GOOD[1]).digest(64))
    assert (sent.ct, sent.ss) == MODEL.encaps(keys.pk, hashlib.shake_256(GOOD[3]).digest(32))


def test_drawing_is_outside_the_count(fed):
    with fed(*GOOD) as device:
        kem = device.kem(SCHEME)
        pk = kem.keygen(bytes(64)).pk
        given = kem.encaps(pk, bytes(32)).cycles
        assert kem.encaps(pk).cycles < given + 8 * NOISE_BYTES / 2  # a draw takes a cycle for each sample at least


def test_each_power_on_gives_other_keys():
    def first_key():
        with kemsoc.connect("sim") as device:
            return device.kem(SCHEME).keygen().pk

    assert first_key() != first_key()


@pytest.mark.parametrize("when", ["at start-up", "later"])
@pytest.mark.parametrize("fault", BAD)
def test_after_an_alarm_only_given_coins_work(fed, tmp_path, fault, when):
    window, reason = BAD[fault]
    before = [] if when == "at start-up" else GOOD[:2]
    pk, sk = MODEL.keygen(bytes(64))
    with fed(*before, window, *GOOD) as device:
        kem = device.kem(SCHEME)
        if before:
            kem.keygen()
        for call in (kem.keygen, lambda: kem.encaps(pk), kem.keygen):  # also once the samples are good again
            with pytest.raises(kemsoc.DeviceError, match=f"draws no coins.*{reason}"):
                call()
        sent = kem.encaps(pk, bytes(32))
        assert kem.decaps(sk, sent.ct).ss == sent.ss
        assert raw_samples(device) in map(bits, GOOD)
    leds = led_states(tmp_path / "leds")
    assert leds[:2] == ([READY, READY | BUSY] if before else [READY | FAULT, READY | FAULT | BUSY])
    assert leds[-1] & FAULT
