"""`kemsoc build --toolchain vivado`."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.tools import TCL, require

SMALL = "--toolchain", "vivado", "--schemes", "ml-kem-512"
BIT = "kemsoc_soc.bit"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "a folder [red]"


@pytest.fixture
def vivado(tool):
    """Runs the script in a real Tcl, with `vivado.tcl` for Vivado's commands. Takes the slack of setup and of hold."""
    require(TCL)
    stand_in = shlex.quote(str(Path(__file__).with_name("vivado.tcl")))
    return lambda setup, hold: tool("vivado", f'exec tclsh {stand_in} "{setup}" "{hold}" "$@"')


def commands(folder):
    return (folder / "commands.txt").read_text().splitlines()


def test_a_moved_folder_builds_from_anywhere_with_every_step(cli, out, vivado, tmp_path):
    cli("build", *SMALL, "--no-compile", "--out", out)
    vivado(0.5, 0.02)
    moved = shutil.move(out, tmp_path / "else where")
    subprocess.run([moved / "build.sh"], check=True)
    assert (moved / BIT).exists()
    (moved / BIT).unlink()
    subprocess.run(["vivado", "-mode", "batch", "-source", moved / "build.tcl"], check=True)
    assert (moved / BIT).exists()

    steps = [line.split()[0] for line in commands(moved) if re.match(r"\w+_design |write_bitstream ", line)]
    optimised = ["place_design", "phys_opt_design", "route_design", "phys_opt_design"]
    assert steps == ["synth_design", "opt_design", *optimised, "write_bitstream"]
    assert "synth_design -directive default -top kemsoc_soc -part xc7a35ticsg324-1L" in commands(moved)


def test_the_constraints_cover_the_clock_its_crossings_and_the_rings(cli, out, vivado):
    vivado(0.5, 0.02)
    cli("build", *SMALL, "--out", out)
    given = "\n".join(commands(out))
    assert "create_clock -name clk100 -period 10.0 {get_ports clk100}" in given
    assert "ALLOW_COMBINATORIAL_LOOPS" in given
    exceptions = "\n".join(line for line in commands(out) if line.startswith(("set_false_path", "set_max_delay")))
    marks = set(re.findall(r"(\w+) == TRUE", exceptions))
    assert marks == {"mr_ff", "ars_ff1", "ars_ff2"}  # the serial input's synchroniser, and the reset's
    assert all(f'{mark} = "true"' in (out / "kemsoc_soc.v").read_text() for mark in marks)


def test_the_larger_part_without_dsp_blocks(cli, out, vivado):
    vivado(0.5, 0.02)
    cli("build", *SMALL, "--variant", "a7-100", "--no-dsp", "--out", out)
    assert "synth_design -directive default -max_dsp 0 -top kemsoc_soc -part xc7a100tcsg324-1" in commands(out)
    assert "xc7a35" not in (out / "build.tcl").read_text()


@pytest.mark.parametrize(("setup", "hold"), [(-0.001, 0.02), (0.5, -0.001), ("", "")])
def test_the_script_alone_writes_no_bitstream_without_slack(cli, out, vivado, setup, hold):
    vivado(0.5, 0.02)
    cli("build", *SMALL, "--out", out)
    vivado(setup, hold)
    done = subprocess.run(["vivado", "-mode", "batch", "-source", out / "build.tcl"], capture_output=True, text=True)
    assert done.returncode == 1 and "timing is not met" in done.stdout
    assert not list(out.glob("*.bi[tn]"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("echo setup -1.500 hold 0.020 >slack.txt; exit 1", "reaches 87.0 MHz, not 100. Try --sys-clk-freq 80e6"),
        (f"echo setup -0.001 hold 0.020 >slack.txt; touch {BIT}", "Try --sys-clk-freq 90e6"),
        ("echo setup 0.100 hold -0.020 >slack.txt; echo ERROR: hold; exit 1", "ERROR: hold"),
        (f"touch {BIT}", "does not show that timing is met"),
        ("echo setup 0.100 hold 0.020 >slack.txt", "wrote no bitstream"),
    ],
)
def test_a_failed_build_leaves_no_bitstream(cli, out, tool, body, message):
    tool("vivado", f"echo setup 0.526 hold 0.020 >slack.txt; touch {BIT}")
    assert "105.6 MHz" in cli("build", *SMALL, "--out", out).out
    tool("vivado", body)
    assert message in cli("build", *SMALL, "--out", out, status=1).err
    assert not (out / BIT).exists()
