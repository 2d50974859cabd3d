"""`kemsoc load`."""

import pytest

SMALL = "--schemes", "ml-kem-512"
BIT = "kemsoc_soc.bit"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "a folder [red]"


def test_load(cli, out, tool, monkeypatch):
    loader = tool("openFPGALoader")
    cli("build", *SMALL, "--variant", "a7-100", "--no-compile", "--out", out)
    assert "kemsoc build" in cli("load", "--out", out, status=2).err
    (out / BIT).touch()
    cli("load", "--out", out)
    assert loader() == ["--board", "arty_a7_100t", "--write-sram", str(out / BIT)]
    cli("load", "--out", out, "--flash")
    assert "--write-flash" in loader()
    assert "not ulx3s" in cli("load", "--out", out, "--board", "ulx3s", status=2).err

    tool("openFPGALoader", "exit 1")
    assert "plugged in" in cli("load", "--out", out, status=1).err
    monkeypatch.setenv("OPENFPGALOADER", str(out / "absent"))
    assert "apt install openfpgaloader" in cli("load", "--out", out, status=1).err
    (out / "design.json").write_text("[]")
    assert "damaged" in cli("load", "--out", out, status=2).err
