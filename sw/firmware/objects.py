"""The two steps that every build of firmware takes: generating its sources, and compiling them."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from kemsoc.support import toolchains
from kemsoc.support.toolchains import Toolchain


def generate_sources(work: Path, arguments: Sequence[str]) -> tuple[list[Path], list[Path]]:
    """Runs sources.py, and returns its files and its include path. Those that it wrote are relative to `work`."""
    # In a new process: the generators that this one has loaded may be older than the files that were hashed.
    toolchains.run([sys.executable, "-m", "kemsoc.sw.firmware.sources", ".", *arguments], cwd=work)
    listing = json.loads((work / "sources.json").read_text())
    return [*map(Path, listing["files"])], [*map(Path, listing["include_dirs"])]


def compile_each(toolchain: Toolchain, files: Sequence[Path], flags: Sequence[str], work: Path) -> list[Path]:
    """The object files, in `work`. Each is called NUMBER-STEM.o, so they sort as the sources did."""
    objects = [work / f"{number:03}-{file.stem}.o" for number, file in enumerate(files)]
    command = [*toolchain.command, *flags, f"-fdebug-prefix-map={work}=.", "-c"]
    jobs: list[toolchains.Command] = [[*command, file, "-o", out] for file, out in zip(files, objects, strict=True)]
    toolchains.run(*jobs, cwd=work)
    return objects
