"""conda-forge's Verilator, which is years ahead of Debian's. It is stricter, and links other libraries."""

import os

import pytest

from kemsoc.support.toolchains import VERILATOR

pytestmark = pytest.mark.long(target="test-verilator")


def test_a_traced_exchange_agrees_with_native_and_with_the_systems_verilator(cli, pytestconfig, monkeypatch, tmp_path):
    def decaps_cycles(*options):
        """The other steps sample a matrix from new coins, so their counts vary."""
        outcome = cli("exchange", "--scheme", "newhope512cpa", "--peer", "native", "--json", *options).json
        assert outcome["agree"]
        return outcome["steps"][-1]["cycles"]

    expected = decaps_cycles()
    environment = pytestconfig.rootpath / ".venv" / "verilator" / "bin"
    assert (environment / VERILATOR.name).exists(), "`make test-verilator` installs it"
    monkeypatch.setenv("PATH", f"{environment}{os.pathsep}{os.environ['PATH']}")
    assert decaps_cycles("--trace", tmp_path / "waves.fst") == expected
    assert (tmp_path / "waves.fst").stat().st_size > 10_000
