"""The states that a search has found, each of which a test might lead to."""

from dataclasses import dataclass

from rig.search.chase import Chase
from rig.search.plan import Discovery, Novelty
from rig.search.screens import ScreenKinds, Thumbnail, thumbnail
from rig.search.tree import Node, Tree

MOST_KINDS = 24

_MOST_CANDIDATES = 10_000  # after which only new code makes one


@dataclass(frozen=True, eq=False)
class Candidate:
    node: Node
    ticks: int
    reached: int  # a bit for each edge on the way
    thumbnail: Thumbnail | None
    has_only_buttons: bool


class Candidates:
    def __init__(self) -> None:
        self.by_node: dict[Node, Candidate] = {}
        self.kinds = ScreenKinds(MOST_KINDS)
        self.chase: Chase | None = None  # the one that has set most records
        self._tree = Tree()

    def add(self, found: Discovery) -> None:
        if found.chase and (not self.chase or found.chase.records >= self.chase.records):
            self.chase = found.chase
        if len(self.by_node) >= _MOST_CANDIDATES and Novelty.CODE not in found.novelties:
            return
        seed, moves = found.path
        node = self._tree.below(self._tree.root(seed), moves)
        small = thumbnail(found.screen) if found.screen else None
        if found.screen:
            self.kinds.add(found.screen)
        has_only_buttons = not any(move.value or move.serial or move.reboot for move in moves)
        self.by_node[node] = Candidate(node, found.ticks, found.reached, small, has_only_buttons)
