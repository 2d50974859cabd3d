"""Numbers as the report words them."""


def number(value: float | None) -> str:
    """Whole numbers in full, and others to three digits at least."""
    if value is None:
        return "–"
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"


def duration(seconds: float) -> str:
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    factor, unit = next((each for each in units if seconds >= 0.9995 * each[0]), (1e-9, "ns"))
    return f"{seconds / factor:.3g} {unit}"


def frequency(hz: int) -> str:
    return f"{hz / 1e9:g} GHz" if hz >= 1e9 else f"{hz / 1e6:g} MHz"
