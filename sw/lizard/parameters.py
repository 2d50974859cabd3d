"""`LIZARD_SCHEMES` under its public name, for callers of `library.generate`."""

from kemsoc.spec.lizard import LIZARD_SCHEMES

__all__ = ["LIZARD_SCHEMES"]
