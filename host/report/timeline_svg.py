"""Draws timelines. The picture has its own background and no script, style sheet or font file, so it shows anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from statistics import fmean
from xml.etree import ElementTree

from kemsoc.host.measure.profile.stalls import stalls_of
from kemsoc.host.measure.profile.timeline import CPU, ENGINES, POLLING, Span, Timeline

WIDTH = 1100
MARGIN = 24
LEFT, RIGHT = 140, WIDTH - 62  # the ends of the time axis
LANE, STRIP = 20, 11  # the heights of a row of commands, and of a unit's load
BIN = 3  # pixels over which a unit's load is averaged
LABEL_SIZE, LETTER_WIDTH = 10, 5.5
MOST_TICKS = 12

FONTS = "Lato, 'Segoe UI', Helvetica, Arial, sans-serif"
INK, MUTED, RULE, PAPER = "#1f2933", "#616e7c", "#e4e7eb", "#ffffff"


@dataclass(frozen=True)
class Shades:
    load: str
    working: str
    waiting: str


SHADES = {
    CPU: Shades("#52606d", "#b8c1cb", "#f0f2f5"),
    "hash": Shades("#2b6cb0", "#9cc5ee", "#eaf3fc"),
    "arithmetic": Shades("#c2570c", "#f8bd85", "#fef3e7"),
    "transfer": Shades("#17805f", "#94d8bd", "#e8f7f1"),
}


def timeline_svg(timelines: Sequence[Timeline], title: str) -> str:
    """A panel for each call, all to one scale."""
    drawing = _Drawing(max(timeline.cycles for timeline in timelines))
    drawing.heading(title)
    for timeline in timelines:
        drawing.panel(timeline)
    return drawing.finish()


class _Drawing:
    """Grows downwards: `y` is the top of what comes next."""

    def __init__(self, longest: int) -> None:
        self.root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS})
        self.scale = (RIGHT - LEFT) / longest
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        self.tick = next(step for step in steps if longest <= step * MOST_TICKS)
        self.y = 0
        self.share_column = 0.0

    def add(self, tag: str, text: str | None = None, **attributes: str | float) -> ElementTree.Element:
        values = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        element = ElementTree.SubElement(self.root, tag, values)
        element.text = text
        return element

    def text(self, text: str, x: float, y: float, size: int = 11, fill: str = MUTED, **style: str) -> None:
        self.add("text", text, x=x, y=y, font_size=size, fill=fill, **style)

    def x(self, cycle: float) -> float:
        return LEFT + cycle * self.scale

    def heading(self, title: str) -> None:
        self.add("title", f"Where the cycles go: {title}")
        self.add("rect", width="100%", height="100%", rx=8, fill=PAPER)
        self.text(title, MARGIN, 38, 20, INK, font_weight="bold")
        self.text("Where the cycles go, in simulation", MARGIN, 57, 12)
        shades = SHADES["hash"]
        keys = (
            ("command at work", shades.working, 14),
            ("stalled or polling", shades.waiting, 14),
            ("load of a unit", shades.load, 7),
        )
        for x, (meaning, fill, height) in zip(count(WIDTH - 410, 140), keys):
            self.add("rect", x=x, y=41 - height, width=22, height=height, fill=fill)
            self.text(meaning, x + 28, 38)
        self.y = 72

    def panel(self, timeline: Timeline) -> None:
        self.add("path", d=f"M{MARGIN} {self.y}H{WIDTH - MARGIN}", stroke=RULE)
        self.text(timeline.operation, MARGIN, self.y + 24, 15, INK, font_weight="bold")
        self.text(f"{timeline.cycles:,} cycles", LEFT, self.y + 24, 13, INK)
        self.share_column = self.x(timeline.cycles) + WIDTH - MARGIN - RIGHT
        self.text("busy", self.share_column, self.y + 24, text_anchor="end")
        self.y += 36
        top, grid = self.y, self.add("path", stroke=RULE)

        self.lane("CPU", timeline.commands[CPU], [s for s in timeline.commands[CPU] if s.name == POLLING], SHADES[CPU])
        self.share(timeline.share(CPU), self.y - 8)
        stalls = stalls_of(timeline)
        for engine, units in ENGINES.items():
            self.y += 7
            waits = [
                Span(stall.start, stall.end, f"{stall.command} waits for {stall.waits_for}")
                for stall in stalls
                if stall.engine == engine and stall.command
            ]
            self.lane(f"{engine.capitalize()} engine", timeline.commands[engine], waits, SHADES[engine])
            for unit in units:
                self.strip("DMA" if unit == "dma" else unit, timeline.busy[unit], SHADES[engine])
                self.share(timeline.share(unit), self.y - 4)

        ticks = range(0, timeline.cycles + 1, self.tick)
        grid.set("d", "".join(f"M{self.x(tick):.1f} {top}V{self.y + 3}" for tick in ticks))
        for tick in ticks:
            self.text(f"{tick:,}", self.x(tick), self.y + 15, 10, text_anchor="middle")
        self.add("path", d=f"M{self.x(timeline.cycles):.1f} {top - 3}V{self.y + 3}", stroke=MUTED)
        self.y += 28

    def share(self, share: float, y: float) -> None:
        self.text(f"{share:.0%}", self.share_column, y, 11, INK, text_anchor="end")

    def lane(self, name: str, commands: list[Span], waits: list[Span], shades: Shades) -> None:
        self.text(name, MARGIN, self.y + 14, 12, shades.load, font_weight="bold")
        for spans, fill in ((commands, shades.working), (waits, shades.waiting)):
            for span in spans:
                bar = self.add("rect", x=self.x(span.start), y=self.y, width=span.cycles * self.scale, height=LANE)
                bar.set("fill", fill)
                ElementTree.SubElement(bar, "title").text = f"{span.name}: {span.cycles:,} cycles from {span.start:,}"
        # Notches part the commands, and leave room for one label over a series of the same.
        for command, following in pairwise(commands):
            if min(command.cycles, following.cycles) * self.scale > 2:
                cut = "v3m0 14v3" if command.name == following.name else f"v{LANE}"
                self.add("path", d=f"M{self.x(following.start):.1f} {self.y}{cut}", stroke=PAPER)
        for command_name, group in groupby(commands, lambda command: command.name):
            series = list(group)
            self.label(command_name.lower(), len(series), series[0].start, series[-1].end)
        self.y += LANE + 2

    def label(self, name: str, times: int, start: int, end: int) -> None:
        choices = [f"{name} ×{times}", name] if times > 1 else [name]
        if fitting := [text for text in choices if len(text) * LETTER_WIDTH <= (end - start) * self.scale]:
            self.text(fitting[0], self.x((start + end) / 2), self.y + 13.5, LABEL_SIZE, INK, text_anchor="middle")

    def strip(self, name: str, busy: list[bool], shades: Shades) -> None:
        self.text(name, LEFT - 10, self.y + STRIP - 2, text_anchor="end")
        edges = [*range(0, len(busy), max(1, round(BIN / self.scale))), len(busy)]
        base = self.y + STRIP
        steps = [(end, round(base - STRIP * fmean(busy[start:end]), 1)) for start, end in pairwise(edges)]
        outline = "".join(
            f"V{level:g}H{self.x(max(end for end, _ in group)):.1f}" for level, group in groupby(steps, lambda s: s[1])
        )
        self.add("path", d=f"M{LEFT} {base}{outline}V{base}Z", fill=shades.load)
        self.y += STRIP + 2

    def finish(self) -> str:
        self.root.attrib |= {"width": str(WIDTH), "height": str(self.y), "viewBox": f"0 0 {WIDTH} {self.y}"}
        ElementTree.indent(self.root, "")
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"
