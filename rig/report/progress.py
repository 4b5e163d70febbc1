"""Shows that a long run is alive."""

import sys
import time
from typing import Self

from rig.core.session import Moment


class Progress:
    """An observer of a session. On a terminal it keeps one line up to date; in a log it adds a line now and then."""

    def __init__(self, ticks: int | None = None) -> None:
        self._ticks = ticks
        self._terminal = sys.stderr.isatty()
        self._interval = 0.2 if self._terminal else 5.0
        self._due = time.monotonic() + max(self._interval, 1.0)
        self._shown = ""

    def __call__(self, moment: Moment) -> None:
        if time.monotonic() >= self._due:
            share = f" of {self._ticks:,} ({moment.tick / self._ticks:.0%})" if self._ticks else ""
            self._show(f"tick {moment.tick:,}{share}")

    def screens(self, count: int) -> None:
        """For a recording, which has no ticks."""
        if time.monotonic() >= self._due:
            self._show(f"{count:,} screens read")

    def _show(self, line: str) -> None:
        self._due, self._shown = time.monotonic() + self._interval, line.ljust(len(self._shown) * self._terminal)
        print(self._shown, end="\r" if self._terminal else "\n", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal and self._shown:
            print(" " * len(self._shown), end="\r", file=sys.stderr, flush=True)
