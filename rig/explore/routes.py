"""Turns the states that were chosen, and some free play, into the traces that may become tests."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from random import Random

from rig.core.trace import Trace
from rig.explore.cover import Cover
from rig.hunt.hunt import Hunt
from rig.search.chase import Chase
from rig.search.presses import free_play
from rig.search.station import Station
from rig.search.tree import Move, Node, Tree
from rig.search.walker import Walker

_SHORT = 5000  # ticks
_FREE_PLAY, _CHASE = 200, 400  # moves


class Routes:
    """Record each trace before asking for the next, which depends on what the suite still lacks."""

    def __init__(self, station: Station, hunt: Hunt, cover: Cover, chase: Chase | None) -> None:
        self._station, self._cover, self._chase = station, cover, chase
        self._walker, self._tree, self._random = Walker(station, hunt.base), Tree(), Random(hunt.seed)

    def traces(self) -> Iterator[Trace]:
        """Free play comes before the long ways to rare screens, as it often shows those screens too."""
        cover, seeds = self._cover, self._station.game.seeds
        yield from map(self._trace, cover.covering_tests(_SHORT))
        for seed in dict.fromkeys([seeds[-1], seeds[0], self._random.choice(seeds)]):
            chase = self._chase.moves(self._walker.variables, self._random) if self._chase else ()
            yield from self._played_on(self._tree.root(seed), islice(chase, _CHASE))
        yield from map(self._trace, cover.covering_tests())
        for state in cover.long_tests():
            yield from self._played_on(state, ())

    def _played_on(self, start: Node, moves: Iterable[Move]) -> Iterator[Trace]:
        """These moves and then free play, as far as the suite has room."""
        if (room := self._cover.room()) >= _FREE_PLAY:
            free = islice(free_play(self._station.game.buttons, self._random), _FREE_PLAY)
            trace = self._trace(start, chain(moves, free), room)
            yield trace.cut(min(trace.ticks, room))

    def _trace(self, start: Node, moves: Iterable[Move] = (), most_ticks: int = 0) -> Trace:
        walker = self._walker
        walker.go_to(start, lambda: True)
        for move in walker.while_running(moves):
            if walker.session.tick >= most_ticks:
                break
            walker.step(self._tree.below(walker.node, [move]), lambda: True)
        self._station.recover(walker.session)
        return walker.session.trace()
