"""Tells which bytes of RAM hold the firmware's state, and which are clocks, random numbers and pixels."""

import numpy as np
from numpy.typing import NDArray

from rig.core.screen import Screen
from rig.search.tree import Move

LEAST_PROMISE = 0.05

_FEW_VALUES = 16  # that a mode, a cursor or a place in a code takes
_PROGRESS = 8  # times the promise, for a byte that has counted up by one
_RESTLESS = 0.25  # of the waiting: a byte that changes in more of it than this changes by itself
_BY_ITSELF = 0.2  # and so does one, however seldom, that changes this often in waits beside with input
_ENOUGH_MOVES, _ENOUGH_CHANGES = 300, 3  # to be sure of that
_LONG_WAIT = 5  # seconds
_NEIGHBOURHOOD = 16  # bytes to either side
_SAMPLE, _LEAST_VARIETY = 16, 4  # bytes of a screen that are looked for in RAM, and how many must differ


class _Rates:
    """The share of some moves that changed each byte."""

    def __init__(self, size: int) -> None:
        self.changes, self.moves = np.zeros(size, np.float32), 0

    def add(self, changed: NDArray[np.intp]) -> None:
        self.changes[changed] += 1
        self.moves += 1

    def rates(self) -> NDArray[np.float32]:
        return self.changes / np.float32(max(self.moves, 1))


class Variables:
    def __init__(self, size: int) -> None:
        self._seen = np.zeros((size, 256), np.bool_)
        self._variety = np.zeros(size, np.int32)  # how many values each byte has taken
        self._drifts = np.zeros(size, np.float32)  # the seconds of the waits in which it has changed
        self._waits = 0.0
        self._idle, self._busy = _Rates(size), _Rates(size)  # in waits that follow a wait, and in moves with input
        self._after_a_wait, self._is_animated = b"", np.zeros(size, np.bool_)
        self._follows_buttons = np.zeros(size, np.bool_)
        self._is_state = np.ones(size, np.bool_)  # as it is outside the framebuffer
        self.framebuffer = slice(0)

    def promise(self, before: bytes, after: bytes, move: Move) -> float:
        """Learn from a move, and say how promising the best of the values that it gave for the first time is."""
        old, new = np.frombuffer(before, np.uint8), np.frombuffer(after, np.uint8)
        changed = np.flatnonzero((old != new) & self._is_state)
        if not move.is_wait or before == self._after_a_wait:  # a first wait may show the late effect of a press
            (self._idle if move.is_wait else self._busy).add(changed)
        if move.is_wait:
            self._after_a_wait = after
            seconds = min(move.seconds, _LONG_WAIT)
            self._waits += seconds
            self._drifts[changed[new[changed] != 0]] += seconds  # to be cleared by a time-out is not to drift
        below = changed - 1
        is_carry = (new[changed] == old[changed] + 1) & (new[below] < old[below]) & (self._variety[below] > _FEW_VALUES)
        changed = changed[~is_carry]  # the high bytes of a clock change seldom, and would pass for state
        if move.held or move.value:
            self._follows_buttons[changed] = True
        novel = changed[~self._seen[changed, new[changed]]]
        if not len(novel):
            return 0
        self._seen[novel, new[novel]] = True
        self._variety[novel] += 1
        calm = (1 - self._drifts[novel] / max(self._waits, 1)) ** 4
        few = np.minimum(_FEW_VALUES / self._variety[novel], 1) ** 2
        crowd = np.searchsorted(novel, novel + _NEIGHBOURHOOD) - np.searchsorted(novel, novel - _NEIGHBOURHOOD)
        counts_up = new[novel] == old[novel] + 1
        return float((calm * few * np.where(counts_up, _PROGRESS, 1 / crowd)).max())

    def steady(self) -> NDArray[np.bool_]:
        """The bytes that take few values, and that only buttons change."""
        by_itself = self._idle.rates() > _BY_ITSELF * self._busy.rates()
        if self._busy.moves >= _ENOUGH_MOVES:  # for good: a survey meets one moment of an animation again and again
            self._is_animated |= by_itself & (self._idle.changes >= _ENOUGH_CHANGES)
        calm = (self._drifts <= _RESTLESS * self._waits) & ~by_itself & ~self._is_animated
        return calm & self._is_state & self._follows_buttons & (self._variety <= _FEW_VALUES)

    def find_framebuffer(self, variables: bytes, screen: Screen) -> None:
        """If RAM holds this picture, or the most of it, leave those bytes out from now on."""
        picture = screen.data
        if self.framebuffer.stop or len(picture) > len(variables):
            return
        pixels = np.frombuffer(picture, np.uint8)
        for offset in range(0, len(picture), len(picture) // _SAMPLE + 1):
            sample = picture[offset : offset + _SAMPLE]
            start = variables.find(sample) - offset if len(set(sample)) >= _LEAST_VARIETY else -1
            if 0 <= start <= len(variables) - len(picture):
                copy = np.frombuffer(variables, np.uint8, len(picture), start)
                if (copy == pixels)[pixels != 0].mean() > 0.5:
                    self.framebuffer = slice(start, start + len(picture))
                    self._is_state[self.framebuffer] = False
                    return
