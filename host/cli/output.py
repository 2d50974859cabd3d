"""Tables, JSON and progress. No text is read as markup, since some of it is the user's."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from kemsoc.host.measure.progress import Advance

_UNLIMITED_WIDTH = 1000


def text_column(header: str) -> Column:
    return Column(header, overflow="fold")


def number_column(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def show(*items: str | Table) -> None:
    """Prints to standard output. Only a terminal gets its lines wrapped."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name need not be in the terminal's encoding
    console = Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    )
    for item in items:
        console.print(item)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def progress_bar() -> Progress:
    """On standard error, if that is a terminal."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


@contextmanager
def steps(title: str, total: int) -> Iterator[Advance]:
    """A progress bar for a measurement."""
    with progress_bar() as bar:
        yield partial(bar.advance, bar.add_task(title, total=total))
