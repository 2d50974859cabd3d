"""Two ways to make the calls of kemsoc.h, behind the calls of a `Kem`."""

import ctypes
import subprocess
from types import SimpleNamespace

from kemsoc.model.codec import split
from kemsoc.spec.lizard import LIZARD_SCHEMES

GUARD = b"\xa5" * 64
PAINT = b"\x5a"


class Calls:
    def __init__(self, id):
        self.scheme = LIZARD_SCHEMES[id]

    def keygen(self, *coins):
        pk, sk = self.call("keypair" + "_derand" * len(coins), [self.scheme.pk_bytes, self.scheme.sk_bytes], coins)
        return SimpleNamespace(pk=pk, sk=sk)

    def encaps(self, pk, *coins):
        ct, ss = self.call("enc" + "_derand" * len(coins), [self.scheme.ct_bytes, self.scheme.ss_bytes], [pk, *coins])
        return SimpleNamespace(ct=ct, ss=ss)

    def decaps(self, sk, ct):
        (ss,) = self.call("dec", [self.scheme.ss_bytes], [ct, sk])
        return SimpleNamespace(ss=ss)


class ProgramCalls(Calls):
    """Through program.c."""

    def __init__(self, id, command):
        super().__init__(id)
        self.command = command

    def call(self, name, lengths, inputs):
        sizes = [self.scheme.workspace_bytes, *(-length for length in lengths), *map(len, inputs)]
        command = [*self.command, f"{self.scheme.c_name}_{name}", *map(str, sizes)]
        return split(subprocess.check_output(command, input=b"".join(inputs)), *lengths)[:-1]


class LibraryCalls(Calls):
    """Through ctypes. Each buffer lies between guard bytes, `offset` bytes off its usual alignment."""

    def __init__(self, id, library, offset=0, status=0):
        super().__init__(id)
        self.library, self.offset, self.status = library, offset, status

    def call(self, name, lengths, inputs):
        contents = [*(PAINT * length for length in lengths), *inputs, PAINT * self.scheme.workspace_bytes]
        buffers = [ctypes.create_string_buffer(bytes(self.offset) + GUARD + data + GUARD) for data in contents]
        function = getattr(self.library, f"kemsoc_{self.scheme.c_name}_{name}")
        assert function(*(ctypes.byref(buffer, self.offset + len(GUARD)) for buffer in buffers)) == self.status
        after = [buffer.raw[self.offset : -1] for buffer in buffers]
        assert all(data.startswith(GUARD) and data.endswith(GUARD) for data in after)
        *arguments, self.workspace = (data[len(GUARD) : -len(GUARD)] for data in after)
        assert arguments[len(lengths) :] == list(inputs)
        return arguments[: len(lengths)]
