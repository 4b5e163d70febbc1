"""Long games, played in legs between the other tactics. They find what comes only after minutes of play."""

from collections.abc import Sequence
from random import Random

from rig.search.archive import MOST_DEPTH, Archive
from rig.search.presses import roaming
from rig.search.tactics import Outing, Shape
from rig.search.tree import Node

LEG = 30  # moves
_PATIENCE = 3  # legs in a row with nothing new, after which a game is taken to be stuck
_FADE = 0.7  # of the usual worth of a leg, at each leg
_EVEN = 0.4  # the odds that it has no favourite buttons


class Marathon:
    """It keeps to its favourite buttons while they lead somewhere, and so learns not to press "pause", say."""

    def __init__(self, buttons: Sequence[str], starts: Archive, random: Random) -> None:
        self._buttons, self._starts, self._random = buttons, starts, random
        self._end: Node | None = None
        self._moves = roaming(buttons, random, even=True)
        self._dull_legs, self._usual_worth = 0, 0.0

    def leg(self) -> Outing:
        return Outing(self._end or self._starts.choose().node, self._moves, LEG, Shape.LEG)

    def rest(self, end: Node | None, worth: float) -> None:
        """A leg is over. `end` is None if it failed, and `worth` says how much was new on the way."""
        self._dull_legs = 0 if worth else self._dull_legs + 1
        self._end = end if end and end.depth < MOST_DEPTH and self._dull_legs < _PATIENCE else None
        if not self._end:
            self._dull_legs = 0
        if worth <= self._usual_worth:
            self._moves = roaming(self._buttons, self._random, even=self._random.random() < _EVEN)
        self._usual_worth = _FADE * self._usual_worth + (1 - _FADE) * worth
