import time

import pytest

from kemsoc.errors import ToolError
from kemsoc.support import toolchains


@pytest.mark.parametrize("tool", toolchains.TOOLS, ids=lambda tool: tool.name)
def test_a_tool_has_a_version_or_names_its_package(tool, monkeypatch, tmp_path):
    assert any(character.isdigit() for character in tool.version())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match="apt install") as caught:
        tool.version()
    assert str(caught.value).endswith(tool.package)


def test_a_warning_fails_the_build_and_is_shown(tmp_path):
    (tmp_path / "a.c").write_text("int f(int idle) { return 0; }\n")
    with pytest.raises(ToolError, match="unused-parameter"):
        toolchains.run([*toolchains.NATIVE.command, "-c", "a.c"], cwd=tmp_path)


def test_a_failure_stops_the_other_commands_and_their_children(tmp_path, monkeypatch):
    monkeypatch.setattr(toolchains, "JOBS", 2)
    with pytest.raises(ToolError, match="false failed"):
        toolchains.run(["sh", "-c", "(sleep 1; touch survived) & wait"], ["false"], cwd=tmp_path)
    time.sleep(1.2)
    assert not (tmp_path / "survived").exists()


def test_an_old_verilator_is_refused_with_the_version_to_get(tmp_path, monkeypatch):
    program = tmp_path / "verilator"
    program.write_text("#!/bin/sh\necho 'Verilator 4.038 2020-07-11'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match=r"4\.038 .* too old .* version 5 or later"):
        toolchains.VERILATOR.version()
