"""`SCHEMES` under its public name, for callers of `library.generate`."""

from kemsoc.spec.schemes import SCHEMES

__all__ = ["SCHEMES"]
