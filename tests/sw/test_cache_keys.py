"""A build's key covers what the compiler and Python say that it reads, and leaves out what belongs to others."""

import ast
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from kemsoc.host.targets import IMPLS, TARGETS
from kemsoc.sim import verilator
from kemsoc.soc.flow import provenance
from kemsoc.support import cache, toolchains
from kemsoc.sw.firmware import build
from kemsoc.sw.firmware.stm32 import build as stm32
from kemsoc.sw.firmware.stm32.chips import F051, F407

ROOT = Path(__file__).resolve().parents[2]
LIST_MODULES = "for each in list(sys.modules.values()): print(getattr(each, '__file__', None))"


def litex(impl):
    return build.litex(impl, verilator.exported_soc() / "software")


BUILDS = {
    "native": partial(build.native, "c"),
    "sim accel": partial(litex, "accel"),
    "sim c": partial(litex, "c"),
    "cortex-a53 asm": partial(build.cortex_a53, "asm"),
    "cortex-a53-32 asm": partial(build.cortex_a53_32, "asm"),
    "cortex-m4 asm": partial(stm32.image, F407, "asm", variant="rng-noise"),
    "cortex-m4 small": partial(stm32.image, F407, "small"),
    "cortex-m0 asm": partial(stm32.image, F051, "asm"),
    "cortex-m0 small": partial(stm32.image, F051, "small"),
}


def in_checkout(paths):
    resolved = (Path(path).resolve() for path in paths if Path(path).is_absolute())
    own = (path.relative_to(ROOT) for path in resolved if path.is_relative_to(ROOT) and path.is_file())
    return {str(path) for path in own if path.parts[0] in ("kemsoc", "host", "sim", "soc", "sw")}


def covered(inputs):
    return in_checkout(file for item in inputs if isinstance(item, Path) for file in (item, *item.rglob("*")))


def modules(script, *arguments, cwd=None):
    """Those that can change what a script writes: not the package's root, its plumbing, or a lone docstring."""
    command = [sys.executable, "-c", f"import sys; {script}\n{LIST_MODULES}", *arguments]
    loaded = in_checkout(subprocess.check_output(command, cwd=cwd, text=True).splitlines())
    plumbing = ("kemsoc/__init__.py", "kemsoc/errors.py", "kemsoc/support/")
    return {name for name in loaded if not name.startswith(plumbing) and has_code(ROOT / name)}


def has_code(file):
    return len(ast.parse(file.read_text()).body) > 1


@pytest.mark.parametrize("name", BUILDS)
def test_the_key_of_an_image_covers_all_that_its_build_reads(name, monkeypatch, tmp_path):
    """The build runs with the preprocessor in place of the compiler, and with no linker."""
    keyed, read = set(), set()
    if name.startswith("sim"):
        soc = verilator.exported_soc()
        monkeypatch.setattr(verilator, "exported_soc", lambda: soc)

    def build_always(kind, title, inputs, make):
        keyed.update(covered(inputs()))
        (tmp_path / kind).mkdir()
        make(tmp_path / kind)
        return tmp_path / kind

    def list_reads(*commands, cwd):
        first = [str(word) for word in commands[0]]
        if first[0] == sys.executable:
            script = f"import runpy; runpy.run_module({first[2]!r}, run_name='__main__')"
            read.update(modules(script, *first[3:], cwd=cwd))
        elif "-c" in first:
            files = [command[-3] for command in commands]
            rules = subprocess.check_output([*first[: first.index("-c")], "-MM", *files], cwd=cwd, text=True)
            read.update(in_checkout(word.replace("\\ ", " ") for word in re.split(r"(?<!\\)\s+", rules)))
            for command in commands:
                command[-1].touch()
        else:
            read.update(in_checkout(first))

    monkeypatch.setattr(cache, "build", build_always)
    monkeypatch.setattr(toolchains, "run", list_reads)
    BUILDS[name]()
    assert {"sw/firmware/server.c", "sw/include/kemsoc.h", "kemsoc/spec/schemes.py"} <= read
    assert read - keyed == set()


@pytest.mark.parametrize(("program", "platform"), [("export", "sim"), ("elaborate", "arty"), ("elaborate", "ulx3s")])
def test_the_key_of_the_verilog_covers_all_that_generates_it(program, platform):
    read = modules(f"import kemsoc.soc.flow.{program}, kemsoc.soc.platforms.{platform}")
    assert "soc/accel/core.py" in read
    assert read - covered(provenance.inputs(platform)) == set()


ARM = {f"{target} {impl}" for target in IMPLS for impl in IMPLS[target] if target.startswith("cortex")}
SIM = {"sim accel", "sim c"}


@pytest.mark.parametrize(
    ("file", "places"),
    [
        ("sw/kernels/cortex_m0/passes.S", {"cortex-m0 asm", "cortex-m0 small"}),
        ("sw/kernels/cortex_m4/small/stack.S", {"cortex-m4 small"}),
        ("sw/kernels/aarch64/transforms.py", {"cortex-a53 asm"}),
        ("sw/kernels/c/matrix/tiles.c", {place for place in ARM if "a53" in place}),
        ("sw/firmware/stm32/f407/rng.c", {place for place in ARM if "m4" in place}),
        ("sw/firmware/litex/board.c", SIM),
        ("sw/firmware/self_test/runner.c", {"sim accel"}),
        ("sw/firmware/server.c", SIM | ARM),
        ("kemsoc/model/kyber.py", {"sim accel"}),
        ("soc/accel/core.py", SIM),
        ("soc/platforms/arty.py", set()),
        ("soc/flow/vivado.py", set()),
        ("sw/public_header.py", set()),
    ],
)
def test_an_edit_outdates_only_the_places_that_it_reaches(file, places):
    assert (ROOT / file).is_file()
    sources = {f"{name} {impl}": TARGETS[name].sources(impl) for name in IMPLS for impl in IMPLS[name]}
    assert {place for place, inputs in sources.items() if file in covered(inputs)} == places


def test_an_edit_to_the_gateware_rebuilds_no_firmware():
    assert "soc/accel/core.py" not in covered(build.inputs("litex", "accel", ["ml-kem-512"]))
