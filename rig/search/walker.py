"""Takes a target to any state of the tree: by a snapshot where there is one, and by replaying moves where not."""

import math
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rig.core.capabilities import Covered, HasMemory, Hits, Restorable, Snapshot, optional
from rig.core.errors import BadInput
from rig.core.model import ModelTarget
from rig.core.screen import Screen
from rig.core.session import Session
from rig.core.snapshots import NotSaveable, SavedObjects
from rig.core.target import Target
from rig.core.trace import NONE, Held, Trace
from rig.search.station import Station, blame_model
from rig.search.tree import Move, Node
from rig.search.workers import Going

MOST_SNAPSHOT_BYTES = 192 << 20  # in each worker

_MOVES_BETWEEN_SNAPSHOTS = 16  # on a way that is replayed
_FEW_TICKS = 4  # that tell how long a tick now is
_MOST_TICKS_AT_A_TIME = 256  # a target does not come back while its screen stays the same
# What things cost, in about microseconds.
_WORK_OF_A_MOVE, _WORK_OF_A_TICK, _EDGES_PER_WORK, _WORK_OF_A_FAILURE = 500, 30, 30, 50_000
_NO_HITS: Hits = np.zeros(0, np.uint32)


class Observation(NamedTuple):
    """What one move did."""

    move: Move
    ticks: int
    hits: Hits
    before: bytes  # the variables, if the target shows them
    after: bytes
    screen: Screen | None
    state: str  # the model's


class _Checkpoint(NamedTuple):
    session: Session
    snapshots: Sequence[Snapshot]
    reached: int
    size: int


def edge_bits(hits: Hits) -> int:
    """A set of edges as the bits of a number."""
    return int.from_bytes(np.packbits(hits != 0, bitorder="little").tobytes(), "little")


class Walker:
    """`node` is where it stands, and `session` has run from power-on to there."""

    session: Session
    node: Node

    def __init__(self, station: Station, start: Trace) -> None:
        self._station, self._start = station, start
        self._checkpoints: OrderedDict[Node, _Checkpoint] = OrderedDict()  # the longest unused first
        self._bytes = 0
        self._covered: Covered | None = optional(station.target, Covered)
        self._memory: HasMemory | None = optional(station.target, HasMemory)
        self.has_snapshots = all(isinstance(side, Restorable | ModelTarget) for side in station.sides())
        self.reached = 0  # a bit for each edge that was taken on the way here
        self.ticks = self.work = 0  # in all

    def boot(self, root: Node) -> Observation:
        self._covered = optional(self._station.target, Covered)  # it may have been opened afresh
        self._memory = optional(self._station.target, HasMemory)
        self._take_hits()
        self.session, self.node, self.reached = self._station.boot(replace(self._start, seed=root.seed)), root, 0
        return self._observe(Move(reboot=True), 1, b"")

    def knows(self, node: Node) -> bool:
        return node in self._checkpoints

    def go_to(self, node: Node, going: Going) -> bool:
        """False if it failed on the way, or time ran out."""
        way = []
        for ancestor in node.lineage():
            if ancestor in self._checkpoints:
                self._restore(ancestor)
                break
            way.append(ancestor)
        for step in reversed(way):
            self.step(step, going) if step.parent else self.boot(step)
            if self.session.stopped or not going():
                return False
            if step is node or step.depth % _MOVES_BETWEEN_SNAPSHOTS == 0:
                self.remember()
        return True

    def step(self, node: Node, going: Going) -> Observation:
        """Go on to a child of this node."""
        session, move = self.session, node.move
        tick, before = session.tick, self.variables()
        try:
            if move.value:
                session.set(*move.value)
            if move.serial:
                session.send(move.serial)
            if move.reboot:
                session.reboot(move.held)
            self._hold(move.held, move.seconds, going)
            if move.rest is not None:
                self._hold(NONE, move.rest, going)
        except BadInput as error:
            blame_model(session, error)
        self.node = node
        return self._observe(move, max(session.tick - tick, 1), before)

    def while_running(self, moves: Iterable[Move]) -> Iterator[Move]:
        """No move is asked for after a failure, as making one up may look at the RAM of a target that is gone."""
        moves = iter(moves)
        while not self.session.stopped and (move := next(moves, None)) is not None:
            yield move

    def remember(self) -> None:
        """Take a snapshot of where it stands, at the cost of the oldest if memory is short."""
        if not self.has_snapshots or self.node in self._checkpoints:
            return
        session = self.session
        sides = [side for side in (session.target, session.reference) if side]
        models = [side for side in sides if not isinstance(side, Restorable)]
        try:
            snapshots = [side.save() for side in sides if isinstance(side, Restorable)]
            snapshots.append(SavedObjects([session, *models], (Target,)))
        except NotSaveable:
            self.has_snapshots = False
            return
        size = sum(snapshot.size for snapshot in snapshots) + self.reached.bit_length() // 8
        self._checkpoints[self.node] = _Checkpoint(session, snapshots, self.reached, size)
        self._bytes += size
        while self._bytes > MOST_SNAPSHOT_BYTES:
            self._bytes -= self._checkpoints.popitem(last=False)[1].size

    def _restore(self, node: Node) -> None:
        self._checkpoints.move_to_end(node)
        self.session, snapshots, self.reached, _ = self._checkpoints[node]
        for snapshot in snapshots:
            snapshot.restore()
        self._take_hits()
        self.node = node
        self.work += _WORK_OF_A_MOVE

    def _hold(self, held: Held, seconds: float, going: Going) -> None:
        """A press may make ticks far longer, so they are run a few at a time, with an eye on the clock."""
        session = self.session
        first, began = session.tick, session.seconds
        ticks = 1 if held or not began else max(round(min(seconds * first / began, _FEW_TICKS)), 1)
        while ticks > 0 and not session.stopped and (session.tick == first or going()):
            session.hold(held, ticks)
            done, took = session.tick - first, session.seconds - began
            wanted = math.ceil((seconds - took) * done / took - 0.01) if took else 0
            ticks = min(wanted, _MOST_TICKS_AT_A_TIME if done >= _FEW_TICKS else _FEW_TICKS)

    def _observe(self, move: Move, ticks: int, before: bytes) -> Observation:
        session = self.session
        hits = self._take_hits()
        self.reached |= edge_bits(hits)
        self.ticks += ticks
        self.work += _WORK_OF_A_MOVE + ticks * _WORK_OF_A_TICK + int(hits.sum()) // _EDGES_PER_WORK
        if session.stopped:
            self.work += _WORK_OF_A_FAILURE
            return Observation(move, ticks, hits, b"", b"", None, "")
        state = "" if self._memory else repr(session.state())
        return Observation(move, ticks, hits, before, self.variables(), session.seen.screen, state)

    def _take_hits(self) -> Hits:
        return self._covered.take_hits() if self._covered else _NO_HITS

    def variables(self) -> bytes:
        return self._memory.variables() if self._memory else b""
