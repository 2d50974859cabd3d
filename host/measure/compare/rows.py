"""The rows of a comparison."""

from dataclasses import dataclass

from kemsoc.host.measure.counts import Count

PUBLISHED = "published"


@dataclass(frozen=True)
class Row(Count):
    """The fields are public: they are the keys of results.json, and the columns of results.csv."""

    stack_bytes: int | None = None
    code_bytes: int | None = None
    source: str | None = None  # of a published figure
