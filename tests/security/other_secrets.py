"""Secrets to put in the place of a call's own, while all that is public stays."""

import random

from kemsoc.spec.schemes import SEED_BYTES


def public_part(scheme, sk):
    """Where a secret key, full or short, holds pk and H(pk). z follows them."""
    end = len(sk) - SEED_BYTES
    return slice(end - SEED_BYTES - scheme.pk_bytes, end) if scheme.cca else slice(0, 0)


def other_secret(secret, public=slice(0, 0), fill=None):
    """Random bytes, or one byte throughout, but for the public part."""
    other = random.Random(0).randbytes(len(secret)) if fill is None else bytes([fill]) * len(secret)
    return other[: public.start] + secret[public] + other[public.stop :]
