"""The hash functions and the stream cipher."""

import hashlib

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20


def sha3_256(data: bytes) -> bytes:
    return hashlib.sha3_256(data).digest()


def sha3_512(data: bytes) -> bytes:
    return hashlib.sha3_512(data).digest()


def shake128(data: bytes, length: int) -> bytes:
    return hashlib.shake_128(data).digest(length)


def shake256(data: bytes, length: int = 32) -> bytes:
    return hashlib.shake_256(data).digest(length)


def chacha20(key: bytes, nonce: bytes, length: int) -> bytes:
    """The key stream for an 8-byte nonce, with a 64-bit block counter that starts at 0."""
    return Cipher(ChaCha20(key, bytes(8) + nonce), mode=None).encryptor().update(bytes(length))
