"""One worker's part: it plays its share of the suite, searches, and judges each run on which the builds part."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rig.core.capabilities import Covered, optional
from rig.core.trace import Trace
from rig.core.verdict import Kind, Verdict
from rig.diff.costs import Costs
from rig.diff.sights import EVENTS, FLICKER, WAITS, Tolerance
from rig.diff.station import PairStation, comparable
from rig.diff.timing import firm_difference
from rig.hunt.failures import Finding, findings
from rig.hunt.runner import Runner
from rig.search.engine import Search
from rig.search.screens import ScreenKinds, thumbnail
from rig.search.workers import Going

LAG = 10  # ticks by which one build may trail the other, once they are known to keep different time
_MOST_KINDS = 512


class Difference(NamedTuple):
    finding: Finding  # firm, and from a fresh boot
    tolerance: Tolerance  # what was being passed over when it was found


@dataclass
class News:
    """What one run has added."""

    verdict: Verdict
    ticks: int
    addresses: set[int]  # of the new build's code, that ran for the first time
    costs: Sequence[Costs]
    is_suite: bool = False
    difference: Difference | None = None
    parted: Verdict | None = None  # the builds differ here, and timing may be why


class Sorter:
    """Two differences count as one if they are in the same thing, on the same kind of screen."""

    def __init__(self) -> None:
        self._kinds = ScreenKinds(_MOST_KINDS)

    def key(self, finding: Finding) -> Hashable:
        failure = finding.failure
        if failure.kind is not Kind.MISMATCH:
            return finding.signature
        if failure.subject in (WAITS, EVENTS, FLICKER) or not failure.expected:
            return failure.subject
        self._kinds.add(failure.expected)
        return self._kinds.kind_of(thumbnail(failure.expected))


def compare_builds(
    suite: Sequence[Trace], suite_seconds: float, clock: Callable[[], float], lanes: int, search: Search, going: Going
) -> Iterator[News | None]:
    """The first thing that it yields is None, to say that both builds are ready."""
    yield None
    plan, station = search.plan, search.station
    assert isinstance(station, PairStation)
    judge, end = Judge(), clock() + suite_seconds
    for trace in suite[search.lane :: lanes]:
        if not going() or clock() > end:
            break
        if not trace.settings:
            yield judge.play(station, trace, going)
            continue
        with PairStation(
            comparable(plan.project, trace.settings), plan.bench, plan.reference, station.tolerance
        ) as own:
            yield judge.play(own, trace, going)
    for run in search.runs(going):
        yield judge.news(station, run.verdict, run.ticks, run.edges)


class Judge:
    def __init__(self) -> None:
        self._sorter, self._known = Sorter(), set[Hashable]()
        self._resting_until = 0.0

    def play(self, station: PairStation, trace: Trace, going: Going) -> News:
        covered: Covered | None = optional(station.target, Covered)
        if covered:
            covered.take_hits()
        verdict = Runner(station.project, station.bench, station=station).replay(trace, going).verdict
        edges = covered.take_hits().nonzero()[0].tolist() if covered else []
        return replace(self.news(station, verdict, verdict.trace.ticks, edges), is_suite=True)

    def news(self, station: PairStation, verdict: Verdict, ticks: int, edges: Iterable[int]) -> News:
        pair, tolerance = station.pair, station.tolerance
        covered: Covered | None = optional(pair, Covered)
        news = News(verdict, ticks, covered.addresses_of(edges) if covered else set(), pair.costs)
        pair.costs = Costs(), Costs()
        if verdict.status != 1 or not self._is_worth_judging(findings(station.game, verdict)[0]):
            return news
        began = time.monotonic()
        if firm := firm_difference(station, verdict):
            finding = findings(station.game, firm)[0]
            news.difference = Difference(finding, tolerance.copy())
            tolerance.learn(finding.failure)
            self._known |= {self._sorter.key(one) for one in (finding, *findings(station.game, verdict))}
        else:
            news.parted, tolerance.lag = verdict, LAG
            self._resting_until = 2 * time.monotonic() - began
        return news

    def _is_worth_judging(self, finding: Finding) -> bool:
        """Judging takes many runs. Once it has been in vain, which the result then says, it gets half of the time."""
        if time.monotonic() < self._resting_until:
            return False
        return self._sorter.key(finding) not in self._known
