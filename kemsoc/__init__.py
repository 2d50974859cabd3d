"""kemsoc: post-quantum key exchange on an accelerated SoC.

with kemsoc.connect("sim") as device:
    kem = device.kem("ml-kem-768")
    keys = kem.keygen()
    sent = kem.encaps(keys.pk)
    assert kem.decaps(keys.sk, sent.ct).ss == sent.ss
"""

from kemsoc.errors import DeviceError, Error, InputError, ToolError
from kemsoc.host.api.device import Device
from kemsoc.host.api.integration import add_accelerator
from kemsoc.host.api.kem import Decapsulation, Encapsulation, Kem, KeyPair
from kemsoc.host.targets import connect

__all__ = [
    "Decapsulation",
    "Device",
    "DeviceError",
    "Encapsulation",
    "Error",
    "InputError",
    "Kem",
    "KeyPair",
    "ToolError",
    "add_accelerator",
    "connect",
]
