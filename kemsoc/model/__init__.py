"""The reference model: every scheme in plain Python, written to be read beside its specification.

It is the oracle of the tests and never a fallback: no target answers from it. Nothing here runs in constant time.

A polynomial is a list of `ring.n` integers in [0, q), in the order in which the scheme packs them.
"""

from kemsoc.model.kem import Kem
from kemsoc.model.kyber import Kyber, MlKem
from kemsoc.model.newhope import NewHopeCca, NewHopeCompact, NewHopeCpa, NewHopeSimple, NewHopeUsenix
from kemsoc.spec.schemes import Family, Scheme

_PROTOCOLS: dict[Family, type[Kem]] = {
    Family.NEWHOPE_USENIX: NewHopeUsenix,
    Family.NEWHOPE_SIMPLE: NewHopeSimple,
    Family.NEWHOPE_CPA: NewHopeCpa,
    Family.NEWHOPE_CCA: NewHopeCca,
    Family.NEWHOPE_COMPACT: NewHopeCompact,
    Family.KYBER: Kyber,
    Family.ML_KEM: MlKem,
}


def model_of(scheme: Scheme, *, short_sk: bool = False) -> Kem:
    return _PROTOCOLS[scheme.family](scheme, short_sk=short_sk)
