"""Judges what is new in a move, and so whether the state that it led to is worth keeping."""

import zlib
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from rig.core.screen import Screen
from rig.search.archive import MOST_DEPTH, Promises
from rig.search.plan import Novelty
from rig.search.screens import ScreenKinds
from rig.search.states import States
from rig.search.tree import Node
from rig.search.variables import LEAST_PROMISE, Variables
from rig.search.walker import Observation

_MOST_KINDS = 128
_MOST_ROUNDS = 200  # of a loop that is still climbed
_BRIEF = 0.2  # seconds: a press up to this long does its work once, so its counts can be compared with another's
_FEW_TICKS = 2
_SELDOM = 0.02  # of the waits. The count of an edge that is taken in more, but not in most, is a matter of chance
_SMALL_LOOP = 8  # edges
_FAMILIAR = 0.15  # times the promise, in a state that is like a known one
_FEW_ROUNDS, _PROGRESS = 32, 6  # times the promise, for a short loop that got a round or two further
_NEAR = 64  # in edges' numbers, which follow the order of the code
_LOOKS_FOR_FRAMEBUFFER = 2000
_LEARNING_RATE = 0.01


class Feedback:
    def __init__(self, goals: Collection[int]) -> None:
        self.new_edges: list[int] = []  # the reader takes from it
        self.familiarity = 0.0  # the share of recent moves that led to a known state: high in menus, and low in play
        self._goals = np.array(sorted(goals), np.int64)
        self._taken = np.zeros(0, np.bool_)
        self._waits, self._idlings = 0, np.zeros(0, np.int32)  # in how many waits each edge was taken
        self._records = np.ones((3, 0), np.uint32)
        self._variables: Variables | None = None
        self._kinds, self.states = ScreenKinds(_MOST_KINDS), States()
        self._last_screen: Screen | None = None
        self._looks = 0

    @property
    def framebuffer(self) -> slice:
        """Where it lies among the variables, once that is known."""
        return self._variables.framebuffer if self._variables else slice(0)

    def judge(self, seen: Observation, node: Node) -> Promises:
        edges = np.flatnonzero(seen.hits != 0)
        if len(seen.hits) > len(self._taken):
            self._taken, self._idlings = np.zeros(len(seen.hits), np.bool_), np.zeros(len(seen.hits), np.int32)
            self._records = np.ones((3, len(seen.hits)), np.uint32)
        promises = {
            Novelty.CODE: self._code(edges),
            Novelty.COUNT: self._counts(edges, seen),
            Novelty.SCREEN: self._screen(seen),
            Novelty.VALUE: self._values(seen),
            Novelty.STATE: self._state(seen, node),
        }
        promises = {novelty: promise for novelty, promise in promises.items() if promise >= LEAST_PROMISE}
        if (
            promises.get(Novelty.STATE, 0) < 1
        ):  # a rare turn of an interrupt handler, say, leaves nothing to carry on from
            promises = {novelty: promise * _FAMILIAR for novelty, promise in promises.items()}
        if promises and (closeness := self._closeness(edges)):
            promises[Novelty.GOAL] = closeness * max(promises.values())
        return promises

    def _code(self, edges: NDArray[np.intp]) -> float:
        new = edges[~self._taken[edges]]
        self._taken[new] = True
        self.new_edges += new.tolist()
        return float(np.log2(1 + len(new)))

    def _counts(self, edges: NDArray[np.intp], seen: Observation) -> float:
        """As with IJON's maximum, a record is kept. Counts that only vary set ever fewer, so they do not flood."""
        move, hits = seen.move, seen.hits
        if move.is_wait:
            self._waits += 1
            self._idlings[edges] += 1
        idles = 2 * self._idlings[edges] > self._waits
        always, seldom = edges[idles], edges[self._idlings[edges] <= _SELDOM * self._waits]
        is_brief = bool(move.serial) or (len(move.held) == 1 and move.seconds <= _BRIEF and not move.reboot)
        by_tick, by_brief_move, by_other_move = self._records
        promise = _break_records(by_brief_move if is_brief else by_other_move, seldom, hits[seldom])
        if seen.ticks >= _FEW_TICKS:
            promise = max(promise, _break_records(by_tick, always, hits[always] // seen.ticks))
        return promise

    def _screen(self, seen: Observation) -> float:
        if seen.screen is None or seen.screen == self._last_screen:
            return 0
        self._last_screen = seen.screen
        if self._variables and self._looks < _LOOKS_FOR_FRAMEBUFFER:
            self._looks += 1
            self._variables.find_framebuffer(seen.after, seen.screen)
        return self._kinds.add(seen.screen)

    def _values(self, seen: Observation) -> float:
        if not (seen.before and seen.after) or seen.move.reboot:
            return 0
        self._variables = self._variables or Variables(len(seen.after))
        return self._variables.promise(seen.before, seen.after, seen.move)

    def _state(self, seen: Observation, node: Node) -> float:
        """Where RAM cannot be seen, the screen and the model's state stand for it."""
        start = node if seen.move.is_settled and node.depth < MOST_DEPTH else None
        if seen.after:
            self._variables = self._variables or Variables(len(seen.after))
            is_new = self.states.add(seen.after, start, self._variables.steady)
        elif seen.screen or seen.state:
            shown = zlib.crc32(seen.screen.data) if seen.screen else 0
            is_new = self.states.add(b"%d" % zlib.crc32(seen.state.encode(errors="replace"), shown), start)
        else:
            return 0
        self.familiarity += _LEARNING_RATE * ((not is_new) - self.familiarity)
        return 0 if not is_new else 1 if seen.move.is_settled else _FAMILIAR

    def _closeness(self, edges: NDArray[np.intp]) -> float:
        """1 for a move that reached a goal, and less for one that came near a goal that none has."""
        goals = self._goals[self._goals < len(self._taken)]
        if not len(goals) or not len(edges):
            return 0
        after = np.searchsorted(edges, goals).clip(max=len(edges) - 1)
        distances = np.minimum(abs(edges[after] - goals), abs(edges[(after - 1).clip(min=0)] - goals))
        distances = distances[(distances == 0) | ~self._taken[goals]]
        return max(1 - int(distances.min(initial=_NEAR)) / _NEAR, 0)


def _break_records(records: NDArray[np.uint32], edges: NDArray[np.intp], counts: NDArray[np.uint32]) -> float:
    """The promise is greatest if one loop got a little further, and least if the whole firmware was busier."""
    counts = np.minimum(counts, _MOST_ROUNDS)
    broken = counts > records[edges]
    edges, counts = edges[broken], counts[broken]
    if not len(edges):
        return 0
    crept = (counts <= _FEW_ROUNDS) & (counts <= records[edges] + 2)
    records[edges] = counts
    return _PROGRESS if crept.all() and len(edges) <= _SMALL_LOOP else 1 / float(np.sqrt(len(edges)))
