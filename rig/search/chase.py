"""Steers a player to whatever raises the score, where RAM shows how far apart the two are.

Just before the score rises, the player's x is near the coin's. Just after, a new coin is somewhere else. Few other
pairs of bytes behave like that.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.core.trace import NONE, Held
from rig.search.inputs import about
from rig.search.progress import Rise
from rig.search.tree import Move

Vector = NDArray[np.int16]  # a number for each axis

_LEAST_RISES = 5
_MOSTLY = 0.7  # of the rises, at which a goal must jump
_CALM, _LIVELY = 0.3, 0.1  # of all moves: a goal changes in fewer than the one, and a player in more than the other
_MOST_BYTES = 256  # of each sort, that are paired
_NEAR, _APART = 12, 1.5  # before a rise they are within a sprite, and after it this many times as far apart
_MOST_AXES = 2

_TRIALS, _TRIAL_SECONDS = 8, (0.3, 1)  # holds for each button, which show where it leads
_CLEAR = 0.4  # of those holds, by which one way must outnumber the other
_STRAYING = 0.01, 0.05, 0.3  # the weight of a move that gets no nearer, but may get round something
_AT_THE_EDGE = 0.1  # times that, if no goal has ever been further that way
_DISTRUST = 4  # the power of a button's rate of success, in its weight
_LONGEST_HOLD = 4  # seconds


class Axis(NamedTuple):
    player: int  # the index of a byte
    goal: int


def find_axes(rises: Sequence[Rise], activity: NDArray[np.float64]) -> tuple[Axis, ...]:
    """The pairs of bytes that are nearest before the rises, of those that are far apart after them.

    `activity` has the share of all moves that change each byte, and 0 for a byte that is to be left out.
    """
    ram = np.frombuffer(b"".join(chain.from_iterable(rises)), np.uint8).reshape(len(rises), 2, len(activity))
    jumps = np.count_nonzero(ram[:, 0] != ram[:, 1], axis=0) > _MOSTLY * len(rises)
    goals = np.flatnonzero(jumps & (activity > 0) & (activity < _CALM))[:_MOST_BYTES]
    players = np.flatnonzero(activity > _LIVELY)[:_MOST_BYTES]
    _, distinct = np.unique(ram[:, 0, goals], axis=0, return_index=True)  # a search takes the same coin many times
    if len(distinct) < _LEAST_RISES:
        return ()
    values = ram[distinct].astype(np.int16)
    near, far = abs(values[:, :, players, None] - values[:, :, None, goals]).mean(axis=0)
    fits = (near < np.minimum(values[:, 0, goals].std(axis=0), _NEAR)) & (far > _APART * near + 1)
    axes: list[Axis] = []
    for player, goal in sorted(np.argwhere(fits).tolist(), key=lambda pair: near[pair[0], pair[1]]):
        axis = Axis(int(players[player]), int(goals[goal]))
        if all(set(axis).isdisjoint(other) for other in axes):
            axes.append(axis)
    return tuple(sorted(axes[:_MOST_AXES]))


class Chase:
    """It learns which way each button moves the player, how fast, and after which other button it does not."""

    def __init__(self, axes: Sequence[Axis], buttons: Sequence[str]) -> None:
        self.axes = axes
        self.records = 0  # that it has set
        self._buttons = [frozenset([name]) for name in buttons]
        self._turns = Counter[Held]()  # the holds in which the player went another way than before
        self._ways = {button: np.zeros(len(axes)) for button in self._buttons}  # the sum of those ways
        self._tries, self._successes = Counter[tuple[Held, Held]](), Counter[tuple[Held, Held]]()  # by two in a row
        self._distance, self._seconds = 0, 0.0  # in all the holds that moved the player as they should
        self._low, self._high = np.full(len(axes), 255, np.int16), np.zeros(len(axes), np.int16)  # of the goals

    def moves(self, variables: Callable[[], bytes], random: Random, last: Held = NONE) -> Iterator[Move]:
        """Those that follow a hold of `last`. Make each before asking for the next, as it looks at `variables`."""
        straying, way = random.choice(_STRAYING), None
        while True:
            player, goal = self._places(variables())
            self._low, self._high = np.minimum(self._low, goal), np.maximum(self._high, goal)
            move = self._choose(last, player, goal, straying, random)
            yield move
            step = self._places(variables())[0] - player
            if way is not None and step.any() and (way != np.sign(step)).any():  # else it may only have drifted on
                self._turns[move.held] += 1
                self._ways[move.held] += np.sign(step)
            way, distance = np.sign(step), int(self._direction(move.held) @ step)
            self._tries[last, move.held] += self._has_learnt
            if distance > 0:
                self._successes[last, move.held] += self._has_learnt
                self._distance, self._seconds, last = self._distance + distance, self._seconds + move.seconds, move.held

    @property
    def _has_learnt(self) -> bool:
        return self._distance > 0 and self._turns.total() >= _TRIALS * len(self._buttons)

    def _choose(self, last: Held, player: Vector, goal: Vector, straying: float, random: Random) -> Move:
        if not self._has_learnt:
            return Move(random.choice(self._buttons), about(*_TRIAL_SECONDS, random))
        options: list[tuple[Held, int, int]] = []
        weights = []
        for button in self._buttons:
            way = self._direction(button)
            gain = max(int(way @ (goal - player)), 0)
            room = max(int(way @ (self._high - player)), int(way @ (self._low - player)), 0)
            trust = (1 + self._successes[last, button]) / (1 + self._tries[last, button])
            options.append((button, gain, room))
            weights.append(trust**_DISTRUST * (1 if gain else straying if room else straying * _AT_THE_EDGE))
        [(button, gain, room)] = random.choices(options, weights)
        distance = random.choice([gain, random.randint(1, gain)]) if gain else round(about(1, max(room, 1), random))
        return Move(button, min(distance * self._seconds / self._distance, _LONGEST_HOLD))

    def _direction(self, button: Held) -> Vector:
        """1 or -1 along the axis on which it mostly moves the player, and else 0."""
        ways = self._ways[button] / max(self._turns[button], 1)
        return np.asarray(np.sign(ways) * (abs(ways) == abs(ways).max()) * (abs(ways) > _CLEAR), np.int16)

    def _places(self, variables: bytes) -> NDArray[np.int16]:
        """The player's, and the goal's."""
        return np.asarray(np.frombuffer(variables, np.uint8)[np.transpose(self.axes)], np.int16)
