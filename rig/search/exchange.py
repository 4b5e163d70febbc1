"""Workers tell each other what they have found, through files in a folder.

They trade after set amounts of work, never by the clock, so the seed alone decides what each one does. Each reads what
the others wrote a few rounds ago, and so seldom waits.
"""

import pickle
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.search import tree
from rig.search.walker import Observation
from rig.search.workers import Going

_ROUND = 100_000  # work
_LAG = 8  # rounds
_POLL_SECONDS = 0.005


class News(NamedTuple):
    """A state that was kept, by the way to it. Snapshots fit only the process that took them."""

    path: tree.Path
    revised: int
    seen: Observation  # whose hits are only those of `edges`
    edges: NDArray[np.intp]
    edge_count: int

    @classmethod
    def of(cls, node: tree.Node, seen: Observation) -> "News":
        edges = np.flatnonzero(seen.hits != 0)
        return cls(node.path(), node.revised, seen._replace(hits=seen.hits[edges]), edges, len(seen.hits))

    def observation(self) -> Observation:
        hits = np.zeros(self.edge_count, np.uint32)
        hits[self.edges] = self.seen.hits
        return self.seen._replace(hits=hits)


class Exchange:
    def __init__(self, folder: Path, lane: int, lanes: int) -> None:
        self.lane, self._folder = lane, folder
        self._others = [other for other in range(lanes) if other != lane]
        self._round = 0
        self._news: list[News] = []

    def tell(self, news: News) -> None:
        if self._others:
            self._news.append(news)

    def trade(self, work: int, going: Going) -> Iterator[News]:
        """The others' news, if it is due after this much work in all."""
        while self._others and self._round < work // _ROUND:
            draft = self._folder / f"{self.lane}.draft"
            draft.write_bytes(pickle.dumps(self._news))
            draft.replace(self._file(self.lane, self._round))
            self._file(self.lane, self._round - 2 * _LAG - 2).unlink(missing_ok=True)  # all have read it by now
            for other in self._others if self._round >= _LAG else ():
                yield from self._read(other, self._round - _LAG, going)
            self._news, self._round = [], self._round + 1

    def leave(self) -> None:
        """Let the others go on without this worker."""
        if self._others and self._folder.is_dir():
            self._file(self.lane, "left").touch()

    def _read(self, lane: int, number: int, going: Going) -> list[News]:
        file = self._file(lane, number)
        while not file.exists() and not self._file(lane, "left").exists() and going():
            time.sleep(_POLL_SECONDS)
        return pickle.loads(file.read_bytes()) if file.exists() else []

    def _file(self, lane: int, number: int | str) -> Path:
        return self._folder / f"{lane}.{number}"
