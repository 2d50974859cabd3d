"""The simulated SoC. Faults are planted by overwriting the first instructions of a function in the firmware."""

import os
import struct
import time
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

import kemsoc
from kemsoc.host.link import process_port
from kemsoc.host.targets import open_device
from kemsoc.sim import verilator
from kemsoc.sim.activity import read_calls
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware.image import Image
from tests.simulated import start

SCHEME, KEYGEN = "newhope512cpa", "kemsoc_newhope512cpa_keypair_derand"
COINS = bytes(range(32))

ILLEGAL, NOP, RETURN, SPIN = 0x0000_0000, 0x0000_0013, 0x0000_8067, 0x0000_006F
LOAD_MISALIGNED = 0x0010_2503  # lw a0, 1(zero)
LOAD_UNMAPPED = [0x4000_0537, 0x0005_2503]  # lui a0, 0x40000; lw a0, (a0)


def return_status(status):
    return [status << 20 | 0x513, RETURN]  # li a0, status; ret


@pytest.fixture(scope="module")
def firmware():
    return verilator.built_firmware("c", verilator.exported_soc())


@pytest.fixture
def patched(firmware, tmp_path):
    def simulation(instructions, at=KEYGEN, **options):
        with firmware.open("rb") as file:
            (offset,) = ELFFile(file).address_offsets(Image.read(firmware).symbols[at])
        image = bytearray(firmware.read_bytes())
        struct.pack_into(f"<{len(instructions)}I", image, offset, *instructions)
        (tmp_path / "patched").write_bytes(image)
        return verilator.simulation("c", elf=tmp_path / "patched", **options)

    return simulation


@pytest.mark.parametrize("impl", ["accel", "c"])
def test_the_soc_agrees_with_native(session_device, impl):
    device = session_device("sim", impl)
    assert (device.schemes, device.cycle_kind, device.clock_hz) == (tuple(SCHEMES), "simulated", 100_000_000)
    keys, right = (each.kem(SCHEME).keygen(COINS) for each in (device, session_device("native", "c")))
    assert (keys.pk, keys.sk) == (right.pk, right.sk)


def test_counts_do_not_depend_on_the_pace_of_the_host():
    def counts(pause):
        with kemsoc.connect("sim") as device:
            return [time.sleep(pause) or device.kem(SCHEME).keygen(COINS).cycles for _ in range(2)]

    assert counts(0) == counts(0.1)


def test_a_count_holds_the_call_and_nothing_else(patched):
    with start(patched(return_status(0))) as device:
        _, warm = (device.kem(SCHEME).keygen(COINS).cycles for _ in range(2))
    assert warm < 30  # two jumps, and at most one line of the instruction cache


def test_the_uart_carries_what_the_back_door_does(session_device):
    right = session_device("sim", "accel").kem(SCHEME).keygen(COINS)
    with open_device("sim", uart=True) as device:
        keys = device.kem(SCHEME).keygen(COINS)
    assert (keys.pk, keys.sk) == (right.pk, right.sk)


@pytest.mark.parametrize(("instruction", "cause"), [(ILLEGAL, 2), (LOAD_MISALIGNED, 4)])
def test_a_trap_is_reported_and_the_next_call_works(patched, firmware, instruction, cause):
    address = Image.read(firmware).symbols[KEYGEN]
    with start(patched([instruction])) as device:
        with pytest.raises(kemsoc.DeviceError, match=f"trapped with cause {cause} at {address:#010x}"):
            device.kem(SCHEME).keygen()
        assert len(device.kem(SCHEME).decaps(bytes(896), bytes(1088)).ss) == 32


def test_an_unmapped_address_does_not_hang_the_bus(patched):
    with start(patched(LOAD_UNMAPPED + return_status(0), cycle_limit=100_000)) as device:
        assert device.kem(SCHEME).keygen(COINS).cycles < 100


def test_a_fault_of_the_library_is_named(patched):
    with start(patched(return_status(6))) as device, pytest.raises(kemsoc.DeviceError, match="KEMSOC_TIMEOUT"):
        device.kem(SCHEME).keygen()


def test_firmware_that_hangs_is_stopped_by_cycles_and_not_by_the_clock(patched, monkeypatch):
    with start(patched([SPIN], cycle_limit=2_000_000)) as device:
        monkeypatch.setattr(process_port, "SILENCE_SECONDS", 1)
        with pytest.raises(kemsoc.DeviceError, match="firmware hangs: no answer in 2000000 cycles"):
            device.kem(SCHEME).keygen()
        assert not Path(f"/proc/{device.link.port.pid}").exists()


def test_a_soc_that_does_not_boot_is_soon_an_error(patched):
    with pytest.raises(kemsoc.DeviceError, match=f"does not boot: .* after {verilator.BOOT_LIMIT} cycles"):
        start(patched([SPIN], at="_start"))


@pytest.mark.parametrize("impl", ["accel", "c"])
def test_booting_leaves_room_below_the_limit(monkeypatch, impl):
    monkeypatch.setattr(verilator, "BOOT_LIMIT", verilator.BOOT_LIMIT // 3)
    with start(verilator.simulation(impl)) as device:
        assert SCHEME in device.schemes


def test_other_firmware_runs_on_the_same_simulator(patched):
    assert patched([NOP]).command[0] == verilator.simulation("accel").command[0]


@pytest.mark.parametrize("uart", [False, True])
def test_an_idle_simulator_sleeps(uart):
    def seconds_used(pid):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    with open_device("sim", "c", uart=uart) as device:
        time.sleep(0.3)
        before = seconds_used(device.link.port.pid)
        time.sleep(0.5)
        assert seconds_used(device.link.port.pid) - before < 0.05


def test_activity_is_recorded_call_by_call(tmp_path):
    with open_device("sim", activity=tmp_path / "activity") as device:
        kem = device.kem(SCHEME)
        keys = kem.keygen()
        sent = kem.encaps(keys.pk)
        calls = read_calls(tmp_path / "activity")
    assert [call.end - call.start for call in calls] == [keys.cycles, sent.cycles]
    for call in calls:
        cycles = [cycle for cycle, _ in call.changes]
        assert len(cycles) > 10
        assert cycles == sorted(set(cycles))
        assert call.start == cycles[0] < cycles[-1] < call.end


def test_a_waveform_is_complete_and_changes_no_count(tmp_path):
    with open_device("sim", trace=tmp_path / "wave.fst") as traced, kemsoc.connect("sim") as plain:
        cycles = traced.kem(SCHEME).keygen(COINS).cycles
        assert cycles == plain.kem(SCHEME).keygen(COINS).cycles
    # FST begins with a block of type 0 and 329 bytes, which gets its times and its counts when the file is closed.
    wave = (tmp_path / "wave.fst").read_bytes()
    kind, length, first_ps, last_ps, _, _, _, signals = struct.unpack_from(">BQQQdQQQ", wave)
    assert (kind, length, first_ps) == (0, 329, 0)
    assert last_ps > cycles * 10_000
    assert signals > 1000
