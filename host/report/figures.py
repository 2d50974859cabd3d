"""Chooses what each chart of the report shows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kemsoc.host.measure.compare.published import SYNTHESISED, Source
from kemsoc.host.measure.compare.results import Place, Results, place_title
from kemsoc.host.measure.compare.rows import PUBLISHED, Row
from kemsoc.host.report import charts
from kemsoc.host.report.charts import Axis, Mark
from kemsoc.host.report.drawing import INK, Chart
from kemsoc.host.report.wording import duration, times
from kemsoc.host.targets import find_target
from kemsoc.host.targets.sim import ACCELERATOR
from kemsoc.spec.any_scheme import OPERATIONS
from kemsoc.spec.messages import Kernel

# After Okabe and Ito's palette, which the colour-blind can tell apart.
_COLOURS = {
    "sim": "#56616e",
    "cortex-m0": "#b8860b",
    "cortex-m4": "#0072b2",
    "cortex-a53": "#00916a",
    "cortex-a53-32": "#7a4fc9",
}
_ACCENT, _OTHER = "#d9480f", "#c2549a"
_IMPL_COLOURS = {"asm": "#0072b2", "small": "#00916a", "c": "#56616e"}


@dataclass(frozen=True)
class Panel:
    title: str
    svg: str


@dataclass(frozen=True)
class Group:
    """Panels on one scale, with their legend."""

    panels: list[Panel]
    legend: list[Panel]


def colour(place: Place) -> str:
    return _ACCENT if place == ACCELERATOR else _COLOURS.get(place[0], _OTHER)


def headline(results: Results) -> list[Mark]:
    """A whole exchange of the featured scheme, the fewest cycles first."""
    marks = []
    for place in results.main_places:
        if cycles := results.exchange(results.featured, place):
            ratio = results.ratio(results.featured, place) if place != ACCELERATOR else None
            text = f"{cycles:,}" + (f" ({times(ratio)})" if ratio else "")
            marks.append(Mark(cycles, results.places[place].kind, colour(place), place_title(place), text))
    return sorted(marks, key=lambda mark: mark.value)


def poster(results: Results) -> Chart | None:
    marks = headline(results)
    subtitle = "The same coins give the same bytes on every target. Shorter is better."
    footnote = "Simulated cycles are exact counts from Verilator. Modelled ones come from emulated ARM cores."
    title = f"Cycles for a whole {results.featured} exchange"
    return charts.poster(title, subtitle, marks, footnote) if marks else None


def cycles(results: Results, sources: list[Source], schemes: Sequence[str], operations: Iterable[str]) -> Group | None:
    def marks(scheme: str, operation: str) -> list[Mark]:
        ours = [
            Mark(row.cycles, row.kind, colour(place), place_title(place), f"{row.cycles:,} cycles")
            for place in results.main_places
            if (row := results.row(scheme, place, operation)) and row.cycles
        ]
        theirs = [
            Mark(count, PUBLISHED, colour(table.place), source.authors, f"{count:,} cycles on the {table.platform}")
            for source in sources
            for table in source.tables
            if table.place in results.main_places
            for figure in table.figures
            if (figure.scheme, figure.operation) == (scheme, operation) and (count := table.cycles(figure))
        ]
        return ours + theirs

    return _group(operations, schemes, marks, Axis.log)


def kernels(results: Results, sources: list[Source], schemes: Sequence[str]) -> Group | None:
    return cycles(results, sources, schemes, (kernel.name.lower() for kernel in Kernel))


def _timed(results: Results, cycles_at: Callable[[Place], int | None]) -> list[Mark]:
    marks = []
    for place in results.main_places:
        if (count := cycles_at(place)) and (clock := results.clocks.get(place[0])):
            name = place_title(place) + (" (lower bound)" if find_target(place[0]).lower_bound else "")
            marks.append(Mark(count / clock, results.places[place].kind, colour(place), name, duration(count / clock)))
    return marks


def headline_time(results: Results) -> list[Mark]:
    return sorted(_timed(results, lambda place: results.exchange(results.featured, place)), key=lambda mark: mark.value)


def time(results: Results, schemes: Sequence[str]) -> Group | None:
    def marks(scheme: str, operation: str) -> list[Mark]:
        return _timed(results, lambda place: results.cycles(scheme, place, operation))

    return _group(OPERATIONS, schemes, marks, lambda values: Axis.log(values, duration))


def memory(results: Results, size: Callable[[Row], int | None]) -> Group | None:
    """The most that any of a scheme's calls needs, with a panel for each target that can tell."""
    targets = {find_target(target).title: target for target, _ in results.places}

    def marks(scheme: str, title: str) -> list[Mark]:
        found = []
        for place in (place for place in results.places if place[0] == targets[title]):
            rows = [row for operation in OPERATIONS if (row := results.row(scheme, place, operation))]
            if most := max((size(row) or 0 for row in rows), default=0):
                found.append(Mark(most, rows[0].kind, _IMPL_COLOURS.get(place[1], _OTHER), place[1], f"{most:,} bytes"))
        return found

    return _group(targets, results.schemes, marks, Axis.linear)


def area(results: Results, sources: list[Source]) -> str | None:
    if not results.area:
        return None
    luts = [(results.area["soc"]["lut"], SYNTHESISED, colour(("sim", "c")), "Whole SoC")]
    luts += [(results.area["accel"]["lut"], SYNTHESISED, _ACCENT, "Accelerator")]
    luts += [
        (figure.theirs, PUBLISHED, _ACCENT, f"{source.authors}, {table.code}")
        for source in sources
        for table in source.tables
        for figure in table.figures
        if figure.operation == "lut"
    ]
    marks = [Mark(count, kind, shade, name, f"{count:,}") for count, kind, shade, name in luts]
    return charts.bars("LUTs", marks).svg()


def _group(
    titles: Iterable[str],
    schemes: Sequence[str],
    marks: Callable[[str, str], list[Mark]],
    axis_for: Callable[[Sequence[float]], Axis],
) -> Group | None:
    panels = {title: {scheme: found for scheme in schemes if (found := marks(scheme, title))} for title in titles}
    every = [mark for rows in panels.values() for found in rows.values() for mark in found]
    if not every:
        return None
    axis = axis_for([mark.value for mark in every])
    keys = {f"{mark.name}: {mark.kind}": (mark.kind, mark.colour) for mark in every if mark.kind != PUBLISHED}
    if any(mark.kind == PUBLISHED for mark in every):
        keys["published, in the colour of our counterpart"] = PUBLISHED, INK
    return Group(
        [Panel(title, charts.dots(title, rows, axis).svg()) for title, rows in panels.items() if rows],
        [Panel(name, charts.symbol(*look)) for name, look in keys.items()],
    )
