"""Chooses few traces that together reach all the code and all the kinds of screen that a search found."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from rig.core.trace import Trace
from rig.explore.tour import Tour
from rig.search.plan import Discovery
from rig.search.screens import ScreenKinds, thumbnail

MOST_KINDS = 24

_EDGES_FOR_A_KIND = 10  # what a kind of screen is worth
_TICKS_FOR_A_TEST = 3000  # what one more test costs, beside its own ticks


@dataclass(frozen=True)
class _Candidate:
    trace: Trace
    reached: int
    kinds: int


class Cover:
    """Greedy set cover. Sets of edges and of kinds are the bits of a number. `wanted` has the edges that count."""

    def __init__(self, discoveries: Sequence[Discovery], wanted: int) -> None:
        shortest_first = sorted(discoveries, key=lambda one: one.trace.ticks)
        self.kinds = ScreenKinds(MOST_KINDS)
        for screen in filter(None, (one.screen for one in shortest_first)):
            self.kinds.add(screen)
        self._candidates = [
            _Candidate(
                one.trace, one.reached & wanted, 1 << self.kinds.kind_of(thumbnail(one.screen)) if one.screen else 0
            )
            for one in shortest_first
        ]
        self.found = _union(one.reached for one in self._candidates)
        self.reached = self.shown = 0  # by the suite
        self._claimed = 0  # by the traces that were tried. An edge that a replay misses depends on the link's timing

    def count(self, tour: Tour) -> None:
        """This test is in the suite."""
        self.reached |= tour.reached
        self.shown |= self._kinds_of(tour)

    def gains_by(self, tour: Tour) -> bool:
        return bool(tour.reached & self.found & ~self.reached or self._kinds_of(tour) & ~self.shown)

    def next(self) -> Trace | None:
        """The trace that adds most for its length. Those with buttons alone come first, as a board can play them."""
        self._candidates = [one for one in self._candidates if self._worth(one)]
        if not self._candidates:
            return None
        best = max(self._candidates, key=lambda one: (one.trace.has_only_buttons, self._worth(one)))
        self._candidates.remove(best)
        self._claimed |= best.reached
        return best.trace

    def _worth(self, one: _Candidate) -> float:
        known = self.reached | self._claimed
        gain = (one.reached & ~known).bit_count() + _EDGES_FOR_A_KIND * (one.kinds & ~self.shown).bit_count()
        return gain / math.sqrt(_TICKS_FOR_A_TEST + one.trace.ticks)

    def _kinds_of(self, tour: Tour) -> int:
        return _union(1 << self.kinds.kind_of(small) for _, small in tour.screens) if self.kinds.examples else 0


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
