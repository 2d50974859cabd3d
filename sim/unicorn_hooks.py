"""Hooks in C for every block and every memory access. Unicorn's binding takes only Python functions."""

import ctypes
from pathlib import Path

import unicorn
from unicorn.unicorn_py3.unicorn import uclib

from kemsoc.support import cache, toolchains


def load_hooks(source: Path) -> ctypes.CDLL:
    """`source` defines on_block and on_access."""

    def make(work: Path) -> None:
        toolchains.run([*toolchains.NATIVE.command, "-shared", "-fPIC", source, "-o", "hooks.so"], cwd=work)

    identity = toolchains.NATIVE.identity()
    return ctypes.CDLL(str(cache.build(f"hooks-{source.stem}", None, lambda: [source, *identity], make) / "hooks.so"))


def add_hooks(uc: unicorn.Uc, hooks: ctypes.CDLL, state: ctypes.Structure) -> None:
    """Each hook gets `state` as its last argument. The caller must keep that alive."""
    accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
    everywhere = ctypes.c_uint64(1), ctypes.c_uint64(0)
    engine = uc._uch  # noqa: SLF001 (the binding has no public way to the handle that its C API needs)
    for events, hook in ((unicorn.UC_HOOK_BLOCK, hooks.on_block), (accesses, hooks.on_access)):
        handle = ctypes.c_size_t()
        status = uclib.uc_hook_add(engine, ctypes.byref(handle), events, hook, ctypes.byref(state), *everywhere)
        if status != unicorn.UC_ERR_OK:
            raise unicorn.UcError(status)
