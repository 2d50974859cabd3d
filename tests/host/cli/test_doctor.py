"""`kemsoc doctor`."""

from kemsoc.host.cli.doctor import missing_packages
from kemsoc.support.toolchains import TOOLS


def test_a_complete_machine(cli):
    checks = cli("doctor", "--target", "native", "--json").json
    assert [check["name"] for check in checks] == [tool.name for tool in TOOLS] + ["build cache", "native"]
    assert all(check["ok"] and check["detail"] for check in checks)
    assert missing_packages() == []


def test_each_missing_tool_names_its_package(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = cli("doctor", status=1)
    assert all(f"apt install {tool.package}" in outcome.out for tool in TOOLS)
    assert missing_packages() == [tool.package for tool in TOOLS]


def test_a_cache_that_cannot_be_made(cli, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KEMSOC_CACHE", str(tmp_path / "file" / "cache"))
    assert "FAILED" in cli("doctor", status=1).line("KEMSOC_CACHE")


def test_a_missing_board_is_shown_as_it_was_typed(cli, tmp_path):
    port = tmp_path / "[red]tty:smile:[" / "red]"
    assert cli("doctor", "--target", port, status=1).line("FAILED")[0] == str(port)
