"""The benchmarks of single kernels."""

import pytest

import kemsoc
from kemsoc.host.api.connection import Connection
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.host.measure.kernels import kernel_cycles
from kemsoc.host.measure.profile.recording import record
from kemsoc.spec.messages import Command, Kernel
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware import build


@pytest.mark.parametrize("id", ["ml-kem-768", "newhope1024cca"])
def test_the_firmware_counts_what_the_pins_show(session_device, id):
    """Two independent measures: a difference of two programs, and the commands of a real exchange."""
    figures = kernel_cycles(session_device("sim", "accel"), id, 1)
    keygen, encaps, _ = record(SCHEMES[id])

    def shortest(call, name):
        cycles = min(command.cycles for command in call.commands["arithmetic"] if command.name == name)
        return pytest.approx(cycles, abs=3, rel=0.05)

    assert figures["ntt"] + figures["sum"] == shortest(keygen, "NTT")  # which first loads the noise
    assert figures["inverse_ntt"] == shortest(encaps, "INTT")
    assert figures["product"] * SCHEMES[id].rank == shortest(encaps, "MULTIPLY")
    assert figures["sum"] == shortest(encaps, "ADD")
    # The sampler outlasts its command, so the commands give only a bound.
    longest = max(command.cycles for command in encaps.commands["hash"] if command.name == "SAMPLE")
    assert all(24 <= figures[name] <= longest for name in ("noise", "uniform"))
    assert figures["inverse_ntt"] > figures["ntt"] > figures["sum"] > 0
    assert 24 <= figures["keccak_f"] < 48


def test_software_sampling_costs_at_least_its_permutations(session_device):
    figures = kernel_cycles(session_device("sim", "c"), "ml-kem-768", 1)
    assert figures["uniform"] > 3 * figures["keccak_f"] > figures["noise"] > figures["keccak_f"]
    assert figures["ntt"] > figures["product"] > figures["sum"] > 256


def test_every_ring_fits_its_buffers_under_the_sanitizers(session_device):
    for id in SCHEMES:
        assert len(kernel_cycles(session_device("native", "c"), id, 1)) == (9 if id == "newhope-usenix" else 7)


@pytest.mark.parametrize(("target", "impl"), [("native", "c"), ("sim", "accel")])
@pytest.mark.parametrize("kernel", [Kernel.HELPREC, Kernel.REC, len(Kernel), 2**32 - 1])
def test_a_kernel_that_the_scheme_lacks_has_an_empty_reply(session_device, target, impl, kernel):
    device = session_device(target, impl)
    request = kernel.to_bytes(4, "little") + bytes(32)
    assert device.link.request(Command.BENCHMARK, device.schemes.index("kyber512"), request, 8) == b""


def test_a_request_of_the_wrong_length(session_device):
    with pytest.raises(kemsoc.DeviceError, match="another length"):
        session_device("native", "c").link.request(Command.BENCHMARK, 0, bytes(4), 8)


def test_an_image_without_benchmarks():
    program = build.native(schemes=["ml-kem-512"], benchmarks=False)
    with Connection(ProcessPort("the server", [str(program)]), "measured") as device:
        assert kernel_cycles(device, "ml-kem-512", 1) == {}
