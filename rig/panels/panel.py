"""What all display controllers have in common."""

import re
from abc import ABC, abstractmethod
from hashlib import shake_128
from typing import ClassVar

from rig.core.screen import Format, Mask, Screen
from rig.panels.spec import PanelSpec

# Beside each cell of RAM, a panel keeps when it was last written.
NEVER, EARLIER, FRESH = range(3)

_MORE_CONTROL, _IS_DATA = 0x80, 0x40  # the Co and D/C# bits of an I2C control byte


class Receiver(ABC):
    """Takes a panel's traffic, in pieces of any size."""

    @abstractmethod
    def command(self, data: bytes) -> None:
        """Bytes sent with D/C low."""

    @abstractmethod
    def data(self, data: bytes) -> None:
        """Bytes sent with D/C high."""

    @abstractmethod
    def reset(self) -> None:
        """A pulse on the reset pin. As on the chip, RAM survives it."""

    def i2c(self, payload: bytes) -> None:
        """One whole I2C write, after its address byte."""
        for at in range(0, len(payload) - 1, 2):
            control = payload[at]
            take = self.data if control & _IS_DATA else self.command
            if not control & _MORE_CONTROL:
                return take(payload[at + 1 :])
            take(payload[at + 1 : at + 2])


class Panel(Receiver):
    """A controller and the glass that it drives."""

    # Patterns in the command bytes, by which a capture is recognised.
    set_up: ClassVar[re.Pattern[bytes]]  # sent only after power-on
    addressing: ClassVar[re.Pattern[bytes]]  # sent just before pixels

    def __init__(self, spec: PanelSpec) -> None:
        self.spec = spec
        self.unmodelled: list[str] = []  # commands that may have changed the picture in a way that is not shown
        self._screen: Screen | None = None
        self._stale = True
        self._joined = False

    def screen(self) -> Screen:
        """What the glass shows. It is the same object for as long as the picture stays the same."""
        last = self._screen
        if self._stale or last is None:
            self._stale = False
            screen = self._draw()
            if self._joined and (unknown := self._unknown()).any():
                screen = _hiding(screen, unknown)
            if last is None or screen != last:
                self._screen = last = screen
        return last

    @abstractmethod
    def why_dark(self) -> str | None:
        """What keeps the glass dark whatever is in RAM, if anything does."""

    def join(self, *, set_up: bool) -> None:
        """Stand for a real panel that we listen in on, whose RAM is unreadable until we have seen it written.

        With `set_up`, the usual set-up was sent before we began to listen, and the cursor may be anywhere.
        """
        self._joined = self._stale = True
        if set_up:
            self._assume_set_up()
            self.lose_track()

    @abstractmethod
    def lose_track(self) -> None:
        """Some traffic was missed, so neither RAM nor the cursor is known until it is next set."""

    @abstractmethod
    def cursor(self) -> tuple[int, int] | None:
        """The row and column that the next data byte starts to fill; None if it starts no cell."""

    @abstractmethod
    def room(self) -> int:
        """How many data bytes it takes for the cursor to wrap, or fewer; at least 1."""

    @abstractmethod
    def fresh(self) -> Mask:
        """The cells behind the glass that were written since `age`, in the cursor's rows and columns."""

    @abstractmethod
    def age(self) -> None:
        """Count nothing as fresh."""

    @abstractmethod
    def _assume_set_up(self) -> None: ...

    @abstractmethod
    def _unknown(self) -> Mask:
        """The pixels that show RAM which was never written."""

    @abstractmethod
    def _draw(self) -> Screen: ...

    def _report(self, what: str) -> None:
        if (message := f"the {self.spec.type.upper()}'s {what} is not modelled") not in self.unmodelled:
            self.unmodelled.append(message)


def noise(size: int) -> bytearray:
    """RAM at power-on: the same on every run, and like no picture, so that a driver which never clears it fails."""
    return bytearray(shake_128().digest(size))


def _hiding(screen: Screen, unknown: Mask) -> Screen:
    if screen.format is Format.MONO:
        return Screen.from_lit(screen.lit(), unknown)
    return Screen(screen.width, screen.height, screen.format, screen.data, unknown)
