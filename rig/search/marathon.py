"""Long games, played in legs between the other tactics. They find what comes only after minutes of play."""

from collections.abc import Sequence
from random import Random

from rig.search.archive import MOST_DEPTH, Archive
from rig.search.inputs import about
from rig.search.presses import roaming
from rig.search.tactics import Outing, Shape
from rig.search.tree import Node

LEG = 30  # moves

_PATIENCE = 3  # legs in a row with nothing new, after which a game is taken to be stuck
_STAMINA = 4, 50  # legs in a row with no new code, after which another game may do better, with other choices early on
_FROM_POWER_ON = 0.5  # the odds that a game starts there
_FADE = 0.7  # of the usual worth of a leg, at each leg
_EVEN = 0.4  # the odds that it has no favourite buttons


class Marathon:
    """It keeps to its favourite buttons while they lead somewhere, and so learns not to press "pause", say."""

    def __init__(self, buttons: Sequence[str], starts: Archive, random: Random) -> None:
        self._buttons, self._starts, self._random = buttons, starts, random
        self._end: Node | None = None
        self._dull_legs = self._legs_without_code = 0
        self._usual_worth = self._stamina = 0.0
        self._start_afresh()

    def leg(self) -> Outing:
        start = self._end or self._starts.choose().node
        if not self._end and self._random.random() < _FROM_POWER_ON:
            *_, start = start.lineage()
        return Outing(start, self._moves, LEG, Shape.LEG)

    def rest(self, end: Node | None, worth: float, *, ran_new_code: bool) -> None:
        """A leg is over. `end` is None if it failed, and `worth` says how much was new on the way."""
        self._dull_legs = 0 if worth else self._dull_legs + 1
        self._legs_without_code = 0 if ran_new_code else self._legs_without_code + 1
        if worth <= self._usual_worth:
            self._moves = roaming(self._buttons, self._random, even=self._random.random() < _EVEN)
        self._usual_worth = _FADE * self._usual_worth + (1 - _FADE) * worth
        self._end = end
        if (
            not end
            or end.depth >= MOST_DEPTH
            or self._dull_legs >= _PATIENCE
            or self._legs_without_code >= self._stamina
        ):
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._end, self._dull_legs, self._legs_without_code = None, 0, 0
        self._stamina = about(*_STAMINA, self._random)
        self._moves = roaming(self._buttons, self._random, even=True)
