"""Where the installed Verilator keeps its C++ runtime, and what that runtime needs to write waveforms."""

import subprocess
from dataclasses import replace
from pathlib import Path

from kemsoc.errors import ToolError
from kemsoc.support.toolchains import GXX, VERILATOR, Tool

_ZLIB = Tool("zlib", "zlib1g-dev", "write waveforms", GXX, ("-imacros", "zlib.h"), "ZLIB_VERSION")
_LZ4 = Tool("lz4", "liblz4-dev", "write waveforms", GXX, ("-imacros", "lz4.h"), "LZ4_VERSION_MAJOR.LZ4_VERSION_MINOR")


def folder() -> Path:
    """Of `verilated.h` and `verilated.mk`."""
    root = subprocess.check_output([VERILATOR.name, "--getenv", "VERILATOR_ROOT"], text=True)
    return Path(root.strip(), "include")


def waveform_libraries() -> list[Tool]:
    """Those that this Verilator's makefile links; or, until there is a Verilator, all that one may."""
    try:
        VERILATOR.version()
    except ToolError:
        return [_ZLIB, _LZ4]
    needed = [_ZLIB, _LZ4] if "-llz4" in (folder() / "verilated.mk").read_text() else [_ZLIB]
    return [replace(library, probe=(f"-idirafter{_prefix()}/include", *library.probe)) for library in needed]


def waveform_variables() -> list[str]:
    """For that makefile, so that the libraries may be the system's, or beside Verilator in a conda environment."""
    prefix = _prefix()
    return [f"USER_CPPFLAGS=-idirafter{prefix}/include", f"USER_LDFLAGS=-L{prefix}/lib -Wl,-rpath,{prefix}/lib"]


def _prefix() -> Path:
    """The runtime is in PREFIX/share/verilator/include."""
    return folder().parent.parent.parent
