"""A connection to something that runs the command server."""

from typing import Literal, NamedTuple

from kemsoc.errors import InputError
from kemsoc.host.api.kem import Kem
from kemsoc.host.api.names import find_scheme
from kemsoc.host.link.client import Link
from kemsoc.host.link.port import Port
from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.lizard import TOO_LARGE, Lizard
from kemsoc.spec.messages import Ability

CycleKind = Literal["simulated", "modelled", "measured"]


class Memory(NamedTuple):
    stack_bytes: int  # with the library's static data
    code_bytes: int  # with its constants


def lizard_refusal(device: str, id: str) -> InputError:
    return InputError(f"{device} does not run {id}: {TOO_LARGE}. Use native, cortex-a53 or cortex-a53-32")


class Device:
    """A simulator, a board or this machine. `connect` makes one; close it, or use it in a `with` statement."""

    def __init__(self, port: Port, cycle_kind: CycleKind) -> None:
        self._link = Link(port)
        self._cycle_kind = cycle_kind
        try:
            self._greeting = self._link.greet()
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<kemsoc.Device {self._link.port.name}, impl {self._impl}>"

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def schemes(self) -> tuple[str, ...]:
        """The ids of the schemes that this device runs."""
        return tuple(id for id in self._greeting.schemes if id in ALL_SCHEMES)

    @property
    def cycle_kind(self) -> CycleKind:
        """How this device's `.cycles` come about."""
        return self._cycle_kind

    @property
    def clock_hz(self) -> int | None:
        """The CPU's clock, if it is known."""
        return self._greeting.clock_hz

    @property
    def _impl(self) -> str:
        return self._greeting.impl

    def _runs(self, scheme: str, *, short_sk: bool = False) -> bool:
        return scheme in self.schemes

    def _running(self, scheme: str) -> "Device":
        """The device whose image holds the scheme."""
        return self

    def _memory(self, scheme: str) -> Memory | None:
        """What the last call, of this scheme, used. Only an emulated microcontroller can tell."""
        return None

    @property
    def _draws_coins(self) -> bool:
        return Ability.DRAWS_COINS in self._greeting.abilities

    @property
    def _shows_noise(self) -> bool:
        return Ability.SHOWS_NOISE in self._greeting.abilities

    def kem(self, scheme: str, *, short_sk: bool = False) -> Kem:
        """A scheme on this device. With `short_sk`, its secret keys hold a seed in place of the secret vector."""
        found = find_scheme(scheme)
        if not isinstance(short_sk, bool):
            raise InputError(f"short_sk must be True or False, not {type(short_sk).__name__}")
        if found.id not in self.schemes:
            if isinstance(found, Lizard):
                raise lizard_refusal(self._link.port.name, found.id)
            raise InputError(f"{self._link.port.name} does not run {found.id}; it runs {', '.join(self.schemes)}")
        return Kem(self._link, self._greeting.schemes.index(found.id), found, short_sk, self._draws_coins)

    def close(self) -> None:
        """Ends the simulator, or frees the port. Closing again does nothing."""
        self._link.close()
