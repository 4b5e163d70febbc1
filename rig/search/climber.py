"""Plays on from the highest score, or level, and goes back a few moves whenever that is lost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from rig.search.archive import MOST_DEPTH
from rig.search.chase import Chase, find_axes
from rig.search.inputs import about
from rig.search.marathon import LEG
from rig.search.presses import more_of_the_same, roaming
from rig.search.progress import Progress, Rise
from rig.search.tactics import Outing, Shape
from rig.search.tree import Move, Node

_CHASING = 0.9  # the odds that a climb chases its goal, if it knows of one
_PROOF = 6  # records, after which a chase is taken to be right
_AS_BEFORE = 0.25  # and else, that it goes on with the presses that led to its record
_PACES = 0.4, 2  # seconds. Long presses get further
_HEAD_START = 20_000  # work, about that of a leg. It lets the most promising measure go first
_LEAST_REWIND, _REWIND = 1.5, 3  # moves. The most is one `_REWIND` more for each setback in a row
_SETBACKS_IN_A_ROW = 3  # after which it starts afresh, ever further before the best state, which may be past saving
_LONGEST_SEARCH = 100  # moves from the best state, as the way to the next one is kept for good


@dataclass
class _Climb:
    best: Node
    end: Node
    records: int
    work: int = 0  # since the last of them
    setbacks: int = 0  # likewise
    furthest: int = 0  # the greatest depth since it started afresh
    in_a_row: int = 0  # setbacks short of that


class Climber:
    """`variables` gives RAM as it is now."""

    def __init__(
        self, buttons: Sequence[str], progress: Progress, variables: Callable[[], bytes], random: Random
    ) -> None:
        self._buttons, self._progress, self._variables, self._random = buttons, progress, variables, random
        self._climbs: dict[int, _Climb] = {}  # by measure
        self._chases: dict[int, Chase] = {}
        self._studied: dict[int, Rise] = {}  # the last of its rises in which a goal was looked for

    @property
    def proven_chase(self) -> Chase | None:
        return next((chase for chase in self._chases.values() if chase.records >= _PROOF), None)

    def leg(self, framebuffer: slice) -> Outing | None:
        """For the measure with the least work since its last record, for its promise."""
        promises, best = self._progress.measures(framebuffer), self._progress.best
        ready = [measure for measure in promises if best[measure].depth < MOST_DEPTH]
        if not ready:
            return None
        for measure in ready:
            old, records = self._climbs.get(measure), int(self._progress.records[measure])
            if not old or old.records != records:
                self._climbs[measure] = _Climb(best[measure], best[measure], records)
            elif old.best is not best[measure]:
                self._climbs[measure] = replace(old, best=best[measure], end=best[measure], furthest=0, in_a_row=0)
        measure = min(ready, key=lambda measure: (_HEAD_START + self._climbs[measure].work) / promises[measure])
        return Outing(self._climbs[measure].end, self._moves(measure, framebuffer), LEG, Shape.LEG, guarded=measure)

    def rest(self, measure: int, end: Node, work: int, *, is_setback: bool) -> None:
        climb = self._climbs[measure]
        climb.work += work
        if chase := self._chases.get(measure):
            chase.records += int(self._progress.records[measure]) - climb.records
        if is_setback:
            climb.setbacks += 1
            climb.in_a_row = climb.in_a_row + 1 if end.depth <= climb.furthest else 0
            climb.furthest = max(climb.furthest, end.depth)
            end = _rewound(end, about(_LEAST_REWIND, 1 + _REWIND * (1 + climb.in_a_row), self._random))
        if climb.in_a_row == _SETBACKS_IN_A_ROW or end.depth >= min(climb.best.depth + _LONGEST_SEARCH, MOST_DEPTH):
            end = _rewound(climb.best, about(1, 2 + climb.setbacks, self._random) - 1)
            climb.in_a_row = climb.furthest = 0
        climb.end = end

    def _moves(self, measure: int, framebuffer: slice) -> Iterator[Move]:
        climb, random = self._climbs[measure], self._random
        if (chase := self._chase(measure, framebuffer)) and random.random() < _CHASING:
            return chase.moves(self._variables, random, climb.end.move.held)
        if random.random() < _AS_BEFORE:
            return more_of_the_same(climb.best, self._buttons, random)
        return roaming(self._buttons, random, even=True, pace=about(*_PACES, random))

    def _chase(self, measure: int, framebuffer: slice) -> Chase | None:
        """Until one has proved itself, each new rise may show a better."""
        chase, rises = self._chases.get(measure), self._progress.rises(measure)
        has_news = rises and rises[-1] is not self._studied.get(measure)
        if self._buttons and has_news and not (chase and chase.records >= _PROOF):
            self._studied[measure] = rises[-1]
            axes = find_axes(rises, self._progress.activity(framebuffer))
            if not set(axes) <= set(chase.axes if chase else ()):
                self._chases[measure] = Chase(axes, self._buttons)
        return self._chases.get(measure)


def _rewound(node: Node, moves: float) -> Node:
    *_, earlier = islice(node.lineage(), round(moves) + 1)
    return earlier
