"""A recording's screens, as a search for the play behind them needs them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rig.core.align import is_blank
from rig.core.screen import Format, Screen


class Clue(NamedTuple):
    key: int | None  # a hash of the screen in the model's format; None if that format cannot hold it
    after_gap: bool  # whether a stretch that could not be read came just before


class Clues:
    """The screens that were wholly read. Only as many are taken as the search has reached, and only one is kept."""

    def __init__(self, screens: Iterable[Screen], format: Format) -> None:
        self.newest: Screen | None = None
        self.first_unreadable: Screen | None = None
        self.unreadable = 0  # how many screens were left out
        self._screens, self._format = iter(screens), format
        self._clues: list[Clue] = []
        self._data: bytes | None = None

    def get(self, index: int) -> Clue | None:
        """None past the end."""
        gap = False
        while index >= len(self._clues):
            screen = next(self._screens, None)
            if screen is None:
                return None
            if screen.unreadable is not None:
                self.unreadable, gap = self.unreadable + 1, True
                self.first_unreadable = self.first_unreadable or screen
            elif screen != self.newest and (self._clues or not is_blank(screen)):
                data = self._data = screen.packed(self._format)
                self._clues.append(Clue(None if data is None else hash(data), gap))
                self.newest = screen
        return self._clues[index]

    def distance(self, index: int, data: bytes) -> int | None:
        """By how many bytes a model's screen misses this clue, if it is the newest."""
        if index != len(self._clues) - 1:
            return None
        if self._data is None or len(self._data) != len(data):
            return len(data)
        return int(np.count_nonzero(np.frombuffer(self._data, np.uint8) != np.frombuffer(data, np.uint8)))
