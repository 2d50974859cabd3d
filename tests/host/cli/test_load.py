"""`kemsoc load`. The real openFPGALoader looks at a modelled chip, and only the writing is a stand-in."""

import json
import shutil

import pytest

from tests.host.cli import jtag
from tests.tools import OPENFPGALOADER, require

BIT = "kemsoc_soc.bit"
# As the chips give them, with a version in the top four bits.
A7_35, A7_100, S7_50, ECP5_85, ECP5_45 = 0x0362_D093, 0x1363_1093, 0x0362_F093, 0x4111_3043, 0x4111_2043


@pytest.fixture
def built(tmp_path):
    def folder(board, variant, **more):
        out = tmp_path / "a folder [red]"
        out.mkdir(exist_ok=True)
        toolchain = "vivado" if board == "arty" else "trellis"
        design = {"board": board, "variant": variant, "toolchain": toolchain, "clock_hz": 50_000_000, **more}
        (out / "design.json").write_text(json.dumps(design))
        (out / BIT).touch()
        return out

    return folder


@pytest.fixture
def load(cli, tool):
    """Gives the command's outcome, and the arguments of the loader's last call."""
    require(OPENFPGALOADER)
    real = shutil.which(OPENFPGALOADER.name)

    def run(idcode, *arguments, status=0):
        with jtag.cable(idcode) as options:
            last_call = tool("openFPGALoader", f'case "$*" in *--detect) exec {real} "$@" {options};; esac')
            return cli("load", *arguments, status=status), last_call()

    return run


@pytest.mark.parametrize(
    ("board", "variant", "idcode", "name"),
    [
        ("arty", "a7-35", A7_35, "arty_a7_35t"),
        ("arty", "a7-100", A7_100, "arty_a7_100t"),
        ("ulx3s", "85f", ECP5_85, "ulx3s"),
    ],
)
def test_the_right_chip_is_loaded(load, built, board, variant, idcode, name):
    out = built(board, variant)
    outcome, call = load(idcode, "--out", out)
    assert call == ["--board", name, "--write-sram", str(out / BIT)]
    assert "not been checked" not in outcome.err


@pytest.mark.parametrize("flash", [[], ["--flash"]])
@pytest.mark.parametrize(
    ("board", "variant", "idcode", "status", "advice"),
    [
        ("arty", "a7-35", A7_100, 2, "--variant a7-100"),
        ("arty", "a7-100", A7_35, 2, "--variant a7-35"),
        ("arty", "a7-35", S7_50, 1, "chip is xc7s50"),
        ("ulx3s", "85f", ECP5_45, 1, "only for LFE5U-85F"),
    ],
)
def test_a_wrong_chip_is_not_written_to(load, built, board, variant, idcode, status, advice, flash):
    outcome, call = load(idcode, "--out", built(board, variant), *flash, status=status)
    assert advice in outcome.err
    assert call[-1] == "--detect"


def test_an_empty_chain_is_left_to_the_loader_with_a_warning(load, built):
    outcome, _ = load(0xFFFF_FFFF, "--out", built("arty", "a7-35"))
    assert "not been checked" in outcome.err


def test_the_flash_and_a_record_of_the_tools(load, built):
    _, call = load(A7_35, "--out", built("arty", "a7-35", tools={"yosys": "0.71"}), "--flash")
    assert "--write-flash" in call


def test_failures(cli, built, tool, monkeypatch):
    tool("openFPGALoader", "exit 1")
    out = built("arty", "a7-35")
    assert "plugged in" in cli("load", "--out", out, status=1).err
    assert "not ulx3s" in cli("load", "--out", out, "--board", "ulx3s", status=2).err
    monkeypatch.setenv("OPENFPGALOADER", str(out / "absent"))
    assert "apt install openfpgaloader" in cli("load", "--out", out, status=1).err
    (out / "design.json").write_text("[]")
    assert "damaged" in cli("load", "--out", out, status=2).err
    (out / BIT).unlink()
    assert "kemsoc build" in cli("load", "--out", out, status=2).err
