"""What an instruction costs on each core, given the ones before it. The costs that depend on data are in meter.c."""

from dataclasses import dataclass

from kemsoc.timing.cortex_m.thumb import Instruction, Kind

REFILL = 2  # cycles for any change of flow, on both cores

# The rules were not calibrated on these, so each takes the most that ARM's manual of the Cortex-M4 allows.
_SLOW = {"sdiv": 12, "udiv": 12, "vdiv": 14, "vsqrt": 14}
_SLOW |= dict.fromkeys(("vmla", "vmls", "vnmla", "vnmls", "vfma", "vfms", "vfnma", "vfnms"), 3)


@dataclass(frozen=True)
class Pipeline:
    """What straight-line code has left behind. A change of flow empties it."""

    last: Instruction | None = None
    straddling: int = 0  # 32-bit instructions in a row that each lie across two words


def cortex_m0(_: Pipeline, this: Instruction) -> tuple[int, Pipeline]:
    if this.kind in (Kind.LOAD, Kind.STORE, Kind.MULTIPLE):
        cycles = 1 + this.words
    elif this.kind is Kind.SYSTEM:
        cycles = 4
    else:
        cycles = 2 if this.name == "bl" else 1
    return cycles, Pipeline(this)


def cortex_m4(before: Pipeline, this: Instruction) -> tuple[int, Pipeline]:
    last = before.last
    waits_for_address = last is not None and bool(last.results & this.pointers)
    overlaps_load = last is not None and last.kind is Kind.LOAD and not waits_for_address

    if this.kind is Kind.LOAD:
        cycles = 2 - overlaps_load
    elif this.kind is Kind.STORE:
        cycles = 1 + this.register_offset - overlaps_load
    elif this.kind is Kind.MULTIPLE:
        cycles = 1 + this.words
    elif this.kind is Kind.IT:
        cycles = 0 if last is not None and last.size == 2 else 1
    else:
        cycles = _SLOW.get(this.name, this.words)

    if last is not None and last.kind is Kind.ALU and waits_for_address:
        cycles += 1
    straddling = before.straddling + 1 if this.size == 4 and this.address % 4 == 2 else 0
    if straddling == 3:
        cycles += 1
    return cycles, Pipeline(this, straddling)
