"""Decides what a worker tries next, and from which state. The work goes to whatever has lately found most."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from rig.search.archive import Archive, Shares
from rig.search.climber import Climber
from rig.search.feedback import Feedback, Promises
from rig.search.marathon import Marathon
from rig.search.plan import Discovery, Novelty, Run
from rig.search.progress import Progress
from rig.search.tactics import REVISIONS_AT_A_TIME, Outing, Tactic, Tactics
from rig.search.tree import Node

_IS_LEG = {True: 1.0, False: 1.0}  # the shares of long games, and of the tactics
_IS_CLIMB = {True: 1.0, False: 1.0}  # and among long games, of climbs and of the marathon
_LIVELY = 0.55  # what the work of a long game counts for, at least
_MANY_STATES = 2500
_LONG_MEMORY = 30_000_000  # work. New code comes seldom in a long game
# The promise of revising the way to a loop that got a little further, and if it did so because of a revision.
_MAY_CLIMB, _CLIMBED = 30, 100


@dataclass
class Tally:
    """What an outing has come to."""

    discoveries: list[Discovery] = field(default_factory=list)
    kept: int = 0  # states
    gains: float = 0  # from those of them that promise most
    is_setback: bool = False  # it failed, or the measure that it guarded fell


class Outcome(NamedTuple):
    run: Run
    tally: Tally
    end: Node


Walk = Callable[[Outing], Outcome]


class Schedule:
    def __init__(
        self, tactics: Tactics, feedback: Feedback, progress: Progress, variables: Callable[[], bytes], random: Random
    ) -> None:
        self._tactics, self._feedback = tactics, feedback
        self._archives = {
            tactic: Archive(tactics.interests(tactic), REVISIONS_AT_A_TIME if tactic == tactics.revise else 1)
            for tactic in tactics.shares
        }
        self._marathon = Marathon(tactics.buttons, self._archives[tactics.roam], random)
        self.climber = Climber(tactics.buttons, progress, variables, random)
        self._is_leg, self._is_climb = Shares(_IS_LEG, _LONG_MEMORY), Shares(_IS_CLIMB, _LONG_MEMORY)
        self._shares = Shares(tactics.shares)

    @property
    def has_states(self) -> bool:
        return any(self._archives.values())

    def keep(self, node: Node, promises: Promises) -> None:
        for tactic, archive in self._archives.items():
            archive.keep(node, _to_revise(node, promises) if tactic == self._tactics.revise else promises)

    def take_turn(self, walk: Walk) -> Run:
        """Have `walk` make one outing, and learn from what came of it."""
        ready = [tactic for tactic, archive in self._archives.items() if archive]
        is_leg = self._tactics.roam in ready and self._is_leg.next([False, True])
        run = self._play_leg(walk) if is_leg else self._try(self._shares.next(ready), walk)
        # Where moves mostly lead to new states, there is a game to get far in.
        rank = _LIVELY + (1 - _LIVELY) * self._feedback.familiarity**8 if is_leg else 1
        self._is_leg.charge(is_leg, run.work, math.sqrt(len(run.edges)), rank)
        return run

    def _play_leg(self, walk: Walk) -> Run:
        climb = self.climber.leg(self._feedback.framebuffer) if self._is_climb.next([False, True]) else None
        run, tally, end = walk(climb or self._marathon.leg())
        self._is_climb.charge(bool(climb), run.work, math.sqrt(len(run.edges)))
        if climb and climb.guarded is not None:
            self.climber.rest(climb.guarded, end, run.work, is_setback=tally.is_setback)
        else:
            self._marathon.rest(
                None if tally.is_setback else end, tally.kept + tally.gains, ran_new_code=bool(run.edges)
            )
        return run

    def _try(self, tactic: Tactic, walk: Walk) -> Run:
        archive = self._archives[tactic]
        node, novelty, tries, rank = archive.choose()
        run, tally, _ = walk(tactic(node, tries))
        archive.shares.charge(novelty, run.work, tally.gains, rank)
        if tactic == self._tactics.survey:
            # Its worth shows only at its end, when it comes to the one state in which a button does something new.
            # An end is likelier if there are few states, and if moves often lead to known ones.
            endless = max(1 - self._feedback.familiarity, (self._feedback.states / _MANY_STATES) ** 4)
            self._shares.charge(tactic, run.work, None, rank + tries if tries else endless)
        else:
            self._shares.charge(tactic, run.work, tally.gains, rank)
        return run


def _to_revise(node: Node, promises: Promises) -> Promises:
    """A press that ran new code, or took a loop further, may have been judging the presses before it."""
    if node.move.held and promises.get(Novelty.COUNT, 0) > 1:
        return {Novelty.COUNT: _CLIMBED if node.revised > 1 else _MAY_CLIMB}
    if node.move.held and promises.get(Novelty.CODE, 0) >= 1:
        return {**promises, Novelty.CODE: promises[Novelty.CODE] * _MAY_CLIMB / 3}
    return promises
