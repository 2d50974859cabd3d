"""How a count is shown in a table."""

from kemsoc.host.measure.counts import Count


def cycles_cell(count: Count | None) -> str:
    if count is None:
        return ""
    return "no counter" if count.cycles is None else f"{count.cycles:,}"


def speed_up_cell(count: Count, baseline: Count | None) -> str:
    if baseline is None or not baseline.cycles or not count.cycles:
        return ""
    return f"{baseline.cycles / count.cycles:,.1f}x"
