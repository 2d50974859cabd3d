"""Every id that a user can name: the schemes over rings, and Lizard."""

from kemsoc.spec.lizard import LIZARD_SCHEMES, Lizard
from kemsoc.spec.schemes import SCHEMES, Scheme

AnyScheme = Scheme | Lizard

ALL_SCHEMES: dict[str, AnyScheme] = {**SCHEMES, **LIZARD_SCHEMES}
