"""`kemsoc build --toolchain vivado`."""

import shutil
import subprocess

import pytest

SMALL = "--toolchain", "vivado", "--schemes", "ml-kem-512"
BIT = "kemsoc_soc.bit"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "a folder [red]"


def test_vivado_gets_the_part_and_the_waiver_for_the_rings(cli, out):
    cli("build", *SMALL, "--variant", "a7-100", "--no-dsp", "--no-compile", "--out", out)
    assert "-part xc7a100tcsg324-1 -max_dsp 0\n" in (out / "build.tcl").read_text()
    constraints = (out / "kemsoc_soc.xdc").read_text()
    assert "ALLOW_COMBINATORIAL_LOOPS" in constraints and "-period 10 [get_ports clk100]" in constraints


def test_a_moved_folder_builds_from_anywhere(cli, out, tool, tmp_path):
    cli("build", *SMALL, "--no-compile", "--out", out)
    tool("vivado", f"grep -q xc7a35ticsg324-1L build.tcl && touch {BIT}")
    moved = shutil.move(out, tmp_path / "else where")
    subprocess.run([moved / "build.sh"], check=True)
    assert (moved / BIT).exists()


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
