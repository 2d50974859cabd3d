"""Charts in SVG. Colour tells the place; the shape of a mark, or the fill of a bar, tells the kind of figure."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from xml.etree import ElementTree

FONTS = "'Segoe UI', Helvetica, Arial, sans-serif"
INK, MUTED, RULE, BAND, PAPER = "#1f2933", "#5a6775", "#dfe3e8", "#f5f7f9", "#ffffff"

PANEL_WIDTH = 350  # fits a phone, and three fit a desktop
_LETTER_WIDTH = 6.2
_ROW, _AXIS, _STAGGER = 24, 22, 5

# Each kind's outline around the origin, and whether it is filled.
_SHAPES = {
    "simulated": ("m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", True),
    "modelled": ("m0-5l5 5l-5 5l-5-5z", False),
    "measured": ("m-3.5-3.5h7v7h-7z", True),
    "published": ("m-3.5-3.5l7 7m0-7l-7 7", False),
    "synthesised": ("m0-5l5 9h-10z", True),
}


@dataclass(frozen=True)
class Mark:
    value: float
    kind: str
    colour: str
    name: str
    text: str  # the value in words


class _Canvas:
    def __init__(self, width: float, height: float, title: str) -> None:
        size = {"width": f"{width:g}", "height": f"{height:g}", "viewBox": f"0 0 {width:g} {height:g}"}
        self.root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS, **size})
        self.root.attrib |= {"role": "img", "aria-label": title}

    def add(self, tag: str, text: str | None = None, **attributes: str | float) -> ElementTree.Element:
        element = ElementTree.SubElement(self.root, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
        element.text = text
        return element

    def text(self, text: str, x: float, y: float, size: float = 11, fill: str = MUTED, **style: str) -> None:
        self.add("text", text, x=x, y=y, font_size=size, fill=fill, **style)

    def mark(self, kind: str, colour: str, x: float, y: float) -> ElementTree.Element:
        outline, filled = _SHAPES[kind]
        style = {"fill": colour if filled else "none", "stroke": colour, "stroke_width": "1" if filled else "1.7"}
        return self.add("path", None, d=f"M{x:.1f} {y:g}{outline}", data_kind=kind, pointer_events="all", **style)

    def bar(self, mark: Mark, x: float, y: float, width: float, height: float) -> None:
        """Solid if it is exact, striped if modelled, pale if measured, and empty if published."""
        opacity = {"modelled": 0.25, "measured": 0.45, "published": 0}.get(mark.kind, 1)
        box = {"x": x, "y": y, "width": max(width, 1.5), "height": height, "rx": 2, "fill_opacity": opacity}
        self.add("rect", None, fill=mark.colour, stroke=mark.colour, data_kind=mark.kind, **box)
        if mark.kind == "modelled":
            stripes = "".join(f"M{x + at:g} {y + height:g}l6 {-height:g}" for at in range(0, int(width) - 5, 5))
            self.add("path", d=stripes, stroke=mark.colour, stroke_width=1.4)

    def svg(self) -> str:
        return ElementTree.tostring(self.root, encoding="unicode")


def short_number(value: float) -> str:
    factor, prefix = next(((f, p) for f, p in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if value >= f), (1, ""))
    return f"{value / factor:g}{prefix}"


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]
    logarithmic: bool
    label: Callable[[float], str] = short_number

    @classmethod
    def log(cls, values: Sequence[float], label: Callable[[float], str] = short_number) -> "Axis":
        low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        return cls([10.0**power for power in range(low, high + 1)], True, label)

    @classmethod
    def linear(cls, values: Sequence[float]) -> "Axis":
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if max(values) <= 5 * step)
        return cls([step * number for number in range(math.ceil(max(values) / step) + 1)], False)

    def share(self, value: float) -> float:
        low, at, high = map(math.log10 if self.logarithmic else float, (self.ticks[0], value, self.ticks[-1]))
        return (at - low) / (high - low)


def dots(title: str, rows: Mapping[str, Sequence[Mark]], axis: Axis) -> str:
    """A line of marks for each row."""
    bottom = _ROW * len(rows)
    canvas = _Canvas(PANEL_WIDTH, bottom + _AXIS, title)
    left, right = 14 + _LETTER_WIDTH * max(map(len, rows)), PANEL_WIDTH - 18
    for number in range(0, len(rows), 2):
        canvas.add("rect", y=number * _ROW, width=PANEL_WIDTH, height=_ROW, fill=BAND)
    for number, tick in enumerate(axis.ticks):
        x = left + axis.share(tick) * (right - left)
        canvas.add("path", d=f"M{x:.1f} 0V{bottom + 4}", stroke=RULE)
        if len(axis.ticks) <= 6 or number % 2 == 0:
            canvas.text(axis.label(tick), x, bottom + 16, 10, text_anchor="middle")
    for number, (name, marks) in enumerate(rows.items()):
        y = (number + 0.5) * _ROW
        canvas.text(name, 4, y + 4, fill=INK)
        placed = sorted(((left + axis.share(m.value) * (right - left), m) for m in marks), key=lambda each: each[0])
        for order, (x, mark) in enumerate(placed):
            # Marks that would hide each other take turns above and below the line.
            crowded = sum(abs(x - other) < _STAGGER for other, _ in placed) > 1
            shape = canvas.mark(mark.kind, mark.colour, x, y + crowded * _STAGGER * (1 if order % 2 else -1))
            ElementTree.SubElement(shape, "title").text = f"{name}, {mark.name}: {mark.text}, {mark.kind}"
    return canvas.svg()


def symbol(kind: str, colour: str) -> str:
    """One mark, for a legend."""
    canvas = _Canvas(14, 14, kind)
    canvas.mark(kind, colour, 7, 7)
    return canvas.svg()


def bars(title: str, marks: Sequence[Mark]) -> str:
    """A narrow chart on a linear scale, with the words above each bar."""
    canvas = _Canvas(PANEL_WIDTH, 40 * len(marks), title)
    scale = (PANEL_WIDTH - 2) / max(mark.value for mark in marks)
    for y, mark in zip(count(13, 40), marks):
        canvas.text(mark.name, 0, y, 12, INK)
        canvas.text(f"{mark.text}, {mark.kind}", PANEL_WIDTH, y, text_anchor="end")
        canvas.bar(mark, 1, y + 6, mark.value * scale, 12)
    return canvas.svg()


def poster(title: str, subtitle: str, marks: Sequence[Mark], footnote: str) -> str:
    """A wide chart that stands alone. It has its own background, so it reads on a light page and a dark one."""
    width, left, right, top, row = 760, 200, 590, 84, 42
    height = top + row * len(marks) + 34
    canvas = _Canvas(width, height, title)
    canvas.add("rect", x=0.5, y=0.5, width=width - 1, height=height - 1, rx=10, fill=PAPER, stroke=RULE)
    canvas.text(title, 24, 38, 20, INK, font_weight="bold")
    canvas.text(subtitle, 24, 60, 13)
    scale = (right - left) / max(mark.value for mark in marks)
    for y, mark in zip(count(top, row), marks):
        canvas.text(mark.name, 24, y + 12, 14, INK, font_weight="600")
        canvas.text(mark.kind, 24, y + 27, 12)
        canvas.bar(mark, left, y + 3, mark.value * scale, 22)
        canvas.text(mark.text, left + mark.value * scale + 10, y + 19, 14, INK)
    canvas.text(footnote, 24, height - 18, 12)
    return canvas.svg() + "\n"
