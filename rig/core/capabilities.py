"""What more a target may be able to do than hold buttons and show a screen."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar, cast, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import CannotRun
from rig.core.screen import Screen, stacked
from rig.core.target import Target
from rig.core.trace import Held, Preload

T = TypeVar("T")
Hits = NDArray[np.uint32]  # how often each edge of the code was taken. What numbers the edges is the target's affair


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


class Snapshot(Protocol):
    @property
    def size(self) -> int:
        """About how many bytes of memory it holds on to."""

    def restore(self) -> None:
        """Put the target back as it was. This may be done any number of times, until the target is closed."""


@runtime_checkable
class Restorable(Protocol):
    def save(self) -> Snapshot:
        """The whole state between two ticks. Raises NotSaveable if some part's cannot be copied."""


@runtime_checkable
class Covered(Protocol):
    def take_hits(self) -> Hits:
        """The counts since the last call. The first call starts the counting, so make it before `reset`."""

    def addresses_of(self, edges: Iterable[int]) -> set[int]:
        """The addresses of the code that has run, if these edges were taken."""

    def edges_at(self, addresses: Iterable[int]) -> set[int]:
        """The edges by which the code at these addresses may be reached."""


@runtime_checkable
class HasMemory(Protocol):
    def variables(self) -> bytes:
        """The firmware's variables as they are now, without its stack. The length is always the same."""

    def constants(self) -> bytes:
        """A part of the binary that holds its strings."""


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


def panels_now(parts: HasParts, names: Iterable[str]) -> Screen:
    """What the panels of these names show at this instant. A tick's own screen is the last one that was finished."""
    return stacked([cast(Screen, parts.read(name)) for name in names])
