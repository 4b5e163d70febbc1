"""The states that were kept, and the choice of which to carry on from."""

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from rig.search.plan import Novelty
from rig.search.tree import Node

T = TypeVar("T")
Promises = dict[Novelty, float]  # how many tries a state deserves, beside the others that were kept for that reason

MOST_STATES = 2000  # for each reason
MOST_DEPTH = 3000  # moves; a longer way is too slow to confirm and to shrink

_TRIES_FOR_A_SETBACK = 5  # as a state on the way to a failure may be past saving
_SHALLOW = 64  # moves
_MEMORY = 5_000_000  # work
_FRESHEST, _STALEST = 0.2, 4.0
_LEAST_BOOST, _MOST_BOOST = 0.5, 2.0


class Shares(Generic[T]):
    """Divides work among choices. Each has its share, and up to a few times that while it gains more than the rest."""

    def __init__(self, shares: Mapping[T, float], memory: int = _MEMORY) -> None:
        """After `memory` more work, a gain counts for half."""
        self._shares, self._memory = shares, memory
        self._used, self._work, self._gains = (dict.fromkeys(shares, 0.0) for _ in range(3))

    def next(self, choices: Iterable[T]) -> T:
        choice = min(choices, key=self._used.__getitem__)
        for other in self._used:  # one that cannot be chosen yet saves nothing up
            self._used[other] = max(self._used[other], self._used[choice])
        return choice

    def charge(self, choice: T, work: int, gain: float | None, rank: float = 1) -> None:
        """Work on a stale state costs more, so that the work goes to where there are fresh ones.

        With no `gain`, the choice is not judged by its gains.
        """
        self._used[choice] += work * min(max(rank, _FRESHEST), _STALEST) / self._share(choice, work, gain)

    def _share(self, choice: T, work: int, gain: float | None) -> float:
        if gain is None:
            return self._shares[choice]
        fade = 0.5 ** (work / self._memory)
        for other in self._shares:
            self._work[other] *= fade
            self._gains[other] *= fade
        self._work[choice] += work
        self._gains[choice] += gain
        expected = sum(self._gains.values()) * self._work[choice] / max(sum(self._work.values()), 1)
        boost = min(max((self._gains[choice] + 1) / (expected + 1), _LEAST_BOOST), _MOST_BOOST)
        return self._shares[choice] * boost


@dataclass(order=True, slots=True)
class _Entry:
    rank: float
    order: int
    promise: float = field(compare=False)
    node: Node = field(compare=False)


class Choice(NamedTuple):
    node: Node
    novelty: Novelty  # why it was kept
    tries: int  # before this one
    rank: float  # its tries for its promise


class Archive:
    """Each reason has its own queue and its share of the work, so that a flood of one cannot drown the others.

    The head of a queue is the state with the fewest tries for its promise, and of those the newest.
    """

    def __init__(self, shares: Mapping[Novelty, float], batch: int = 1) -> None:
        """A state stays at the head for `batch` tries at a time, unless a newer one comes."""
        self.shares, self._wanted, self._batch = Shares(shares), shares, batch
        self._queues: dict[Novelty, list[_Entry]] = {}
        self._tries: WeakKeyDictionary[Node, int] = WeakKeyDictionary()
        self._order = count(step=-1)

    def __bool__(self) -> bool:
        return bool(self._queues)

    def keep(self, node: Node, promises: Promises) -> None:
        for novelty, promise in promises.items():
            if node.depth >= MOST_DEPTH or novelty not in self._wanted:
                continue
            if novelty is Novelty.STATE:  # there may be no end to these, so the shallow ones come first
                promise /= 1 + node.depth / _SHALLOW
            queue = self._queues.setdefault(novelty, [])
            heapq.heappush(queue, _Entry(1 / promise, next(self._order), promise, node))
            if len(queue) > MOST_STATES:
                queue[:] = heapq.nsmallest(MOST_STATES * 3 // 4, queue)

    def choose(self) -> Choice:
        novelty = self.shares.next(self._queues)
        queue = self._queues[novelty]
        while (head := queue[0]).rank < self._rank(head):
            head.rank = self._rank(head)
            heapq.heapreplace(queue, head)
        tries = self._tries.get(head.node, 0)
        self._tries[head.node] = tries + 1
        return Choice(head.node, novelty, tries, head.rank)

    def _rank(self, entry: _Entry) -> float:
        tries = self._tries.get(entry.node, 0) // self._batch * self._batch
        return (1 + tries + _TRIES_FOR_A_SETBACK * entry.node.setbacks) / entry.promise
