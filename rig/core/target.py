"""A target is something that can be reset, stepped and looked at."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

from rig.core.errors import BadInput
from rig.core.measurements import Measurements
from rig.core.screen import Screen
from rig.core.trace import Held, Settings, Span, State

# The ways of seeing, and what each one proves.
VIEWS = {
    "model": "the model's screen",
    "dump": "the firmware's RAM",
    "canvas": "the page's canvas",
    "bus": "what the panel was sent",
    "glass": "the glass, through a camera",
}


class Origin(NamedTuple):
    """What a run was made on."""

    kind: Literal["model", "emulator", "host build", "serial port", "file"]
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.kind} ({self.detail})" if self.detail else self.kind


class Timing(NamedTuple):
    """The board time of the ticks since the last look. It includes waits that were skipped, and not the link's work."""

    ticks: int
    total_ms: float
    longest_ms: float  # of one tick
    busy_ms: float | None  # the longest that one tick worked for, its waits left out; None where code takes no time


class Flicker(NamedTuple):
    """Pixels that were the same before and after a tick, and different for long enough in between to be seen."""

    screen: Screen  # what the panel showed meanwhile
    pixels: int
    ms: float


class Sight(NamedTuple):
    """What could be seen at the end of one tick."""

    views: Mapping[str, Screen]  # keyed and ordered as VIEWS; empty while nothing has been drawn
    events: tuple[str, ...] = ()  # sounds, alerts and the like, on this tick alone
    log: str = ""  # what the device printed since the last look
    photo: bytes | None = None  # a JPEG from the camera, when the glass is not as expected
    clock_ms: int | None = None  # all the waits that the firmware has asked for since tick 0, where that is known
    timing: Timing | None = None  # None for a boot, and where there is no board's clock
    flicker: Flicker | None = None  # on this tick alone
    dark: str | None = None  # why a person would see no picture, whatever the views hold

    @property
    def screen(self) -> Screen | None:
        """The view nearest to what a person sees."""
        return next(reversed([*self.views.values()]), None)


class Target(ABC):
    """What a run is made on. Get one from `open_target`, and give it to `replay` or a `Session`, which judge it.

    Its own methods judge nothing, and raise a RigError if the device crashes, is lost or cannot be seen.
    rig/core/capabilities.py has what else one may be able to do.
    """

    origin: Origin
    wrapped: "Target | None" = None  # the target that this one adds a view to

    @abstractmethod
    def reset(self, seed: int, settings: Settings) -> None:
        """Boot from nothing, and stop at the end of tick 0. `settings` holds only those that the trace names."""

    @abstractmethod
    def advance(self, held: Held, ticks: int) -> int:
        """Run from 1 to `ticks` ticks with these buttons held, and return how many.

        It must stop after the first tick on which any view changed, an event happened or the panel flickered, so
        that the ticks before need no look. The caller then asks for the rest with the same buttons, or resets: a
        target may run ahead.
        """

    @abstractmethod
    def look(self, expected: Screen | None) -> Sight:
        """See the last tick run. `expected` may save work, as when a checksum matches it, but never decides a pixel."""

    def follow(self) -> Span | None:
        """Like `advance`, but the buttons are the target's own: a person's, or a recording's. None when it is over."""
        raise BadInput(f"the {self.origin.kind} has no buttons of its own to follow")

    def state(self) -> State:
        """The game's variables, on a target that knows them."""
        return {}

    def check_run(self) -> None:
        """Raise a RigError for what is wrong only if the run ends here, such as a press that was never read."""
        if self.wrapped:
            self.wrapped.check_run()

    def measurements(self) -> Measurements:
        """The RAM and flash of the run so far. The session works out the times from each sight's `timing`."""
        return self.wrapped.measurements() if self.wrapped else Measurements()

    def notes(self) -> list[str]:
        """Facts about the run so far that belong beside its verdict."""
        return []

    def close(self) -> None:  # noqa: B027 (most targets hold nothing)
        """Let go of ports, processes and files."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
