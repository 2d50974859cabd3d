"""This machine."""

from kemsoc.host.api.connection import Connection
from kemsoc.host.link.process_port import ProcessPort
from kemsoc.host.targets.target import Options, Target
from kemsoc.support import toolchains
from kemsoc.sw.firmware import build


def _start(impl: str, options: Options) -> Connection:
    program = build.native(impl, sanitize=options.sanitize)
    return Connection(ProcessPort("the native server", [str(program)]), "measured")


NATIVE = Target(
    name="native",
    title="This machine",
    start=_start,
    impls=("asm", "c") if toolchains.ON_AARCH64 else ("c",),
    options=("sanitize",),
    toolchain=toolchains.NATIVE,
)
