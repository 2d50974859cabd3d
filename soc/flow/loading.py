"""Loads a folder's bitstream into a board, with openFPGALoader."""

import json
import subprocess
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

from kemsoc.errors import DeviceError, InputError
from kemsoc.soc.flow.boards import Design
from kemsoc.soc.flow.flow import BITSTREAM, DESIGN, Program
from kemsoc.support import interrupts

_LOADER = Program("openFPGALoader", "OPENFPGALOADER", "On Debian or Ubuntu: sudo apt install openfpgaloader")


def built_design(folder: Path) -> Design:
    """The design whose bitstream is in the folder. What else the file records, such as the tools, is passed over."""
    if not (folder / BITSTREAM).is_file():
        raise InputError(f"there is no {folder / BITSTREAM}: `kemsoc build` makes it")
    try:
        record = json.loads((folder / DESIGN).read_bytes())
        design = Design(**{field.name: record[field.name] for field in fields(Design) if field.name in record})
        _ = design.chip
    except (OSError, ValueError, TypeError, KeyError, RecursionError, InputError):
        raise InputError(f"{folder / DESIGN} is missing or damaged, so the bitstream's board is not known") from None
    return design


def load(design: Design, folder: Path, *, flash: bool) -> None:
    """The loader shows its own progress, on standard error."""
    where = "--write-flash" if flash else "--write-sram"
    command = [_LOADER.find(), "--board", design.chip.loader_name, where, str(folder.absolute() / BITSTREAM)]
    with ExitStack() as cleanup:
        with interrupts.held():
            loader = cleanup.enter_context(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=2))
            cleanup.callback(loader.kill)
        status = loader.wait()
    if status:
        raise DeviceError(f"openFPGALoader failed with status {status}. Is the board plugged in, and may you use it?")
