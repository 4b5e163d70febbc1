"""Lets the search and the shrinker run a pair of builds."""

from collections.abc import Sequence
from dataclasses import replace

from rig.core.checks.check import Check, Summary
from rig.core.measurements import Budget
from rig.core.session import Observer, Session
from rig.core.target import Sight, Target
from rig.core.trace import Settings, Trace
from rig.core.verdict import Failure
from rig.diff.pair import Pair
from rig.diff.sights import Tolerance
from rig.project.games import Project
from rig.search.station import Station
from rig.targets.bench import Bench


def comparable(project: Project, settings: Settings | None = None) -> Project:
    """With no model and no budget, which judge one build alone. It takes these settings, and no others."""
    limits = replace(project.game.limits, budget=Budget())
    return replace(project, game=replace(project.game, model=None, defaults=dict(settings or {}), limits=limits))


class PairStation(Station):
    """Its one target is a `Pair`, whose old build is `reference`."""

    pair: Pair

    def __init__(
        self, project: Project, bench: Bench, reference: Bench | None = None, tolerance: Tolerance | None = None
    ) -> None:
        self.bench, self.tolerance = bench, tolerance or Tolerance()
        super().__init__(project, bench, reference)

    def sides(self) -> list[Target]:
        if not self._open:
            new, old = super().sides()
            self.pair = Pair(self.game, old, new, self.tolerance)
        return [self.pair]

    def boot(self, start: Trace, observers: Sequence[Observer] = ()) -> Session:
        start = replace(start.cut(0), description="", expect=(), breaks=None)
        return Session(self.game, self.target, start, observers=observers, checks=[_Alike(self.pair)])


class _Alike(Check):
    def __init__(self, pair: Pair) -> None:
        self._pair = pair

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        return self._pair.standing.difference

    def conclude(self, summary: Summary) -> None:
        summary.screens = self._pair.standing.screens
