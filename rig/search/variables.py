"""Tells which bytes of RAM hold the firmware's state, and which are clocks, random numbers and pixels."""

import numpy as np

from rig.core.screen import Screen
from rig.search.tree import Move

LEAST_PROMISE = 0.05

_FEW_VALUES = 16  # that a mode, a cursor or a place in a code takes
_PROGRESS = 8  # times the promise, for a byte that has counted up by one
_RESTLESS = 0.25  # of the waiting: a byte that changes in more of it than this changes by itself
_LONG_WAIT = 5  # seconds
_NEIGHBOURHOOD = 16  # bytes to either side
_SAMPLE, _LEAST_VARIETY = 16, 4  # bytes of a screen that are looked for in RAM, and how many must differ


class Variables:
    def __init__(self, size: int) -> None:
        self._seen = np.zeros((size, 256), np.bool_)
        self._variety = np.zeros(size, np.int32)  # how many values each byte has taken
        self._drifts = np.zeros(size, np.float32)  # the seconds of the waits in which it has changed
        self._waits = 0.0
        self._follows_buttons = np.zeros(size, np.bool_)
        self._is_state = np.ones(size, np.bool_)  # as it is outside the framebuffer
        self.framebuffer = slice(0)

    def promise(self, before: bytes, after: bytes, move: Move) -> float:
        """Learn from a move, and say how promising the best of the values that it gave for the first time is."""
        old, new = np.frombuffer(before, np.uint8), np.frombuffer(after, np.uint8)
        changed = np.flatnonzero((old != new) & self._is_state)
        if move.is_wait:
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

    def state(self, variables: bytes) -> bytes:
        """The bytes that take few values, and that only buttons change."""
        calm = self._drifts <= _RESTLESS * self._waits
        steady = calm & self._is_state & self._follows_buttons & (self._variety <= _FEW_VALUES)
        return (np.frombuffer(variables, np.uint8) * steady).tobytes()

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
