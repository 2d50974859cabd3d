"""Describes what the installed kemsoc offers its users, as lines of text that must stay true in later releases.

It meets kemsoc only as a user does, so it can describe any release:

    python tests/public/surface.py CHECKOUT > tests/public/released.txt

CHECKOUT is that release's, and gives the Makefile.
"""

import csv
import dataclasses
import importlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from unittest import mock

import typer

import kemsoc
from kemsoc.sw import library
from kemsoc.sw.lizard.parameters import LIZARD_SCHEMES
from kemsoc.sw.schemes import SCHEMES

# Beside `kemsoc.__all__`, the manual shows these.
SHOWN = (
    "kemsoc.sw.library:generate",
    "kemsoc.sw.library:Sources",
    "kemsoc._targets:open_device",
    "kemsoc.sim.activity:read_calls",
    "kemsoc.sim.cortex_a53:CortexA53.call",
    "kemsoc.sim.verilator:simulation",
    "kemsoc.sw.firmware.build:cortex_a53",
)
# The keys of these JSON objects are data, such as the names of tools.
MAPS = ("tools", "flags", "units", "commands")
SCHEME = "newhope512cpa"


def run(*command, cwd=None, statuses=(0,)):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode in statuses, done.stderr
    return done.stdout


def cli(*arguments, **options):
    (entry,) = metadata.entry_points(group="console_scripts", name="kemsoc")
    return run(sys.executable, "-c", f"import {entry.module} as m; m.{entry.attr}()", *arguments, **options)


def python(work, checkout):
    for name in kemsoc.__all__:
        yield from _describe(f"kemsoc.{name}", getattr(kemsoc, name))
    for name in SHOWN:
        module, _, path = name.partition(":")
        thing = importlib.import_module(module)
        for part in path.split("."):
            thing = getattr(thing, part)
        yield from _describe(f"{module}.{path}", thing)
    for id in (*SCHEMES, *LIZARD_SCHEMES):
        yield f"{'SCHEMES' if id in SCHEMES else 'LIZARD_SCHEMES'} has {id}"


def _describe(name, thing):
    if isinstance(thing, property):
        yield f"{name} is a property"
    elif inspect.isclass(thing) and issubclass(thing, Exception):
        yield from (f"{name} is caught as {base.__name__}" for base in thing.__mro__[:-2])
    elif callable(thing):
        yield from _arguments(name, thing)
    if inspect.isclass(thing) and not issubclass(thing, Exception):
        if dataclasses.is_dataclass(thing):
            yield from (f"{name}.{field.name} is a field" for field in dataclasses.fields(thing))
        for member, value in inspect.getmembers(thing):
            if not member.startswith("_") or member in ("__enter__", "__exit__"):
                yield from _describe(f"{name}.{member}", value)


def _arguments(name, function):
    """A new argument changes no line, unless it is required or moves another."""
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for position, each in enumerate(parameters):
        yield f"{name} takes {each.name}"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each.name} at position {position}"
        if each.default is None or isinstance(each.default, str | int):
            yield f"{name} has the default {each.name}={each.default!r}"


def flags(work, checkout):
    (entry,) = metadata.entry_points(group="console_scripts", name="kemsoc")
    with mock.patch.object(typer.Typer, "__call__", autospec=True) as start:
        entry.load()()
    group = typer.main.get_command(start.call_args.args[0])
    for name, command in {"kemsoc": group, **{f"kemsoc {n}": each for n, each in group.commands.items()}}.items():
        yield f"{name} requires ({', '.join(sorted(each.opts[0] for each in command.params if each.required))})"
        for each in command.params:
            repeats = each.multiple or each.nargs < 0
            form = "no value" if getattr(each, "is_flag", False) else "values" if repeats else "a value"
            for flag in each.opts:
                flag = flag if flag.startswith("-") else "ARGUMENT"
                yield f"{name} {flag} takes {form}"
                if each.default not in (None, False) and not each.required:
                    yield f"{name} {flag} has the default {each.default}"


def targets(work, checkout):
    def choices(*target, **impl):
        """Those that the refusal of a wrong name lists."""
        try:
            kemsoc.connect(*target, **impl)
        except kemsoc.InputError as error:
            return [name for name in str(error).partition("one of ")[2].split(", ") if " " not in name]

    for target in choices("?"):
        yield f"target {target}"
        if target in ("sim", "native") or target.startswith("cortex"):  # a board would have to be plugged in
            impls = choices(target, impl="?")
            yield from (f"target {target} has the impl {impl}" for impl in impls)
            if target != "native":  # where it depends on the machine
                yield f"target {target} has the default impl {impls[0]}"


def json_keys(work, checkout):
    def output(*arguments, **options):
        yield from _keys(f"kemsoc {arguments[0]} --json ", json.loads(cli(*arguments, "--json", cwd=work, **options)))

    native, scheme = ("--target", "native"), ("--scheme", SCHEME)
    yield from output("schemes")
    yield from output("doctor", statuses=(0, 1))
    yield from output("selftest", *native, *scheme)
    yield from output("selftest", "--save-samples", "samples", "--samples", 8)
    yield from output("exchange", *scheme)
    yield from output("profile", *scheme)
    yield from output("bench", "--target", "cortex-m4", "--impl", "asm", *scheme)
    yield from output("keygen", *native, *scheme, "--pk", "pk", "--sk", "sk")
    yield from output("encaps", *native, *scheme, "--pk", "pk", "--ct", "ct", "--ss", "ss")
    yield from output("decaps", *native, *scheme, "--sk", "sk", "--ct", "ct", "--ss", "ss")

    # A wrong answer, since only that brings out the keys of a mismatch.
    test = {name: (work / name).read_bytes().hex() for name in ("pk", "sk", "ct", "ss")}
    test |= {"keygen_coins": "00" * 32, "encaps_coins": "00" * 32}
    (work / "wrong.json").write_text(json.dumps({"scheme": SCHEME, "tests": [test]}))
    yield from output("kat", "wrong.json", *native, statuses=(1,))

    yield from output("compare", *native, *scheme, "--out", "report")
    for name in ("results.json", "run.json"):
        yield from _keys(f"{name} ", json.loads((work / "report" / name).read_text()))
    with (work / "report" / "results.csv").open(encoding="utf-8") as table:
        yield from (f"results.csv has {name} as column {number}" for number, name in enumerate(next(csv.reader(table))))
    yield from (f"kemsoc compare writes {file.name}" for file in (work / "report").iterdir())

    cli("build", "--no-compile", "--out", "board", cwd=work)
    yield from _keys("design.json ", json.loads((work / "board" / "design.json").read_text()))


def _keys(path, value, opaque=False):
    if isinstance(value, list):
        for each in value:
            yield from _keys(f"{path}[]", each)
    elif isinstance(value, dict):
        for key, each in value.items():
            name = f"{path}.{'*' if opaque else key}"
            yield name
            yield from _keys(name, each, key in MAPS)


def export(work, checkout):
    written = json.loads(cli("export", "--schemes", "ml-kem-512", "--json", cwd=work))
    yield from _keys("kemsoc export --json ", written)
    top = re.search(r"^module kemsoc\b.*?^endmodule", (work / written["verilog"]).read_text(), re.M | re.S)[0]
    top = re.sub(r"\bfunction\b.*?\bendfunction\b", "", top, flags=re.S)
    yield from (f"module kemsoc has {port}" for port in re.findall(r"^\s*((?:input|output) .*);", top, re.M))


def c(work, checkout):
    """The types and values are the compiler's, and a function counts only if the library defines it."""
    sources = library.generate("c", work / "generated", [*SCHEMES.values(), *LIZARD_SCHEMES.values()])
    gcc = ["gcc", "-std=c11", *(f"-I{folder}" for folder in sources.include_dirs)]
    run(*gcc, "-shared", "-fPIC", *sources.files, "-o", "library.so", cwd=work)
    defined = run("nm", "--dynamic", "--defined-only", "library.so", cwd=work).split()

    (work / "names.c").write_text('#include "kemsoc.h"\n')
    run(*gcc, "-fsyntax-only", "-aux-info", "prototypes", "names.c", cwd=work)
    for prototype, name in re.findall(r"extern (.*\b(kemsoc_\w+) .*);", (work / "prototypes").read_text()):
        if name in defined:
            yield prototype

    names = set(re.findall(r"\bKEMSOC_(?!PRIVATE_|H\b)\w+", run(*gcc, "-E", "-P", "-dD", "names.c", cwd=work)))
    names = {name for name in names if not name.endswith("_")}
    prints = "".join(f'printf("{name} = %lld\\n", (long long){name});\n' for name in names)
    (work / "values.c").write_text(f'#include <stdio.h>\n#include "kemsoc.h"\nint main(void) {{\n{prints}}}\n')
    run(*gcc, "values.c", "-o", "values", cwd=work)
    yield from run(work / "values").splitlines()


def make(work, checkout):
    yield from re.findall(r"^\s*(make [a-z0-9-]+) ", run("make", "help", cwd=checkout), re.M)


PARTS = {part.__name__: part for part in (python, flags, targets, json_keys, export, c, make)}

if __name__ == "__main__":
    for title, part in PARTS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(*(f"{title}: {line}" for line in sorted(set(part(Path(folder), sys.argv[1])))), sep="\n")
