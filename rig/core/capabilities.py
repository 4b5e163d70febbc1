"""What more a target may be able to do than hold buttons and show a screen."""

from collections.abc import Callable
from typing import Protocol, TypeVar, cast, runtime_checkable

from rig.core.errors import CannotRun
from rig.core.target import Target
from rig.core.trace import Held, Preload

T = TypeVar("T")


@runtime_checkable
class Preloadable(Protocol):
    def preload(self, preload: Preload) -> None:
        """Start like this from the next `reset`. Raise CannotRun for what cannot be done."""


@runtime_checkable
class Settable(Protocol):
    def set(self, name: str, value: float) -> None:
        """Move one of the game's `controls`, before the next tick."""


@runtime_checkable
class SerialInput(Protocol):
    def receive(self, data: bytes) -> None:
        """Bytes for the firmware's serial port, which start to arrive with the next tick."""


@runtime_checkable
class Rebootable(Protocol):
    def reboot(self, held: Held) -> None:
        """Switch off and on with these buttons held, keeping EEPROM, and stop where `reset` would."""


@runtime_checkable
class HasEeprom(Protocol):
    def eeprom(self) -> bytes: ...


@runtime_checkable
class HasParts(Protocol):
    def read(self, name: str) -> object:
        """What a part shows now: whether an LED is lit, say."""

    def text(self) -> list[str] | None:
        """The rows of its character panels, if it has any."""


def optional(target: Target, kind: Callable[..., T]) -> T | None:
    """The target, or the one that it wraps, as this kind."""
    if isinstance(target, cast(type, kind)):
        return cast(T, target)
    return optional(target.wrapped, kind) if target.wrapped else None


def required(target: Target, kind: Callable[..., T], doing: str) -> T:
    """As `optional`, but raises CannotRun, saying that the target cannot be `doing` this."""
    if (able := optional(target, kind)) is None:
        raise CannotRun(f"the {target.origin} cannot {doing}")
    return able
