"""Finds the key or ciphertext in a file, and its scheme, by content; chooses the form of a new key by file name."""

import hmac
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemsoc.errors import InputError
from kemsoc.host.api.connection import Connection
from kemsoc.host.api.kem import Kem, with_encapsulation
from kemsoc.host.keyfiles import der, pem, text
from kemsoc.host.keyfiles.reading import about, read
from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.any_scheme import AnyScheme
from kemsoc.spec.schemes import Scheme

LIMIT_MEGABYTES = 64

_Sizes = Mapping[AnyScheme, Sequence[int]]

_PUBLIC_SIZES: _Sizes = {scheme: [scheme.pk_bytes] for scheme in ALL_SCHEMES.values()}
_SECRET_SIZES: _Sizes = {
    scheme: [scheme.sk_bytes, *([scheme.keygen_coins_bytes] if scheme in der.OIDS else [])]
    for scheme in ALL_SCHEMES.values()
}
_RAW_SIZES = {
    size
    for scheme in ALL_SCHEMES.values()
    for size in (scheme.pk_bytes, *_SECRET_SIZES[scheme], scheme.short_sk_bytes, scheme.ct_bytes)
}


@dataclass(frozen=True, repr=False)
class SecretKey:
    """It has an ML-KEM seed, a key that `Kem.decaps` takes, or both."""

    path: Path
    scheme: AnyScheme
    seed: bytes | None
    sk: bytes | None

    def kem(self, device: Connection) -> Kem:
        return device.kem(self.scheme.id, short_sk=self.sk is not None and len(self.sk) != self.scheme.sk_bytes)

    def expanded(self, kem: Kem) -> bytes:
        """The device expands a seed, since nothing on the host runs in constant time."""
        if self.seed is None:
            assert self.sk is not None
            return self.sk
        sk = kem.keygen(self.seed).sk
        if self.sk is not None and not hmac.compare_digest(sk, self.sk):
            raise InputError(f"{self.path}: its seed and its expanded key do not belong together")
        return sk


def read_public(path: Path, given: AnyScheme | None) -> tuple[AnyScheme, bytes]:
    with about(path):
        found = _contents(read(path, LIMIT_MEGABYTES), pem.PUBLIC_KEY)
        if isinstance(found, der.PrivateKey):
            raise InputError("it holds a private key, not a public key")
        if isinstance(found, der.PublicKey):
            return _agreed(found.scheme, given), found.pk
        return with_encapsulation(_by_size(len(found), "public key", _PUBLIC_SIZES, given)), found


def read_secret(path: Path, given: AnyScheme | None) -> SecretKey:
    with about(path):
        found = _contents(read(path, LIMIT_MEGABYTES), pem.PRIVATE_KEY)
        if isinstance(found, der.PublicKey):
            raise InputError("it holds a public key, not a private key")
        if isinstance(found, der.PrivateKey):
            return SecretKey(path, _agreed(found.scheme, given), found.seed, found.sk)
        if given is not None and len(found) == given.short_sk_bytes:
            return SecretKey(path, given, None, found)
        scheme = with_encapsulation(_by_size(len(found), "secret key", _SECRET_SIZES, given))
        is_seed = len(found) != scheme.sk_bytes
        return SecretKey(path, scheme, found if is_seed else None, None if is_seed else found)


def read_ciphertext(path: Path, scheme: AnyScheme) -> bytes:
    with about(path):
        found = _contents(read(path, LIMIT_MEGABYTES), None)
        if not isinstance(found, bytes):
            raise InputError("it holds a key, not a ciphertext")
        _by_size(len(found), "ciphertext", {each: [each.ct_bytes] for each in ALL_SCHEMES.values()}, scheme)
        return found


def holds_secret_key(path: Path) -> bool:
    """Whether an existing file looks like one. A bare seed does not: it has the size of a shared secret."""
    try:
        data = read(path, LIMIT_MEGABYTES)
        if der.is_private(data) or any(label.endswith(pem.PRIVATE_KEY) for label in pem.labels(text.decode(data))):
            return True
        found = _contents(data, None)
    except InputError:
        return False
    if isinstance(found, bytes):
        return any(len(found) in (scheme.sk_bytes, scheme.short_sk_bytes) for scheme in ALL_SCHEMES.values())
    return isinstance(found, der.PrivateKey)


def standard_form(path: Path, scheme: AnyScheme) -> Scheme | None:
    """The scheme, if the name asks for PEM or DER. Refuses one that has no such form."""
    if not path.name.lower().endswith((".pem", ".der")):
        return None
    if not isinstance(scheme, Scheme) or scheme not in der.OIDS:
        raise InputError(f"{path}: only ML-KEM keys have a PEM or DER form. Give this {scheme.id} key another ending")
    return scheme


def encode_public(path: Path, scheme: Scheme, pk: bytes) -> bytes:
    return _armoured(path, pem.PUBLIC_KEY, der.encode_public(scheme, pk))


def encode_private(path: Path, scheme: Scheme, seed: bytes) -> bytes:
    return _armoured(path, pem.PRIVATE_KEY, der.encode_private(scheme, seed))


def _armoured(path: Path, label: str, data: bytes) -> bytes:
    return pem.encode(label, data) if path.name.lower().endswith(".pem") else data


def _contents(data: bytes, label: str | None) -> der.PublicKey | der.PrivateKey | bytes:
    """Takes off PEM or hex, and then DER. Text is never raw bytes: one key's hex can be as long as another key."""
    decoded = text.decode(data)
    if labels := pem.labels(decoded):
        return _from_pem(decoded, labels, label)
    if _is_text(len(data), decoded):
        with about("it is text, but neither PEM nor hex"):
            data = text.from_hex(text.without_comments(decoded))
        if not data:
            raise InputError("it holds nothing but comments and blank lines")
    key = der.decode(data)
    if key is None and der.begins_like_a_key(data):
        raise InputError("its DER is damaged, cut short, or followed by other bytes")
    return key or data


def _is_text(size: int, decoded: str) -> bool:
    """A file of a raw key's size needs both signs. Another may have a control character, or a Cyrillic comment."""
    signs = text.is_mostly_ascii(decoded), not text.is_binary(decoded)
    return all(signs) if size in _RAW_SIZES else any(signs)


def _from_pem(decoded: str, labels: Collection[str], label: str | None) -> der.PublicKey | der.PrivateKey:
    if label == pem.PRIVATE_KEY and label not in labels and f"ENCRYPTED {label}" in labels:
        raise InputError(der.ENCRYPTED)
    if label is None or label not in labels:
        raise InputError(f"it holds PEM of a {' and a '.join(labels).lower()}, not a {(label or 'ciphertext').lower()}")
    key = der.decode(pem.decode(label, decoded))
    if key is None:
        raise InputError(f"its {label} block is damaged or cut short")
    return key


def _agreed(stated: AnyScheme, given: AnyScheme | None) -> AnyScheme:
    if given not in (None, stated):
        raise InputError(f"it holds a key of {stated.id}, but --scheme names another")
    return stated


def _by_size(size: int, what: str, sizes: _Sizes, given: AnyScheme | None) -> AnyScheme:
    fitting = [scheme for scheme in sizes if size in sizes[scheme]]
    names = ", ".join(scheme.id for scheme in fitting)
    if given is not None:
        if given in fitting:
            return given
        expected = " or ".join(map(str, sizes[given]))
        hint = f", which would fit {names}" if fitting else ""
        raise InputError(f"a {what} of {given.id} has {expected} bytes, and this holds {size}{hint}")
    if not fitting:
        raise InputError(f"it holds {size} bytes, and no scheme has a {what} of that size")
    if len(fitting) > 1:
        raise InputError(f"a {what} of {size} bytes fits several schemes. Name one with --scheme: {names}")
    return fitting[0]
