"""Gathers the times of a run's ticks."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from rig.core.measurements import Measurements
from rig.core.target import Timing


class Stopwatch:
    def __init__(self) -> None:
        self.ticks, self.total_ms = 0, 0.0
        self._counts: Counter[float] = Counter()  # of ticks, by their length to three figures
        self._busy_ms: float | None = None

    def add(self, timing: Timing) -> None:
        """The longest tick is counted apart, so that one pause does not lengthen the quiet ticks around it."""
        self.ticks += timing.ticks
        self.total_ms += timing.total_ms
        if timing.busy_ms is not None:
            self._busy_ms = max(self._busy_ms or 0, timing.busy_ms)
        self._counts[_rounded(timing.longest_ms)] += 1
        if others := timing.ticks - 1:
            self._counts[_rounded((timing.total_ms - timing.longest_ms) / others)] += others

    def fill_in(self, measurements: Measurements) -> Measurements:
        return replace(measurements, tick_ms=self._median(), frame_ms=self._busy_ms)

    def _median(self) -> float | None:
        """Of two in the middle, the shorter: a tick that draws is the less typical."""
        shorter = 0
        for ms, count in sorted(self._counts.items()):
            shorter += count
            if 2 * shorter >= self.ticks:
                return ms
        return None


@lru_cache(maxsize=256)  # most ticks of a run are of a few lengths
def _rounded(ms: float) -> float:
    return float(f"{ms:.3g}")
