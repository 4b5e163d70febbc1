"""Moves, and the tree of states that they lead to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakValueDictionary

from rig.core.trace import NONE, Held


class Move(NamedTuple):
    """One thing that a person does. Its times are board time, so it means the same however long a tick is."""

    held: Held = NONE
    seconds: float = 0  # for which they are held; a tick at least
    rest: float | None = None  # for which nothing is held afterwards; a tick at least, unless it is None
    value: tuple[str, float] | None = None  # a control that is set first
    serial: bytes = b""
    reboot: bool = False

    @property
    def is_settled(self) -> bool:
        """Whether it ends some time after any button was let go."""
        return bool(self.rest if self.held else self.seconds)

    @property
    def is_wait(self) -> bool:
        return not (self.held or self.value or self.serial or self.reboot)


class Path(NamedTuple):
    seed: int
    moves: tuple[Move, ...]


class Node:
    """The state after a move, or after power-on if it has no parent. It lives as long as something below it does."""

    __slots__ = ("__weakref__", "depth", "move", "parent", "revised", "seed", "setbacks")

    def __init__(self, seed: int, parent: Node | None, move: Move) -> None:
        self.seed, self.parent, self.move = seed, parent, move
        self.depth: int = parent.depth + 1 if parent else 0
        self.setbacks = 0  # runs through here that have failed
        self.revised = 0  # if it was found by changing an earlier move, how many moves back that is

    def lineage(self) -> Iterator[Node]:
        """Itself, its parent, and so on."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def path(self) -> Path:
        return Path(self.seed, tuple(reversed([node.move for node in self.lineage() if node.parent])))


class Tree:
    """Gives the same node for the same moves, so that paths from other workers share our snapshots."""

    def __init__(self) -> None:
        self._nodes: WeakValueDictionary[tuple[int, Move | None], Node] = WeakValueDictionary()

    def root(self, seed: int) -> Node:
        return self._nodes.setdefault((seed, None), Node(seed, None, Move()))

    def below(self, node: Node, moves: Iterable[Move]) -> Node:
        for move in moves:
            node = self._nodes.get((id(node), move)) or self._nodes.setdefault(
                (id(node), move), Node(node.seed, node, move)
            )
        return node
