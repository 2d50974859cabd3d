"""Known-answer files. Each format has a module that turns a file into cases; nothing runs until all are read."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from kemsoc.errors import InputError
from kemsoc.host.checks.kat import acvp, reference, rsp
from kemsoc.host.checks.kat.case import Case
from kemsoc.host.checks.kat.record import Record
from kemsoc.host.keyfiles import text
from kemsoc.host.keyfiles.reading import about, read_unpacked
from kemsoc.spec.any_scheme import AnyScheme

LIMIT_MEGABYTES = 256

_JSON_START = re.compile(r"\s*(?:\{|\[\s*[{\]])")
# A string that never ends matches too, or the search would start again at each quote within it.
_STRING = r'("[^"\\]*(?:\\.[^"\\]*)*"?)'
_JSON_COMMENT = re.compile(f"{_STRING}|{text.COMMENT}")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")


def load(path: Path, chosen: Sequence[AnyScheme]) -> list[Case]:
    """Every case of a file. `chosen` settles the scheme where the file does not."""
    with about(path):
        contents = text.decode(read_unpacked(path, LIMIT_MEGABYTES))
        if text.is_binary(contents):
            raise InputError("no case to run: it is binary, and neither a .rsp file nor JSON, gzipped or not")
        is_json = _JSON_START.match(text.without_comments(contents))
        cases = _from_json(_parse(contents), chosen) if is_json else rsp.cases(contents, chosen)
        if not cases:
            raise InputError("it holds no case to run")
        return cases


def _parse(contents: str) -> object:
    """Allows comments, a comma after the last item, and a line break in a string, as wrapped hex has."""
    try:
        try:
            return json.loads(contents, strict=False)
        except json.JSONDecodeError:
            for extra in (_JSON_COMMENT, _TRAILING_COMMA):
                contents = extra.sub(lambda found: found[1] or "\n" * found[0].count("\n"), contents)
            return json.loads(contents, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON is damaged or cut short at line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has a number that is too long") from None


def _from_json(document: object, chosen: Sequence[AnyScheme]) -> list[Case]:
    """ACVP's server sends a list, in which the protocol's version comes before the vectors."""
    cases = []
    for part in map(Record, document if isinstance(document, list) else [document]):
        if "testGroups" in part:
            cases += acvp.cases(part)
        elif "tests" in part:
            cases += reference.cases(part, chosen)
        elif "acvVersion" not in part:
            raise InputError("no case to run: its JSON has neither `tests` nor ACVP's `testGroups`")
    return cases
