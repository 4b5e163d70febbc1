"""Chooses the kind of tick, and how long a test must wait and hold."""

from itertools import pairwise
from typing import NamedTuple

from rig.survey.observation import Observation
from rig.survey.runner import STRIDE

SLICE = "20 ms"
_DEBOUNCE = 0.15  # seconds, which is longer than the usual debouncing and shorter than a long press
_LONGEST_HOLD = 2.5
_LONGEST_PASS = 0.4  # a pass that takes longer may show several pictures, of which a tick would keep only the last
_SHORTEST_PASS = 0.018  # of one that draws nothing; clear of delay(20), which must not fall on either side by chance


class Pace(NamedTuple):
    by_loop: bool  # whether a tick is a pass of loop(), rather than a slice of time
    splash: float  # seconds from the first picture until the firmware heeds its inputs
    hold: float  # seconds for which a button must be held


def pace_of(seen: Observation) -> Pace:
    """Passes suit a loop that takes its time, or draws each time round. One that mostly spins goes by millis()."""
    strides = seen.untouched
    passes = sum(stride.passed for stride in strides)
    idle_passes = sum(stride.passed and not stride.drew for stride in strides)
    looks = [stride.time for stride in strides if stride.read or stride.converted]
    gap = max((after - before for before, after in pairwise(looks)), default=0)
    return Pace(
        by_loop=idle_passes * _SHORTEST_PASS < len(strides) * STRIDE < passes * _LONGEST_PASS,
        splash=seen.ready - (seen.ready if seen.first_picture is None else seen.first_picture),
        hold=round(min(_DEBOUNCE + gap, _LONGEST_HOLD), 2),
    )
