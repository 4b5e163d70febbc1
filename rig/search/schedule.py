"""Decides what a worker tries next, and from which state. The work goes to whatever has lately found most."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from rig.search.archive import Archive, Promises, Shares
from rig.search.climber import Climber
from rig.search.feedback import Feedback
from rig.search.marathon import Marathon
from rig.search.plan import Discovery, Novelty, Run
from rig.search.progress import Progress
from rig.search.tactics import Outing, Tactic, Tactics
from rig.search.tree import Node

_IS_CLIMB = {True: 1.0, False: 1.0}  # the shares of climbs and of the marathon, among long games
_ENDLESS = 4  # what the work of a survey counts for, at most
# Likewise for revising the way to a longer loop: if a revision found it, if not, and once every change has been tried.
_CRACKING, _MAY_BE_CRACKING, _HOPELESS = 0.3, 2, 4
_LIVELY = 0.55  # what the work of a long game counts for, at least
_MANY_STATES = 2500
_LONG_MEMORY = 30_000_000  # work. New code comes seldom in a long game
# The promise of revising the way to a loop that got a little further, and if it did so because of a revision.
_MAY_CLIMB, _CLIMBED = 30, 100


class _Job(Enum):
    """Each has an equal share of the work, to begin with."""

    TACTIC = auto()
    SURVEY = auto()
    CODE = auto()  # to crack one, where a press took a loop further than ever
    LONG_GAME = auto()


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
            tactic: Archive(tactics.interests(tactic), tactics.revisions_at_a_time if tactic == tactics.revise else 1)
            for tactic in tactics.shares
        }
        self._longer_loops = Archive({Novelty.COUNT: 1}, tactics.revisions_at_a_time)
        self._marathon = Marathon(tactics.buttons, self._archives[tactics.roam], random)
        self.climber = Climber(tactics.buttons, progress, variables, random)
        self._jobs, self._is_climb = Shares(dict.fromkeys(_Job, 1), _LONG_MEMORY), Shares(_IS_CLIMB, _LONG_MEMORY)
        self._shares = Shares(tactics.shares)

    @property
    def has_states(self) -> bool:
        return any(self._archives.values())

    def keep(self, node: Node, promises: Promises) -> None:
        if len(node.move.held) == 1 and promises.get(Novelty.COUNT, 0) > (0 if node.revised > 1 else 1):
            self._longer_loops.keep(node, {Novelty.COUNT: _CLIMBED if node.revised > 1 else _MAY_CLIMB})
        for tactic, archive in self._archives.items():
            archive.keep(node, _to_revise(node, promises) if tactic == self._tactics.revise else promises)

    def take_turn(self, walk: Walk) -> Run:
        """Have `walk` make one outing, and learn from what came of it."""
        ready = [tactic for tactic, archive in self._archives.items() if archive]
        can_survey = self._tactics.buttons and self._feedback.states.can_survey
        jobs = {
            _Job.TACTIC: ready,
            _Job.SURVEY: can_survey,
            _Job.CODE: self._longer_loops,
            _Job.LONG_GAME: self._tactics.roam in ready,
        }
        match job := self._jobs.next(job for job, has_states in jobs.items() if has_states):
            case _Job.TACTIC:
                run = self._try(self._shares.next(ready), walk)
                self._jobs.charge(job, run.work, math.sqrt(len(run.edges)))
            case _Job.CODE:
                node, _, tries, rank = self._longer_loops.choose()
                run = walk(self._tactics.revise(node, tries)).run
                rank = _HOPELESS if rank > 1 else _CRACKING if node.revised > 1 else _MAY_BE_CRACKING
                self._jobs.charge(job, run.work, math.sqrt(len(run.edges)), rank)
            case _Job.SURVEY:
                node, tries = self._feedback.states.next_to_survey()
                run = walk(self._tactics.survey(node, tries)).run
                self._jobs.charge(job, run.work, None, _ENDLESS * (1 if tries else self._endlessness()))
            case _Job.LONG_GAME:
                run = self._play_leg(walk)
                # Where moves mostly lead to new states, there is a game to get far in.
                rank = _LIVELY + (1 - _LIVELY) * self._feedback.familiarity**8
                self._jobs.charge(job, run.work, math.sqrt(len(run.edges)), rank)
        return run

    def _endlessness(self) -> float:
        """A survey's worth shows only at its end, when it comes to the one state in which a button does something new.

        An end is likelier if there are few states, and if moves often lead to known ones.
        """
        return max(1 - self._feedback.familiarity, (len(self._feedback.states) / _MANY_STATES) ** 4)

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
        self._shares.charge(tactic, run.work, tally.gains, rank)
        return run


def _to_revise(node: Node, promises: Promises) -> Promises:
    """A press that ran new code may have been judging the presses before it."""
    if node.move.held and promises.get(Novelty.CODE, 0) >= 1:
        return {**promises, Novelty.CODE: promises[Novelty.CODE] * _MAY_CLIMB / 3}
    return promises
