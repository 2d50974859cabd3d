"""nextpnr's three steps, with ours between them. This runs in nextpnr's own Python."""

from typing import Any

from . import padding
from .floorplan import apply_floorplan
from .move_blocks import move_blocks
from .refine_in_nextpnr import refine_placement


def place_and_route(context: Any) -> None:
    """`context` is nextpnr's. Its steps say why they fail, so the exit needs no message."""
    padding.add(context)
    if not context.pack():
        raise SystemExit(1)

    padding.fix(context)
    apply_floorplan(context)
    if not context.place():
        raise SystemExit(1)

    padding.disconnect(context)
    move_blocks(context)
    refine_placement(context)
    if not context.route():
        raise SystemExit(1)
