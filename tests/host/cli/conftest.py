"""Runs the command line in this process, through its real entry point."""

import json
import signal
import sys
from dataclasses import dataclass, replace

import pytest

import kemsoc
from kemsoc.host.cli import main
from kemsoc.support.interrupts import SIGNALS


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def line(self, word):
        """The words of the only line of output that has this one."""
        (line,) = (words for words in map(str.split, self.out.splitlines()) if word in words)
        return line


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["kemsoc", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        outcome = Outcome(exit.value.code, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    handlers = {number: signal.getsignal(number) for number in SIGNALS}
    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def faulty_decaps(monkeypatch):
    """Every decapsulation gives a wrong secret."""
    decaps = kemsoc.Kem.decaps
    monkeypatch.setattr(kemsoc.Kem, "decaps", lambda *arguments: replace(decaps(*arguments), ss=bytes(32)))
