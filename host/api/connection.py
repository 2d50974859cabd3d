"""An open link to a command server, with all that the project's own commands may ask of it."""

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


class Connection:
    """Private: a user sees it through a `Device`. A target that knows more than the link tells has a subclass."""

    def __init__(self, port: Port, cycle_kind: CycleKind) -> None:
        self.link = Link(port)
        self.cycle_kind = cycle_kind
        try:
            self.greeting = self.link.greet()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        """What an error calls the device."""
        return self.link.port.name

    @property
    def impl(self) -> str:
        return self.greeting.impl

    @property
    def clock_hz(self) -> int | None:
        return self.greeting.clock_hz

    @property
    def schemes(self) -> tuple[str, ...]:
        return tuple(id for id in self.greeting.schemes if id in ALL_SCHEMES)

    def can(self, ability: Ability) -> bool:
        return ability in self.greeting.abilities

    def runs(self, scheme: str, *, short_sk: bool = False) -> bool:
        return scheme in self.schemes

    def running(self, scheme: str) -> "Connection":
        """The connection to the image that holds the scheme."""
        return self

    def memory(self, scheme: str) -> Memory | None:
        """What the last call, of this scheme, used. Only an emulated microcontroller can tell."""
        return None

    def kem(self, scheme: str, *, short_sk: bool = False) -> Kem:
        found = find_scheme(scheme)
        if not isinstance(short_sk, bool):
            raise InputError(f"short_sk must be True or False, not {type(short_sk).__name__}")
        if found.id not in self.schemes:
            if isinstance(found, Lizard):
                raise lizard_refusal(self.name, found.id)
            raise InputError(f"{self.name} does not run {found.id}; it runs {', '.join(self.schemes)}")
        number = self.greeting.schemes.index(found.id)
        return Kem(self.link, number, found, short_sk, self.can(Ability.DRAWS_COINS))

    def close(self) -> None:
        self.link.close()
