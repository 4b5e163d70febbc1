"""Finds the bytes that measure progress, such as a level: they count on now and then, and go back only to their start.

A byte may count up or down, as a boss's strength does. So each gives two measures: itself, and 255 less itself.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.search.tree import Node

_SELDOM = 0.1  # of the moves
_DETOUR = 30  # moves by which an equal state may lie further off
_MOSTLY = 0.8  # of the rises or the falls, as one move may hold two
_RISES_KEPT = 48


class Rise(NamedTuple):
    """The variables on either side of a move in which a measure rose."""

    before: bytes
    after: bytes


def heights(variables: bytes) -> NDArray[np.uint8]:
    """The value of every measure."""
    values = np.frombuffer(variables, np.uint8)
    return np.concatenate([values, ~values])


class Progress:
    def __init__(self) -> None:
        self.best: dict[int, Node] = {}  # by measure: the state in which it was highest
        self._watched: dict[int, deque[Rise]] = {}
        self._moves = 0
        self._make_room(0)

    def _make_room(self, size: int) -> None:
        self.records = np.zeros(size, np.int32)  # how often each has been higher than ever
        self._highest, self._lowest = np.zeros(size, np.uint8), np.full(size, 255, np.uint8)
        self._rises, self._steps, self._falls, self._resets = (np.zeros(size, np.int32) for _ in range(4))

    def learn(self, before: bytes, after: bytes, node: Node) -> None:
        old, new = heights(before), heights(after)
        if not self._moves:
            self._make_room(len(new))
        rose, fell = np.flatnonzero(new > old), np.flatnonzero(new < old)
        self._moves += 1
        self._rises[rose] += 1
        self._steps[rose[new[rose] - old[rose] == 1]] += 1
        self._falls[fell] += 1
        self._resets[fell[new[fell] < self._lowest[fell]]] = 0
        self._lowest[fell] = np.minimum(self._lowest[fell], new[fell])
        self._resets[fell[new[fell] == self._lowest[fell]]] += 1
        for measure in rose[new[rose] == self._highest[rose]].tolist():  # as the best so far may be past saving
            if node.depth < self.best[measure].depth + _DETOUR:
                self.best[measure] = node
        higher = rose[new[rose] > self._highest[rose]]
        self._highest[higher] = new[higher]
        self.records[higher] += 1
        self.best.update(dict.fromkeys(higher.tolist(), node))
        for measure in self._watched.keys() & rose.tolist():
            self._watched[measure].append(Rise(before, after))

    def holds_a_record(self, node: Node) -> bool:
        """In a measure whose rises have been asked for."""
        return any(self.best.get(measure) is node for measure in self._watched)

    def rises(self, measure: int) -> deque[Rise]:
        """Its latest, since they were first asked for."""
        return self._watched.setdefault(measure, deque(maxlen=_RISES_KEPT))

    def activity(self, framebuffer: slice) -> NDArray[np.float64]:
        """The share of the moves that have changed each byte, and 0 for the framebuffer's."""
        shares = self._rises.reshape(2, -1).sum(axis=0) / self._moves
        shares[framebuffer] = 0
        return np.asarray(shares)

    def measures(self, framebuffer: slice) -> dict[int, float]:
        """Each with its promise, which is greatest for one that has come far by few rises."""
        if not self._moves:
            return {}
        is_reset = (self._falls > 0) & (self._resets >= _MOSTLY * self._falls)
        counts = (self._rises <= _SELDOM * self._moves) & (self._steps >= _MOSTLY * self._rises)
        counts.reshape(2, -1)[:, framebuffer] = False
        found = np.flatnonzero(is_reset & counts & (self.records > 0))
        promises = self.records[found] ** 2 / self._rises[found]
        return dict(zip(found.tolist(), promises.tolist(), strict=True))
