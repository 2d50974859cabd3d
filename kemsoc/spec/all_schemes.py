"""Every id that a user can name: the schemes over rings, and Lizard."""

from kemsoc.spec.any_scheme import AnyScheme
from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import SCHEMES

ALL_SCHEMES: dict[str, AnyScheme] = {**SCHEMES, **LIZARD_SCHEMES}
