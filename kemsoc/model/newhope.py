"""NewHope in all its versions: USENIX 2016, Simple, the NIST submission and Compact."""

from kemsoc.model import ring_lwe
from kemsoc.model.codec import pack, split, unpack
from kemsoc.model.kem import CcaKem, Kem
from kemsoc.model.reconciliation import help_rec, rec
from kemsoc.model.symmetric import chacha20, sha3_256, shake256
from kemsoc.spec.schemes import SEED_BYTES


class _PassiveKem(Kem):
    """A KEM whose secret key is the packed secret polynomial alone."""

    def _keygen(self, coins: bytes) -> tuple[bytes, bytes]:
        rho, sigma = self.seeds(coins)
        return ring_lwe.public_key(self.scheme, rho, sigma), ring_lwe.secret(self.scheme, sigma)


class _NewHope2016(_PassiveKem):
    def seeds(self, coins: bytes) -> tuple[bytes, bytes]:
        r, sigma = split(coins, SEED_BYTES)
        return sha3_256(r), sigma


class NewHopeUsenix(_NewHope2016):
    """Agrees on a key by reconciliation."""

    DITHER_NONCE = (3).to_bytes(8, "big")

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        ring = self.scheme.ring
        u, v = ring_lwe.initiate(self.scheme, pk, coins)
        hints = help_rec(ring, v, chacha20(coins, self.DITHER_NONCE, SEED_BYTES))
        return u + pack(self.scheme.dv, hints), sha3_256(rec(ring, v, hints))

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        ring = self.scheme.ring
        u, hints = split(ct, ring.packed_bytes)
        return sha3_256(rec(ring, ring_lwe.respond(self.scheme, sk, u), unpack(self.scheme.dv, hints)))


class NewHopeSimple(_NewHope2016):
    """Encrypts a key instead."""

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        sigma, r = split(coins, SEED_BYTES)
        message = sha3_256(r)
        return ring_lwe.encrypt(self.scheme, pk, message, sigma), sha3_256(message)

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        return sha3_256(ring_lwe.decrypt(self.scheme, sk, ct))


class NewHopeCpa(_PassiveKem):
    """The passively secure KEM of the NIST submission, version 1.1."""

    def seeds(self, coins: bytes) -> tuple[bytes, bytes]:
        rho, sigma = split(shake256(b"\x01" + coins, 2 * SEED_BYTES), SEED_BYTES)
        return rho, sigma

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        message, sigma = split(shake256(b"\x02" + coins, 2 * SEED_BYTES), SEED_BYTES)
        return ring_lwe.encrypt(self.scheme, pk, message, sigma), shake256(message)

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        return shake256(ring_lwe.decrypt(self.scheme, sk, ct))


class NewHopeCca(CcaKem):
    """The Fujisaki-Okamoto transform of the NIST submission, version 1.1."""

    SEEDS_PREFIX, MESSAGE_PREFIX, EXPAND_PREFIX = b"\x01", b"\x04", b"\x08"

    def hash(self, data: bytes) -> bytes:
        return shake256(data)

    def seeds(self, coins: bytes) -> tuple[bytes, bytes]:
        rho, sigma = split(shake256(self.SEEDS_PREFIX + coins[:SEED_BYTES], 2 * SEED_BYTES), SEED_BYTES)
        return rho, sigma

    def rejection_key(self, z: bytes, ct: bytes) -> bytes:
        return shake256(z + self.hash(ct))

    def _secret(self, sigma: bytes) -> bytes:
        return ring_lwe.secret(self.scheme, sigma)

    def _public_key(self, rho: bytes, sigma: bytes) -> bytes:
        return ring_lwe.public_key(self.scheme, rho, sigma)

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        return self._encrypt(pk, self.hash(pk), shake256(self.MESSAGE_PREFIX + coins))

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        s, pk, pk_hash, z = self._open(sk)
        again, ss = self._encrypt(pk, pk_hash, ring_lwe.decrypt(self.scheme, s, ct[:-SEED_BYTES]))
        return ss if again == ct else self.rejection_key(z, ct)

    def _encrypt(self, pk: bytes, pk_hash: bytes, message: bytes) -> tuple[bytes, bytes]:
        key, sigma, tag = split(shake256(self.EXPAND_PREFIX + message + pk_hash, 3 * SEED_BYTES), *[SEED_BYTES] * 2)
        ct = ring_lwe.encrypt(self.scheme, pk, message, sigma) + tag
        return ct, shake256(key + self.hash(ct))


class NewHopeCompact(NewHopeCca):
    """The same transform without domain separation, in the canonical encoding: a zero residue is never packed as q."""

    SEEDS_PREFIX = MESSAGE_PREFIX = EXPAND_PREFIX = b""
