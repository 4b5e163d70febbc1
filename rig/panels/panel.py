"""What all display controllers have in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from rig.core.screen import Format, Mask, Screen
from rig.panels.ram import EVER, FRESH, WRITTEN, Ram
from rig.panels.signals import COMMAND, DATA, Framing, Signal, Traffic

if TYPE_CHECKING:
    from rig.panels.spec import PanelSpec

Allowed = range | tuple[str, ...] | type[bool]  # the values of a key in rig.toml
Table = dict[str, Any]  # a `[panel]` table, or part of one
Cursor = tuple[int, int]

_LEAST_PICTURE = 0.1  # of the glass; with less than this written, it shows noise and no picture


class Panel(ABC):
    """A controller and the glass that it drives. Apart from `ram`, its state is never changed in place."""

    # How it describes itself.
    usual_size: ClassVar[tuple[int, int]]
    sized_in_pixels: ClassVar[bool] = True  # or else by its own keys
    portrait: ClassVar[bool] = False  # whether unturned glass is higher than wide
    format: ClassVar[Format] = Format.MONO
    buses: ClassVar[Mapping[str, Framing]] = {"spi": Framing.DATA_COMMAND_PIN}  # the usual one first
    addresses: ClassVar[tuple[int, ...]] = (0x3C, 0x3D)  # that its modules have on I2C, the usual one first
    pins: ClassVar[tuple[str, ...]] = ("cs", "dc", "reset", "clock", "data")
    keys: ClassVar[Mapping[str, Allowed]] = {}
    questions: ClassVar[bytes] = b""  # the commands that it answers on SPI
    # Patterns in the command bytes, by which a capture is read.
    set_up: ClassVar[re.Pattern[bytes]]  # sent only after power-on
    addressing: ClassVar[re.Pattern[bytes]]  # sent just before pixels

    ram: Ram
    look: Any = None  # the settings that decide how RAM is shown, as a named tuple

    @classmethod
    def size(cls, options: Mapping[str, Any]) -> tuple[int, int]:
        return cls.usual_size

    @classmethod
    def usual_bus(cls, pins: Collection[str]) -> str:
        return next(iter(cls.buses))

    @classmethod
    @abstractmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        """If this is how it is driven from power-on: the keys that the traffic tells, where they are not as usual."""

    def __init__(self, spec: PanelSpec) -> None:
        self.spec, self.name = spec, spec.type.upper()
        self.width, self.height = (spec.height, spec.width) if spec.turn % 180 else (spec.width, spec.height)
        self.now = 0.0
        self.animated = False  # whether its own clock changes the picture
        self.restyles = 0  # how often `look` has changed
        self.unmodelled: list[str] = []  # commands that may have changed the picture in a way that is not shown
        self._quarter_turns = spec.turn // 90
        self._screen: Screen | None = None
        self._stale, self._joined = True, False
        self._noise_checked_at: int | None = -1  # RAM's count of writes then, or None once there has been a picture
        self._power_on()

    def take(self, signal: Signal, data: bytes = b"") -> None:
        if signal is DATA:
            self.data(data)
        elif signal is COMMAND:
            self.command(data)
        elif signal is Signal.RESET:
            self.reset()

    @abstractmethod
    def command(self, data: bytes) -> None:
        """Commands, in pieces of any size."""

    @abstractmethod
    def data(self, data: bytes) -> None:
        """Data, likewise."""

    @abstractmethod
    def reset(self) -> None: ...

    def reply(self) -> bytes:
        """The answer to the question that it has just been sent."""
        return b""

    def advance(self, now: float) -> None:
        """Run its clock on to this time, in seconds."""
        self.now = now

    def screen(self) -> Screen:
        """What the glass shows. It is the same object for as long as the picture stays the same."""
        last = self._screen
        if self._stale or last is None:
            self._stale = False
            screen = _turned(self._draw(), self._quarter_turns)
            if self._joined and not self._why_off() and self.ram.count(EVER) < len(self.ram.stamps):
                screen = _hiding(screen, np.rot90(self._pixels_of(~self.ram.stamped(EVER)), self._quarter_turns))
            if last is None or screen != last:
                self._screen = last = screen
        return last

    def text(self) -> list[str] | None:
        """The rows of a character panel."""
        return None

    def why_dark(self) -> str | None:
        """Why a person would see no picture on it."""
        if (reason := self._why_off()) or self._noise_checked_at is None:
            return reason
        if self._noise_checked_at != self.ram.writes:
            has_picture = self._behind_glass(self.ram.stamped(EVER)).mean() >= _LEAST_PICTURE
            self._noise_checked_at = None if has_picture else self.ram.writes
        if self._noise_checked_at is None:
            return None
        return "no picture has been sent yet, so the panel shows the noise that it has at power-on"

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.ram = self.ram.copy()
        return twin

    # For listening in on a real panel.

    def join(self, *, set_up: bool) -> None:
        """From now on RAM is unreadable until we have seen it written. With `set_up`, the usual one was sent before."""
        self._joined = self._stale = True
        self._noise_checked_at = None
        if set_up:
            self._assume_set_up()

    def lose_track(self) -> None:
        """Some traffic was missed, so neither RAM nor the cursor is known until it is next set."""
        self.ram.unstamp(WRITTEN)
        self._stale = True

    # For finding where a screen ends.

    @abstractmethod
    def cursor(self) -> Cursor | None:
        """The row and column of the cell that the next data byte starts, if any, from the glass's first cell."""

    @abstractmethod
    def cursor_cell(self) -> int | None:
        """That cell's place in RAM, if it has one."""

    def room(self) -> int:
        """How many data bytes it takes for the cursor to wrap, or fewer; at least 1."""
        return 1

    def wipes(self, command: bytes) -> bool:
        """Whether this command clears the glass."""
        return False

    def fresh(self) -> Mask:
        """The cells behind the glass that are stamped FRESH, in the cursor's rows and columns."""
        return self._behind_glass(self.ram.stamped(FRESH))

    # What each controller fills in.

    @abstractmethod
    def _power_on(self) -> None:
        """Check the glass, and make `ram` and the first `look`."""

    @abstractmethod
    def _assume_set_up(self) -> None: ...

    @abstractmethod
    def _why_off(self) -> str | None:
        """What keeps the glass dark whatever is in RAM, if anything does."""

    @abstractmethod
    def _behind_glass(self, cells: Mask) -> Mask:
        """Of a flag for each cell of RAM, those behind the glass, in the cursor's rows and columns."""

    @abstractmethod
    def _pixels_of(self, cells: Mask) -> Mask:
        """The pixels of the unturned glass that show these cells."""

    @abstractmethod
    def _draw(self) -> Screen:
        """The unturned glass."""

    def _restyle(self, look: Any) -> None:
        if look != self.look:
            self.look, self._stale = look, True
            self.restyles += 1

    def _report(self, what: str) -> None:
        if (message := f"the {self.name}'s {what} is not modelled") not in self.unmodelled:
            self.unmodelled = [*self.unmodelled, message]


def _turned(screen: Screen, quarter_turns: int) -> Screen:
    """The glass as it is seen when it is mounted so many quarter turns anticlockwise."""
    if not quarter_turns:
        return screen
    if screen.format is Format.MONO:
        return Screen.from_lit(np.rot90(screen.lit(), quarter_turns))
    words = np.rot90(np.frombuffer(screen.data, np.uint16).reshape(screen.height, -1), quarter_turns)
    return Screen(words.shape[1], words.shape[0], screen.format, words.tobytes())


def _hiding(screen: Screen, unknown: Mask) -> Screen:
    if not unknown.any():
        return screen
    if screen.format is Format.MONO:
        return Screen.from_lit(screen.lit(), unknown)
    return Screen(screen.width, screen.height, screen.format, screen.data, unknown)
