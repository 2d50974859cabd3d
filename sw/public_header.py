"""The tables of schemes in `include/kemsoc.h`. Run this module to bring them up to date with the parameters."""

import re
from collections.abc import Sequence
from pathlib import Path

from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import SCHEMES

PATH = Path(__file__).parent / "include" / "kemsoc.h"
_GENERATED = re.compile(r"(/\* BEGIN GENERATED[^\n]*\n).*?(/\* END GENERATED)", re.DOTALL)


def _table(macro: str, columns: str, rows: Sequence[tuple[str, Sequence[int]]]) -> str:
    width = max(len(name) for name, _ in rows) + 1
    digits = max(len(str(size)) for _, sizes in rows for size in sizes)
    lines = [
        f"    X({name + ',':{width}} {name.upper() + ',':{width}} {', '.join(f'{size:{digits}}' for size in sizes)})"
        for name, sizes in rows
    ]
    return f"/* Bytes of {columns}. */\n" + " \\\n".join([f"#define {macro}(X)", *lines]) + "\n"


def render() -> str:
    """The header's text, with its tables made afresh."""
    schemes = SCHEMES.values()
    sizes = [
        (s.c_name, [s.pk_bytes, s.sk_bytes, s.ct_bytes, s.ss_bytes, s.keygen_coins_bytes, s.encaps_coins_bytes])
        for s in schemes
    ]
    short_sizes = [(s.c_name, [s.short_sk_bytes]) for s in schemes if s.short_sk_bytes]
    tables = _table("KEMSOC_PRIVATE_SCHEMES", "pk, sk, ct, ss, keygen coins and encaps coins", sizes)
    tables += _table("KEMSOC_PRIVATE_CCA_SCHEMES", "the short sk", short_sizes)
    lizards = LIZARD_SCHEMES.values()
    keys = [(s.c_name, [s.pk_bytes, s.sk_bytes, s.keygen_coins_bytes, s.workspace_bytes]) for s in lizards]
    kems = [(s.c_name, [s.ct_bytes, s.ss_bytes, s.encaps_coins_bytes]) for s in lizards if s.kem]
    tables += _table("KEMSOC_PRIVATE_LIZARD_SCHEMES", "pk, sk, keygen coins and workspace", keys)
    tables += _table("KEMSOC_PRIVATE_LIZARD_KEMS", "ct, ss and encaps coins", kems)
    return _GENERATED.sub(lambda match: match[1] + tables + match[2], PATH.read_text())


if __name__ == "__main__":
    PATH.write_text(render())
