"""`kemsoc doctor`."""

import shutil

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from kemsoc.host.cli.doctor import SOC_TOOLS, missing_packages
from kemsoc.sim import verilator
from kemsoc.support.toolchains import RISCV_GCC, TOOLCHAINS, TOOLS, VEXRISCV
from kemsoc.sw.firmware import build
from tests.simulated import power_on


@pytest.fixture
def older_compiler(tool):
    """The real compiler, behind a script that refuses some flags as GCC does. `implied` is its default."""

    def install(compiler, *refused, implied=""):
        complain = "echo \"error: unrecognized command-line option '$flag'\" >&2; exit 1"
        check = f'for flag; do case "$flag" in {"|".join(refused)}) {complain};; esac; done'
        tool(compiler.name, f'{check}\nexec {shutil.which(compiler.name)} {implied} "$@"')

    return install


def test_a_complete_machine(cli):
    checks = cli("doctor", "--target", "native", "--json").json
    flags = [f"flags for {toolchain.name}" for toolchain in TOOLCHAINS]
    names = [check["name"] for check in checks if check["name"] != "lz4"]  # which only a recent Verilator needs
    assert names == [*(tool.name for tool in TOOLS), "zlib", *flags, "build cache", "native"]
    assert all(check["ok"] and check["detail"] for check in checks)
    assert missing_packages() == []


def test_each_missing_tool_names_its_package(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = cli("doctor", status=1)
    assert all(f"apt install {tool.package}" in outcome.out for tool in TOOLS)
    assert missing_packages() == [*(tool.package for tool in TOOLS), "zlib1g-dev", "liblz4-dev"]
    assert missing_packages(SOC_TOOLS) == [tool.package for tool in SOC_TOOLS]


@pytest.mark.parametrize("toolchain", TOOLCHAINS, ids=lambda toolchain: toolchain.name)
def test_a_compiler_that_refuses_a_needed_flag_fails(cli, older_compiler, toolchain):
    older_compiler(toolchain.compiler, "-std=c11")
    checks = {check["name"]: check for check in cli("doctor", "--json", status=1).json}
    assert checks[toolchain.compiler.name]["ok"]
    assert "unrecognized command-line option '-std=c11'" in checks[f"flags for {toolchain.name}"]["detail"]


def test_a_compiler_that_lacks_the_csr_instructions_fails(cli, older_compiler):
    older_compiler(RISCV_GCC, "-misa-spec=2.2", implied="-misa-spec=20191213")
    assert "csrr" in " ".join(cli("doctor", status=1).out.split())


@pytest.mark.parametrize("refused", [VEXRISCV.optional[:1], VEXRISCV.optional[1:], VEXRISCV.optional], ids=" ".join)
def test_flags_that_an_older_toolchain_refuses_are_named_and_left_out(cli, older_compiler, refused):
    older_compiler(RISCV_GCC, *refused, implied="-misa-spec=2.2")
    (check,) = (check for check in cli("doctor", "--json").json if check["name"] == "flags for vexriscv")
    assert check["detail"].startswith(f"builds without {' and '.join(refused)},")
    assert VEXRISCV.command[1:] == [flag for flag in VEXRISCV.flags if flag not in refused]


def test_firmware_from_an_older_toolchain_runs(older_compiler):
    older_compiler(RISCV_GCC, *VEXRISCV.optional, implied="-misa-spec=2.2")
    soc = verilator.exported_soc()
    with power_on(elf=build.litex("accel", soc / "software", schemes=["ml-kem-768"])) as device:
        pk = device.kem("ml-kem-768").keygen(bytes(64)).pk
    assert pk == mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(64)).public_key().public_bytes_raw()


def test_a_cache_that_cannot_be_made(cli, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KEMSOC_CACHE", str(tmp_path / "file" / "cache"))
    assert "FAILED" in cli("doctor", status=1).line("KEMSOC_CACHE")


def test_a_missing_board_is_shown_as_it_was_typed(cli, tmp_path):
    port = tmp_path / "[red]tty:smile:[" / "red]"
    assert cli("doctor", "--target", port, status=1).line("FAILED")[0] == str(port)
