"""Chooses the tests of a suite.

First come few and short ones, which together reach all the code and all the kinds of screen that a search found. But a
line may run a hundred times before a mistake in it shows. So while the suite is small, long ones are added too.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import add, or_

from rig.explore.candidates import Candidate, Candidates
from rig.explore.tour import Tour
from rig.search.screens import Thumbnail
from rig.search.tree import Node

# A suite is small up to these.
SMALL_TESTS, SMALL_TICKS, SMALL_SCREENS = 20, 200_000, 10_000
_OF_THE_SEARCH = 0.25  # and up to this share of the ticks that were searched

_EDGES_FOR_A_KIND = 10  # what a kind of screen is worth
_TICKS_FOR_A_TEST = 3000  # what one more test costs, beside its own ticks
_LEAST_NEW_SCREENS = 10  # that a long test must show


class Cover:
    """Greedy set cover. Sets of edges and of kinds are the bits of a number. `wanted` has the edges that count."""

    def __init__(self, candidates: Candidates, wanted: int, ticks_searched: int) -> None:
        self._most_ticks = min(SMALL_TICKS, round(_OF_THE_SEARCH * ticks_searched))
        self.kinds = candidates.kinds
        self._candidates = sorted(candidates.by_node.values(), key=lambda one: one.node.depth)
        self._kinds = self._along_the_way(or_, lambda one: self._kind_of(one.thumbnail))
        self.found = wanted & _union(one.reached for one in self._candidates)
        self.reached = self.shown = 0  # by the suite
        self._tours: list[Tour] = []
        self._screens: set[int] = set()  # a hash of each that the suite shows
        self._claimed = 0  # by the tests that were tried. An edge that a replay misses depends on the link's timing
        self._passed: set[Node] = set()  # by the same

    def count(self, tour: Tour) -> None:
        """This test is in the suite."""
        self.reached |= tour.reached
        self.shown |= self._kinds_of(tour)
        self._screens |= _hashes(tour)
        self._tours.append(tour)

    def gains_by(self, tour: Tour) -> bool:
        if tour.reached & self.found & ~self.reached or self._kinds_of(tour) & ~self.shown:
            return True
        return bool(self.room()) and len(_hashes(tour) - self._screens) >= _LEAST_NEW_SCREENS

    def covering_tests(self, most_ticks: float = math.inf) -> Iterator[Node]:
        """Each adds most code and kinds for its length. `count` the ones that are kept before asking for the next."""
        left = [one for one in self._candidates if one.ticks <= most_ticks]
        while gains := {one: gain for one in left if (gain := self._coverage_gain(one))}:
            best = _best(gains)
            left = [one for one in gains if one is not best]
            yield self._take(best)

    def long_tests(self) -> Iterator[Node]:
        """Each passes through most of the states that the search found new, such as higher scores, for its length."""
        for _ in range(SMALL_TESTS):
            room = self.room() // 2  # which leaves some for others
            unpassed = self._along_the_way(add, lambda one: one.node not in self._passed)
            gains = {one: gain for one, gain in unpassed.items() if gain and one.ticks <= room}
            if not gains:
                return
            yield self._take(_best(gains))

    def _take(self, chosen: Candidate) -> Node:
        self._claimed |= chosen.reached
        self._passed.update(chosen.node.lineage())
        return chosen.node

    def _coverage_gain(self, one: Candidate) -> int:
        edges = one.reached & self.found & ~(self.reached | self._claimed)
        return edges.bit_count() + _EDGES_FOR_A_KIND * (self._kinds[one] & ~self.shown).bit_count()

    def _along_the_way(
        self, join: Callable[[int, int], int], value: Callable[[Candidate], int]
    ) -> dict[Candidate, int]:
        """For each candidate, its value joined with those of the candidates that lie on its way."""
        totals: dict[Node, int] = {}
        for one in self._candidates:
            before = next((totals[node] for node in one.node.lineage() if node in totals), 0)
            totals[one.node] = join(before, value(one))
        return {one: totals[one.node] for one in self._candidates}

    def room(self) -> int:
        """How many more ticks the suite may have, and still be small."""
        if len(self._tours) >= SMALL_TESTS:
            return 0
        ticks = sum(tour.trace.ticks for tour in self._tours)
        screens = sum(len(tour.screens) for tour in self._tours)
        most_ticks = min(self._most_ticks, SMALL_SCREENS * ticks // screens) if screens else 0
        return max(most_ticks - ticks, 0)

    def _kinds_of(self, tour: Tour) -> int:
        return _union(self._kind_of(small) for _, small in tour.screens)

    def _kind_of(self, small: Thumbnail | None) -> int:
        return 1 << self.kinds.kind_of(small) if small is not None and self.kinds.examples else 0


def _best(gains: dict[Candidate, int]) -> Candidate:
    """Those with buttons alone come first, as a board can play them."""
    return max(gains, key=lambda one: (one.has_only_buttons, gains[one] / math.sqrt(_TICKS_FOR_A_TEST + one.ticks)))


def _hashes(tour: Tour) -> set[int]:
    return {hash(small.tobytes()) for _, small in tour.screens}


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
