"""Long games, played in legs between the other tactics. They find what comes only after minutes of play."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from rig.search.archive import MOST_DEPTH, Archive
from rig.search.inputs import about
from rig.search.presses import more_of_the_same, roaming
from rig.search.progress import Progress
from rig.search.tactics import Outing, Shape
from rig.search.tree import Node

_LEG = 30  # moves
_PATIENCE = 3  # legs in a row with nothing new, after which a game is taken to be stuck
_FADE = 0.7  # of the usual worth of a leg, at each leg
_EVEN = 0.4  # the odds that it has no favourite buttons
_AS_BEFORE = 0.25  # the odds that a climb goes on with the presses that led to its record
_CLIMBING_PACES = 0.4, 2  # seconds. Long presses get further
_LEAST_REWIND, _MOST_REWIND = 3, 16  # moves
_HEAD_START = 20_000  # work, about that of a leg. It lets the most promising measure go first
_LONGEST_SEARCH = 100  # moves from the best state, as the way to the next one is kept for good
_SETBACKS_TO_LET_GO = 6  # in a row, after which the best state itself may be past saving


class Marathon:
    """It keeps to its favourite buttons while they lead somewhere, and so learns not to press "pause", say."""

    def __init__(self, buttons: Sequence[str], starts: Archive, random: Random) -> None:
        self._buttons, self._starts, self._random = buttons, starts, random
        self._end: Node | None = None
        self._moves = roaming(buttons, random, even=True)
        self._dull_legs, self._usual_worth = 0, 0.0

    def leg(self) -> Outing:
        return Outing(self._end or self._starts.choose().node, self._moves, _LEG, Shape.LEG)

    def rest(self, end: Node | None, worth: float) -> None:
        """A leg is over. `end` is None if it failed, and `worth` says how much was new on the way."""
        self._dull_legs = 0 if worth else self._dull_legs + 1
        self._end = end if end and end.depth < MOST_DEPTH and self._dull_legs < _PATIENCE else None
        if not self._end:
            self._dull_legs = 0
        if worth <= self._usual_worth:
            self._moves = roaming(self._buttons, self._random, even=self._random.random() < _EVEN)
        self._usual_worth = _FADE * self._usual_worth + (1 - _FADE) * worth


@dataclass
class _Climb:
    best: Node
    end: Node
    records: int
    work: int  # since the last of them
    setbacks: int = 0  # in a row


class Climber:
    """Plays on from the highest score, or level, and goes back a few moves whenever that is lost."""

    def __init__(self, buttons: Sequence[str], progress: Progress, random: Random) -> None:
        self._buttons, self._progress, self._random = buttons, progress, random
        self._climbs: dict[int, _Climb] = {}  # by measure

    def leg(self, framebuffer: slice) -> Outing | None:
        """For the measure with the least work since its last record, for its promise."""
        promises, best = self._progress.measures(framebuffer), self._progress.best
        ready = [measure for measure in promises if best[measure].depth < MOST_DEPTH]
        if not ready:
            return None
        for measure in ready:
            old, records = self._climbs.get(measure), int(self._progress.records[measure])
            if not old or old.best is not best[measure]:
                work = old.work if old and old.records == records else 0
                self._climbs[measure] = _Climb(best[measure], best[measure], records, work)
        measure = min(ready, key=lambda measure: (_HEAD_START + self._climbs[measure].work) / promises[measure])
        if self._random.random() < _AS_BEFORE:
            moves = more_of_the_same(best[measure], self._buttons, self._random)
        else:
            moves = roaming(self._buttons, self._random, even=True, pace=about(*_CLIMBING_PACES, self._random))
        return Outing(self._climbs[measure].end, moves, _LEG, Shape.LEG, guarded=measure)

    def rest(self, measure: int, end: Node, work: int, *, is_setback: bool) -> None:
        climb = self._climbs[measure]
        climb.work += work
        climb.setbacks = climb.setbacks + 1 if is_setback and end.depth < climb.end.depth + _MOST_REWIND else 0
        if is_setback:
            back = round(about(_LEAST_REWIND, _MOST_REWIND, self._random))
            most = max(end.depth - climb.best.depth, 0) if climb.setbacks < _SETBACKS_TO_LET_GO else end.depth
            *_, end = islice(end.lineage(), min(back, most) + 1)
        climb.end = end if end.depth < min(climb.best.depth + _LONGEST_SEARCH, MOST_DEPTH) else climb.best
