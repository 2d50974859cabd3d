"""A measurement to make, and the keeping of its result under a hash of all that could change it."""

from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.host.measure.compare.measurements import Json
from kemsoc.support import cache

FORMAT = "compare result 1"  # part of every key, so that a result in another form is never opened


@dataclass(frozen=True)
class Job:
    measure: Callable[..., Json]
    reads: Callable[..., cache.Inputs]  # the files that decide the result, from the same arguments
    arguments: tuple[str | int | None, ...]
    versions: tuple[str, ...] | None  # of its tools; None for a measured result, which no content can vouch for

    @property
    def title(self) -> str:
        return " ".join([self.measure.__name__, *map(str, filter(None, self.arguments))])

    def run(self) -> Json:
        if self.versions is None:
            return self.measure(*self.arguments)
        result: Json = cache.remember(self._kind, self._inputs, lambda: self.measure(*self.arguments))
        return result

    def kept(self) -> Json | None:
        """The result of an earlier run, if it still holds. Does not wait for a run that is making it."""
        return None if self.versions is None else cache.recall(self._kind, self._inputs())

    @property
    def _kind(self) -> str:
        return "-".join(["compare", *self.title.split()])

    def _inputs(self) -> cache.Inputs:
        return [FORMAT, *self.reads(*self.arguments), *(self.versions or ())]
