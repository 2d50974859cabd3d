"""The Ring-LWE steps that every version of NewHope shares. A name that ends in `_hat` is in the NTT domain."""

from kemsoc.model.arithmetic import Poly, add, intt, multiply, ntt, subtract
from kemsoc.model.codec import compress, decode, decompress, encode, pack, split, unpack, unpack_residues
from kemsoc.model.sampling import noise, uniform
from kemsoc.spec.schemes import Scheme


def secret(scheme: Scheme, sigma: bytes) -> bytes:
    """The packed secret polynomial of a noise seed."""
    return pack(scheme.ring.bits, ntt(scheme.ring, noise(scheme, sigma, 0)))


def public_key(scheme: Scheme, rho: bytes, sigma: bytes) -> bytes:
    return _lwe_sample(scheme, rho, sigma) + rho


def initiate(scheme: Scheme, pk: bytes, sigma: bytes) -> tuple[bytes, Poly]:
    """The ciphertext's packed first part, and the sender's view of the shared polynomial."""
    ring = scheme.ring
    b, rho = split(pk, ring.packed_bytes)
    t_hat = ntt(ring, noise(scheme, sigma, 0))
    v = add(ring, intt(ring, multiply(ring, unpack_residues(ring, b), t_hat)), noise(scheme, sigma, 2))
    return _lwe_sample(scheme, rho, sigma), v


def respond(scheme: Scheme, s: bytes, u: bytes) -> Poly:
    """The key owner's view of the shared polynomial."""
    ring = scheme.ring
    return intt(ring, multiply(ring, unpack_residues(ring, s), unpack_residues(ring, u)))


def encrypt(scheme: Scheme, pk: bytes, message: bytes, sigma: bytes) -> bytes:
    ring = scheme.ring
    u, v = initiate(scheme, pk, sigma)
    return u + pack(scheme.dv, compress(ring, scheme.dv, add(ring, v, encode(ring, message))))


def decrypt(scheme: Scheme, s: bytes, ct: bytes) -> bytes:
    ring = scheme.ring
    u, v = split(ct, ring.packed_bytes)
    return decode(ring, subtract(ring, respond(scheme, s, u), decompress(ring, scheme.dv, unpack(scheme.dv, v))))


def _lwe_sample(scheme: Scheme, rho: bytes, sigma: bytes) -> bytes:
    """a * s + e, packed in the NTT domain."""
    ring = scheme.ring
    s_hat, e_hat = (ntt(ring, noise(scheme, sigma, nonce)) for nonce in (0, 1))
    return pack(ring.bits, add(ring, multiply(ring, uniform(scheme, rho), s_hat), e_hat))
