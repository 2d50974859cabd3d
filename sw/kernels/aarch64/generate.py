"""The generated files of this back end. Each replaces the file of `kernels/c` with the same stem, if there is one."""

from collections.abc import Sequence

from kemsoc.spec.schemes import Ring

from . import chacha20, entrywise, keccak, packing, product, samplers, transforms

_TRAILER = '\n.section .note.GNU-stack, "", %progbits\n'


def render(rings: Sequence[Ring]) -> dict[str, str]:
    files = {
        "arithmetic.S": entrywise.arithmetic(rings),
        "binomial.S": samplers.binomial(),
        "chacha20_five_blocks.S": chacha20.five_blocks(),
        "compaction.S": samplers.compaction(),
        "compression.S": entrywise.compression(rings),
        "inverse_ntt.S": transforms.inverse_ntt(rings),
        "keccak.S": keccak.keccak_f1600(),
        "ntt.S": transforms.ntt(rings),
        "packing.S": packing.packing(),
        "product.S": product.product(rings),
    }
    return {name: f".arch armv8-a\n{text}{_TRAILER}" for name, text in files.items()}
