"""What all commands share: the version, exit statuses and messages."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import kemsoc


def test_the_installed_command_gives_its_version():
    answer = subprocess.run([Path(sys.executable).with_name("kemsoc"), "--version"], capture_output=True, check=True)
    assert answer.stdout.decode() == f"kemsoc {metadata.version('kemsoc')}\n"


@pytest.mark.parametrize("command", ["exchange", "bench", "schemes", "doctor"])
def test_help(cli, command):
    assert command in cli("--help").out
    assert "JSON" in cli(command, "--help").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["exchnage"], "exchnage"),
        (["exchange", "--scheme", "newhope1024cc"], "did you mean"),
        (["exchange", "--scheme", "[/bold] :smile:"], "[/bold] :smile:"),
        (["exchange", "--target", "simm"], "did you mean 'sim'"),
        (["exchange", "--peer", ""], "unknown target"),
        (["exchange", "--target", "native", "--impl", "accel"], "accel"),
        (["exchange", "--target", "native", "--trace", "waves.fst"], "only the target sim"),
        (["exchange", "--target", "native", "--scheme", "newhope-simple", "--short-sk"], "no short secret key"),
        (["bench", "--scheme", "kyber512", "--scheme", "rsa"], "rsa"),
        (["schemes", "--scheme", "rsa"], "rsa"),
        (["doctor", "--target", "simm"], "simm"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, message):
    outcome = cli(*arguments, status=2)
    assert message in outcome.err
    assert outcome.out == ""


@pytest.mark.parametrize("command", ["exchange", "bench", "schemes"])
def test_a_missing_board_exits_with_1(cli, tmp_path, command):
    port = tmp_path / "[red]ttyUSB1"
    assert f"cannot open {port}" in cli(command, "--target", port, status=1).err


@pytest.mark.skipif(sys.flags.dev_mode, reason="Python's development mode asks for the traceback")
def test_an_unforeseen_error_shows_neither_traceback_nor_text(cli, monkeypatch):
    def keygen(kem, coins=None):
        raise ValueError("part of a key")

    monkeypatch.setattr(kemsoc.Kem, "keygen", keygen)
    message = cli("exchange", "--target", "native", status=1).err
    assert "internal error (ValueError)" in message
    assert "part of a key" not in message
