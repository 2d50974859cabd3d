"""ML-KEM keys as SubjectPublicKeyInfo (RFC 5280) and as PKCS#8 (RFC 5958)."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, TypeVar

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from kemsoc.errors import InputError
from kemsoc.spec.schemes import SCHEMES, Scheme

# NIST's arc for KEMs.
OIDS = {
    SCHEMES[f"ml-kem-{size}"]: ObjectIdentifier(f"2.16.840.1.101.3.4.4.{number}")
    for number, size in enumerate((512, 768, 1024), start=1)
}
ENCRYPTED = "it holds an encrypted private key. Decrypt it first: openssl pkey -in FILE -out PLAIN.pem"

_SEQUENCE, _OCTET_STRING, _SEED = b"\x30", b"\x04", b"\x80"  # tags; the last is [0] IMPLICIT OCTET STRING

_T = TypeVar("_T")


@dataclass(frozen=True, repr=False)
class PublicKey:
    scheme: Scheme
    pk: bytes


@dataclass(frozen=True, repr=False)
class PrivateKey:
    """It has the seed d || z, the expanded key, or both."""

    scheme: Scheme
    seed: bytes | None
    sk: bytes | None


@asn1.sequence
class _Algorithm:
    oid: ObjectIdentifier


@asn1.sequence
class _SubjectPublicKeyInfo:
    algorithm: asn1.TLV
    key: asn1.BitString


@asn1.sequence
class _PrivateKeyInfo:
    version: int
    algorithm: asn1.TLV
    key: bytes
    attributes: Annotated[list[asn1.TLV] | None, asn1.Implicit(0)]
    public_key: Annotated[asn1.BitString | None, asn1.Implicit(1)]


@asn1.sequence
class _EncryptedPrivateKeyInfo:
    algorithm: asn1.TLV
    data: bytes


@asn1.sequence
class _Both:
    seed: bytes
    expanded: bytes


def encode_public(scheme: Scheme, pk: bytes) -> bytes:
    return asn1.encode_der(_SubjectPublicKeyInfo(algorithm=_algorithm(scheme), key=asn1.BitString(pk, 0)))


def encode_private(scheme: Scheme, seed: bytes) -> bytes:
    key = _SEED + bytes([len(seed)]) + seed
    return asn1.encode_der(
        _PrivateKeyInfo(version=0, algorithm=_algorithm(scheme), key=key, attributes=None, public_key=None)
    )


def is_private(data: bytes) -> bool:
    """Of any algorithm, and encrypted or not."""
    return any(_parse(form, data) for form in (_PrivateKeyInfo, _EncryptedPrivateKeyInfo))


def begins_like_a_key(data: bytes) -> bool:
    """Whether an ML-KEM key's identifier stands near the start, as it still does when the rest is damaged."""
    return any(asn1.encode_der(oid) in data[:32] for oid in OIDS.values())


def decode(data: bytes) -> PublicKey | PrivateKey | None:
    """None if the data has neither structure."""
    if public := _parse(_SubjectPublicKeyInfo, data):
        scheme = _scheme(public.algorithm)
        return PublicKey(scheme, _sized(public.key.as_bytes(), scheme.pk_bytes, f"{scheme.id} public key"))
    if private := _parse(_PrivateKeyInfo, data):
        if private.version not in (0, 1):
            raise InputError("its PKCS#8 version is unknown")
        return _private_key(_scheme(private.algorithm), private.key)
    if (encrypted := _parse(_EncryptedPrivateKeyInfo, data)) and encrypted.algorithm.tag_bytes == _SEQUENCE:
        raise InputError(ENCRYPTED)
    return None


def _private_key(scheme: Scheme, key: bytes) -> PrivateKey:
    seed = sk = None
    if both := _parse(_Both, key):
        seed, sk = both.seed, both.expanded
    elif (choice := _parse(asn1.TLV, key)) and choice.tag_bytes in (_SEED, _OCTET_STRING):
        seed, sk = (bytes(choice.data), None) if choice.tag_bytes == _SEED else (None, bytes(choice.data))
    else:
        raise InputError(
            "its private key has none of the standard forms: seed, expanded key, or both. "
            "OpenSSL converts the older ones: openssl pkey -in FILE -out NEW.pem"
        )
    return PrivateKey(
        scheme,
        None if seed is None else _sized(seed, scheme.keygen_coins_bytes, "seed"),
        None if sk is None else _sized(sk, scheme.sk_bytes, f"expanded {scheme.id} key"),
    )


def _algorithm(scheme: Scheme) -> asn1.TLV:
    return asn1.decode_der(asn1.TLV, asn1.encode_der(_Algorithm(oid=OIDS[scheme])))


def _scheme(algorithm: asn1.TLV) -> Scheme:
    parts = _parse(list[asn1.TLV], asn1.encode_der(algorithm))
    oid = _parse(ObjectIdentifier, asn1.encode_der(parts[0])) if parts else None
    if not parts or oid is None:
        raise InputError("the algorithm identifier in its DER is damaged")
    scheme = next((scheme for scheme, known in OIDS.items() if known == oid), None)
    if scheme is None:
        raise InputError(f"it holds a key of another algorithm than ML-KEM, with the OID {oid.dotted_string}")
    if len(parts) > 1:
        raise InputError("its algorithm identifier has parameters, which ML-KEM's must not have")
    return scheme


def _parse(form: type[_T], data: bytes) -> _T | None:
    with suppress(ValueError):
        return asn1.decode_der(form, data)
    return None


def _sized(value: bytes, length: int, what: str) -> bytes:
    if len(value) != length:
        raise InputError(f"its {what} must be {length} bytes long, not {len(value)}")
    return value
