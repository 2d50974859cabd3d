"""A chip's JTAG port behind a Xilinx Virtual Cable on this machine, so that the real openFPGALoader can look at it."""

import socket
import struct
import threading
from contextlib import contextmanager

# IEEE 1149.1's controller: the next state with TMS low, and with TMS high.
_NEXT = {"reset": ("idle", "reset"), "idle": ("idle", "select dr")}
for _register, _other in (("dr", "select ir"), ("ir", "reset")):
    _NEXT |= {
        f"select {_register}": (f"capture {_register}", _other),
        f"capture {_register}": (f"shift {_register}", f"exit1 {_register}"),
        f"shift {_register}": (f"shift {_register}", f"exit1 {_register}"),
        f"exit1 {_register}": (f"pause {_register}", f"update {_register}"),
        f"pause {_register}": (f"pause {_register}", f"exit2 {_register}"),
        f"exit2 {_register}": (f"shift {_register}", f"update {_register}"),
        f"update {_register}": ("idle", "select dr"),
    }


class _Chip:
    """Its only data register is the IDCODE."""

    def __init__(self, idcode):
        self.idcode, self.state, self.register = idcode, "reset", 0

    def clock(self, tms, tdi):
        tdo = self.register & 1
        if self.state == "capture dr":
            self.register = self.idcode
        elif self.state == "shift dr":
            self.register = self.register >> 1 | tdi << 31
        self.state = _NEXT[self.state][tms]
        return tdo

    def answer(self, stream):
        """The answer to one request, or nothing once the client has gone."""
        command = b"".join(iter(lambda: stream.read(1).strip(b":"), b""))
        if command == b"getinfo":
            return b"xvcServer_v1.0:2048\n"
        if command == b"settck":
            return stream.read(4)
        if command != b"shift":
            return b""
        (bits,) = struct.unpack("<I", stream.read(4))
        size = (bits + 7) // 8
        tms, tdi = (int.from_bytes(stream.read(size), "little") for _ in range(2))
        return sum(self.clock(tms >> bit & 1, tdi >> bit & 1) << bit for bit in range(bits)).to_bytes(size, "little")


@contextmanager
def cable(idcode):
    """Serves one connection. Gives the options that make openFPGALoader use it."""

    def serve():
        chip, (client, _) = _Chip(idcode), server.accept()
        with client, client.makefile("rb") as stream:
            while answer := chip.answer(stream):
                client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        thread = threading.Thread(target=serve)
        thread.start()
        yield f"--cable xvc-client --ip 127.0.0.1 --port {server.getsockname()[1]}"
        thread.join()
