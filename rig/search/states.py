"""The combinations of steady bytes that have been met, and which of them have yet to be surveyed."""

import heapq
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rig.search.tree import Node

Mask = NDArray[np.bool_]

_MOST_KEYS = 200_000
_MOST_EXAMPLES, _MOST_BYTES = 4000, 16 << 20
_EXAMPLES_FOR_A_MOVE = 10  # that may be sorted afresh, on average


@dataclass(order=True, slots=True)
class _Example:
    surveys: int
    depth: int
    node: Node = field(compare=False)
    variables: bytes = field(compare=False)


class States:
    """Which bytes are steady is learnt as the search goes on. Two states may then turn out to be one."""

    def __init__(self) -> None:
        self._keys: set[int] = set()
        self._examples: dict[int, _Example] = {}  # by key, while there is room
        self._queue: list[_Example] = []
        self._mask: Mask | None = None
        self._credit = 0

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def can_survey(self) -> bool:
        return bool(self._queue)

    def add(self, variables: bytes, node: Node | None, steady: Callable[[], Mask] | None = None) -> bool:
        """Whether the state is new. With a node, it is due a survey. Without `steady`, every byte counts."""
        self._credit += _EXAMPLES_FOR_A_MOVE
        if steady and self._credit >= len(self._examples):
            self._credit = 0
            self._sort_afresh(steady())
        if len(self._keys) == _MOST_KEYS:
            self._keys.clear()
        key = self._key(variables)
        is_new = key not in self._keys
        self._keys.add(key)
        if node and (known := self._examples.get(key)):
            known.node = min(known.node, node, key=lambda one: one.depth)
        elif node and len(self._examples) < min(_MOST_EXAMPLES, _MOST_BYTES // len(variables)):
            self._examples[key] = _Example(0, node.depth, node, variables)
            heapq.heappush(self._queue, self._examples[key])
        return is_new

    def next_to_survey(self) -> tuple[Node, int]:
        """Of those with the fewest surveys, the nearest to power-on; and how many it has had."""
        example = heapq.heappop(self._queue)
        example.surveys += 1
        heapq.heappush(self._queue, example)
        return example.node, example.surveys - 1

    def _sort_afresh(self, mask: Mask) -> None:
        if self._mask is not None and np.array_equal(mask, self._mask):
            return
        self._mask, self._examples = mask, {}
        for example in sorted(self._queue, key=lambda one: (-one.surveys, one.depth)):
            self._examples.setdefault(self._key(example.variables), example)
        self._keys, self._queue = set(self._examples), sorted(self._examples.values())

    def _key(self, variables: bytes) -> int:
        return zlib.crc32(variables if self._mask is None else np.frombuffer(variables, np.uint8)[self._mask].tobytes())
