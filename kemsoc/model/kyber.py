"""ML-KEM (FIPS 203) and round-2 Kyber."""

from kemsoc.errors import InputError
from kemsoc.model import module_lwe
from kemsoc.model.codec import split, unpack
from kemsoc.model.kem import CcaKem
from kemsoc.model.symmetric import sha3_256, sha3_512, shake256
from kemsoc.spec.schemes import SEED_BYTES


def _g(data: bytes) -> tuple[bytes, bytes]:
    first, second = split(sha3_512(data), SEED_BYTES)
    return first, second


class _ModuleKem(CcaKem):
    def hash(self, data: bytes) -> bytes:
        return sha3_256(data)

    def _secret(self, sigma: bytes) -> bytes:
        return module_lwe.secret(self.scheme, sigma)

    def _public_key(self, rho: bytes, sigma: bytes) -> bytes:
        return module_lwe.public_key(self.scheme, rho, sigma)

    def _encrypt(self, pk: bytes, pk_hash: bytes, message: bytes) -> tuple[bytes, bytes]:
        key, r = _g(message + pk_hash)
        return module_lwe.encrypt(self.scheme, pk, message, r), key


class MlKem(_ModuleKem):
    """FIPS 203, with the input checks of its sections 7.2 and 7.3."""

    def seeds(self, coins: bytes) -> tuple[bytes, bytes]:
        return _g(coins[:SEED_BYTES] + bytes([self.scheme.rank]))

    def rejection_key(self, z: bytes, ct: bytes) -> bytes:
        return shake256(z + ct)

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        ring = self.scheme.ring
        if max(unpack(ring.bits, pk[: self.scheme.vector_bytes])) >= ring.q:
            raise InputError(f"{self.scheme.id}: the public key holds a coefficient that is not below q")
        return self._encrypt(pk, self.hash(pk), coins)

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        s, pk, pk_hash, z = self._open(sk)
        if self.hash(pk) != pk_hash:
            raise InputError(f"{self.scheme.id}: the hash in the secret key does not match its public key")
        again, key = self._encrypt(pk, pk_hash, module_lwe.decrypt(self.scheme, s, ct))
        return key if again == ct else self.rejection_key(z, ct)


class Kyber(_ModuleKem):
    """Round 2 of the NIST process (2019). It checks no key, and hashes the ciphertext into the shared secret."""

    def seeds(self, coins: bytes) -> tuple[bytes, bytes]:
        return _g(coins[:SEED_BYTES])

    def rejection_key(self, z: bytes, ct: bytes) -> bytes:
        return self._derive(z, ct)

    def _encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        ct, key = self._encrypt(pk, self.hash(pk), self.hash(coins))
        return ct, self._derive(key, ct)

    def _decaps(self, sk: bytes, ct: bytes) -> bytes:
        s, pk, pk_hash, z = self._open(sk)
        again, key = self._encrypt(pk, pk_hash, module_lwe.decrypt(self.scheme, s, ct))
        return self._derive(key, ct) if again == ct else self.rejection_key(z, ct)

    def _derive(self, key: bytes, ct: bytes) -> bytes:
        return shake256(key + self.hash(ct))
