"""A few rounds of `make soak`, and the faults that it must catch."""

import subprocess
from dataclasses import replace

import kemsoc
from kemsoc.sim import verilator
from kemsoc.support import toolchains
from tests.security.soak import FORMS, GROWTH_KIB, soak
from tests.simulated import power_on, start

QUICK = [("newhope512cpa", False)]

LEAKY_WRITE = f"""
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

void *volatile lost;

ssize_t write(int file, void *bytes, size_t count) {{
    lost = memset(malloc({GROWTH_KIB} * 256), 1, {GROWTH_KIB} * 256);
    return writev(file, &(struct iovec){{bytes, count}}, 1);
}}
"""


def test_every_scheme_and_form_is_right():
    """The host's memory is left out: here it is pytest's."""
    with power_on() as device:
        outcome = soak(device, 2 * len(FORMS), seed=1)
    assert outcome.wrong == []
    assert outcome.growth("simulator") <= GROWTH_KIB


def test_a_stuck_bit_in_the_accelerator_is_caught():
    with power_on(fault="arithmetic.store.even", late_fault=True) as device:
        assert "differs from the model" in soak(device, 1, 0, QUICK).faults[0]


def test_a_leak_in_the_host_is_caught(monkeypatch):
    kept, keygen = [], kemsoc.Kem.keygen
    # So large that no memory which pytest has freed can serve.
    monkeypatch.setattr(kemsoc.Kem, "keygen", lambda *arguments: kept.append(b"x" * 2**25) or keygen(*arguments))
    with power_on() as device:
        assert soak(device, 3, 0, QUICK).faults == ["the host's memory grows"]


def test_a_leak_in_the_simulator_is_caught(tmp_path):
    library = tmp_path / "leak.so"
    command = [*toolchains.NATIVE.command, "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=LEAKY_WRITE, text=True, check=True)
    simulation = verilator.simulation("accel")
    with start(replace(simulation, command=("env", f"LD_PRELOAD={library}", *simulation.command))) as device:
        assert "the simulator's memory grows" in soak(device, 4, 0, QUICK).faults
