"""ML-KEM exchanges with OpenSSL, and with the `cryptography` package, which has no ML-KEM-512."""

from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from kemsoc.spec.schemes import SCHEMES
from tests.schemes.cases import ML_KEM, Exchange, check_exchange, coins, flip
from tests.schemes.fitting import fits

PEERS = {
    "ml-kem-768": (mlkem.MLKEM768PrivateKey, mlkem.MLKEM768PublicKey),
    "ml-kem-1024": (mlkem.MLKEM1024PrivateKey, mlkem.MLKEM1024PublicKey),
}
CORES = [(core, id) for core in ("cortex-m0", "cortex-m4", "cortex-a53") for id in ML_KEM if fits(core, "asm", id)]


def check_peer_holds_the_key(device, id):
    private_key, _ = PEERS[id]
    keygen_coins, encaps_coins = coins(id)
    peer = private_key.from_seed_bytes(keygen_coins)
    sent = device.kem(id).encaps(peer.public_key().public_bytes_raw(), encaps_coins)
    assert peer.decapsulate(sent.ct) == sent.ss


def check_device_holds_the_key(device, id, short_sk):
    _, public_key = PEERS[id]
    kem = device.kem(id, short_sk=short_sk)
    keys = kem.keygen(coins(id)[0])
    ss, ct = public_key.from_public_bytes(keys.pk).encapsulate()
    assert kem.decaps(keys.sk, ct).ss == ss, f"for the ciphertext {ct.hex()}"


@pytest.mark.parametrize("id", PEERS)
def test_cryptography_holds_the_key(device, id):
    check_peer_holds_the_key(device, id)


@pytest.mark.parametrize("short_sk", [False, True])
@pytest.mark.parametrize("id", PEERS)
def test_cryptography_encapsulates(device, id, short_sk):
    check_device_holds_the_key(device, id, short_sk)


@pytest.mark.parametrize(("core", "id"), [(core, id) for core, id in CORES if id in PEERS])
def test_cryptography_and_the_arm_cores(session_device, core, id):
    check_peer_holds_the_key(session_device(core, "asm"), id)
    check_device_holds_the_key(session_device(core, "asm"), id, short_sk=False)


@pytest.fixture
def check_against_openssl(openssl, tmp_path, monkeypatch):
    """From the same coins, both must give the same keys, ciphertext, secret and rejection key."""
    monkeypatch.chdir(tmp_path)

    def check(device, id):
        scheme, (keygen_coins, encaps_coins) = SCHEMES[id], coins(id)
        expanded = "-provparam ml-kem.output_formats=priv-only -outform DER"
        openssl(f"genpkey -algorithm {id} -pkeyopt hexseed:{keygen_coins.hex()} {expanded} -out sk")
        openssl("pkey -in sk -pubout -outform DER -out pk")
        openssl(f"pkeyutl -encap -pubin -inkey pk -pkeyopt hexikme:{encaps_coins.hex()} -out ct -secret ss")
        pk, sk, ct, ss = (Path(name).read_bytes() for name in ("pk", "sk", "ct", "ss"))
        pk, sk = pk[-scheme.pk_bytes :], sk[-scheme.sk_bytes :]  # a key's bytes end its DER
        Path("bad_ct").write_bytes(flip(ct, 0))
        openssl("pkeyutl -decap -inkey sk -in bad_ct -secret bad_ss")

        check_exchange(device.kem(id), Exchange(keygen_coins, encaps_coins, pk, sk, ct, ss))
        assert device.kem(id).decaps(sk, flip(ct, 0)).ss == Path("bad_ss").read_bytes()

    return check


@pytest.mark.parametrize("id", ML_KEM)
def test_openssl(check_against_openssl, device, id):
    check_against_openssl(device, id)


@pytest.mark.parametrize(("core", "id"), CORES)
def test_openssl_and_the_arm_cores(check_against_openssl, session_device, core, id):
    check_against_openssl(session_device(core, "asm"), id)
