"""The figures of published.json, each with our own beside it."""

import json
from dataclasses import dataclass
from pathlib import Path

from kemsoc.host.measure.compare.measurements import Json
from kemsoc.host.measure.compare.results import Place, Results
from kemsoc.host.measure.compare.rows import PUBLISHED, Row
from kemsoc.spec.schemes import SCHEMES, SEED_BYTES

SYNTHESISED = "synthesised"


@dataclass(frozen=True)
class Figure:
    scheme: str
    operation: str
    theirs: float
    ours: float | None

    @property
    def ratio(self) -> float | None:
        return None if self.ours is None else self.ours / self.theirs


@dataclass(frozen=True)
class Table:
    """Figures of one kind, from one piece of code on one platform."""

    title: str
    platform: str
    code: str  # their name for what ran
    unit: str
    place: Place  # where ours come from
    our_kind: str | None
    figures: list[Figure]
    note: str
    clock_hz: int | None  # of figures in ms

    def cycles(self, figure: Figure) -> int | None:
        if self.clock_hz:
            return round(figure.theirs * self.clock_hz / 1000)
        return int(figure.theirs) if self.unit == "cycles" else None


@dataclass(frozen=True)
class Source:
    authors: str
    title: str
    tables: list[Table]

    @property
    def citation(self) -> str:
        return f"{self.authors}: {self.title}"


def sources(results: Results) -> list[Source]:
    """Those that have figures for a scheme that ran."""
    found = []
    for source in json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8")):
        if tables := [table for each in source["tables"] if (table := _table(each, results)).figures]:
            found.append(Source(source["authors"], source["title"], tables))
    return found


def rows(sources: list[Source]) -> list[Row]:
    """The figures that are cycles, or times at a known clock."""
    return [
        Row(figure.scheme, table.platform, table.code, figure.operation, cycles, PUBLISHED, source=source.citation)
        for source in sources
        for table in source.tables
        for figure in table.figures
        if (cycles := table.cycles(figure))
    ]


def _table(table: Json, results: Results) -> Table:
    place = (table["ours"][0], table["ours"][1])
    figures = [
        Figure(scheme, operation, theirs, _ours(table, results, scheme, place, operation))
        for scheme, values in table["figures"].items()
        if scheme in results.schemes
        for operation, theirs in zip(table["operations"], values, strict=True)
    ]
    kind = SYNTHESISED if table["unit"] == "cells" else results.places[place].kind if place in results.places else None
    names = table["title"], table["platform"], table["code"], table["unit"]
    return Table(*names, place, kind, figures, table.get("note", ""), table.get("clock_hz"))


def _ours(table: Json, results: Results, scheme: str, place: Place, operation: str) -> float | None:
    unit = table["unit"]
    if unit == "cells":
        return results.area["accel"].get(operation) if results.area else None
    if unit == "%":
        short, usual = (results.cycles(scheme, place, call) for call in ("decaps_short", "decaps"))
        if not short or not usual:
            return None
        shares = {"secret_shrinks": 1 - SEED_BYTES / SCHEMES[scheme].vector_bytes, "decaps_grows": short / usual - 1}
        return 100 * shares[operation]
    row = results.row(scheme, place, table.get("instead", {}).get(operation, operation))
    if row is None or row.cycles is None:
        return None
    if unit == "ms":
        return float(1000 * row.cycles / table["clock_hz"])
    return {"cycles": row.cycles, "stack bytes": row.stack_bytes, "code bytes": row.code_bytes}[unit]
