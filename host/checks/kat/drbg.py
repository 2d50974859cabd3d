"""The generator behind NIST's known-answer files: CTR_DRBG of SP 800-90A, with AES-256 and no derivation function."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

_KEY_BYTES = 32
_BLOCK_BYTES = 16
SEED_BYTES = _KEY_BYTES + _BLOCK_BYTES


class CtrDrbg:
    """Its state moves on after each request, so two draws of 32 bytes are not one of 64."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(_KEY_BYTES), 0
        self._update(seed)

    def draw(self, length: int) -> bytes:
        drawn = self._blocks(-(-length // _BLOCK_BYTES))[:length]
        self._update(bytes(SEED_BYTES))
        return drawn

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(SEED_BYTES // _BLOCK_BYTES), data, strict=True))
        self._key, self._counter = state[:_KEY_BYTES], int.from_bytes(state[_KEY_BYTES:], "big")

    def _blocks(self, count: int) -> bytes:
        first = ((self._counter + 1) % (1 << 8 * _BLOCK_BYTES)).to_bytes(_BLOCK_BYTES, "big")
        self._counter += count
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(bytes(count * _BLOCK_BYTES))
