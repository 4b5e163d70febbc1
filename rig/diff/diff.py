"""A whole comparison of two builds: search for differences, and shrink each."""

import math
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from rig.core.errors import CannotRun
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.diff.builds import Build
from rig.diff.changes import Changes, find_changes
from rig.diff.costs import Costs
from rig.diff.searcher import Difference, Judge, News, Sorter, compare_builds
from rig.diff.station import PairStation, comparable
from rig.diff.timing import firm_difference
from rig.hunt.failures import findings, is_unjudged, size
from rig.hunt.runner import Runner
from rig.hunt.shrink import shrink
from rig.project.games import Project
from rig.search.parallel import jobs_for, run_search
from rig.search.plan import Plan
from rig.search.workers import Going, run_tasks

MOST_DIFFERENCES = 5
_SUITE_SHARE = 0.5  # of the time, at most
_SEARCH_SHARE = 0.6  # once there is something to shrink
_LEAST_SHRINK_SHARE = 0.2  # which a late find may add


@dataclass
class Diff:
    """Call `run` or `replay`. The fields from `changes` on hold what has been seen, even if it is interrupted."""

    project: Project
    old: Build
    new: Build
    suite: Sequence[Trace] = ()  # which is played on both before the search
    seconds: float = 30
    seed: int = 0
    jobs: int | None = None
    first: bool = False  # stop searching at the first difference
    most_seconds_to_shrink: float = math.inf
    clock: Callable[[], float] = time.monotonic

    changes: Changes | None = None
    differences: dict[Hashable, Difference] = field(default_factory=dict)
    parted: Verdict | None = None  # the shortest run on which the builds differ, and timing may be why
    unseen: Failure | None = None  # why some run could not be judged
    shared_fault: Failure | None = None
    runs: int = 0
    played: int = 0  # traces of the suite
    ticks: int = 0
    has_seen: bool = False  # a picture, in a run that went well
    pressed: set[str] = field(default_factory=set)
    addresses: set[int] = field(default_factory=set)  # of the new build's code, that ran
    costs: tuple[Costs, Costs] = field(default_factory=lambda: (Costs(), Costs()))
    seconds_to_first: float = math.inf
    _started: float = math.inf
    _sorter: Sorter = field(default_factory=Sorter)

    @property
    def elapsed(self) -> float:
        """Seconds since both builds were ready."""
        return max(0, self.clock() - self._started)

    @property
    def status(self) -> int:
        return 1 if self.differences else CannotRun.status if self.parted or self.unseen else 0

    def run(self, progress: Callable[[], None] = lambda: None) -> None:
        if not self.project.config.board.family.is_page:
            self.changes = find_changes(self.project.config, self.old.firmware, self.new.firmware)
        jobs = jobs_for(self.new.bench, self.jobs)
        for stage in (self._search, self._shrink):
            with closing(stage(jobs)) as steps:
                for _ in steps:
                    progress()
        self._check_pass(self.project.game.buttons)

    def replay(self, trace: Trace) -> None:
        """Judge one trace: its last tick, where one that a search wrote has its difference, and then the whole."""
        self._started = self.clock()
        with PairStation(comparable(self.project, trace.settings), self.new.bench, self.old.bench) as station:
            news = Judge().play(station, trace, lambda: True)
            if news.verdict.failure and news.verdict.failure.tick < trace.ticks:
                end = Failure(Kind.MISMATCH, trace.ticks, "")
                station.tolerance.lag = 0
                if firm := firm_difference(station, Verdict(trace, station.pair.origin, (), 0, end)):
                    news.difference = Difference(findings(station.game, firm)[0], station.tolerance)
        self._count(news)
        self._check_pass(())

    def _check_pass(self, buttons: Sequence[str]) -> None:
        if self.status:
            return
        if not self.has_seen:
            why = self.shared_fault.message if self.shared_fault else "neither showed a picture in the time allowed"
            raise CannotRun(f"the builds could not be compared: {why}")
        if unpressed := [name for name in buttons if name not in self.pressed]:
            raise CannotRun(f"the search ended before it had pressed {', '.join(unpressed)}; give it more --seconds")

    def _search(self, jobs: int) -> Generator[None, None, None]:
        def going() -> bool:
            if len(self.differences) >= (1 if self.first else MOST_DIFFERENCES):
                return False
            return self.elapsed < self.seconds * (_SEARCH_SHARE if self.differences else 1)

        project, goals = comparable(self.project), self.changes.addresses if self.changes else frozenset[int]()
        start = Trace(project.game.name, 0, project.game.seeds[0])
        plan = Plan(project, self.new.bench, start, self.seed, self.old.bench, goals, PairStation)
        suite = sorted(self.suite, key=lambda trace: trace.ticks)
        task = partial(compare_builds, suite, self.seconds * _SUITE_SHARE, self.clock, jobs)
        with closing(run_search(plan, task, jobs, going)) as messages:
            for news in messages:
                self._started = min(self._started, self.clock())
                if news:
                    self._count(news)
                yield

    def _shrink(self, jobs: int) -> Generator[None, None, None]:
        if not self.differences or not self.most_seconds_to_shrink:
            return
        left = max(self.seconds - self.elapsed, self.seconds * _LEAST_SHRINK_SHARE)
        each = min(left, self.most_seconds_to_shrink) / math.ceil(len(self.differences) / jobs)
        tasks = [partial(_shrink, self.project, self.old, self.new, *item, each) for item in self.differences.items()]
        with closing(run_tasks(tasks, min(jobs, len(tasks)), lambda: True)) as gains:
            for key, smaller in gains:
                self.differences[key] = smaller
                yield
        shrunk, self.differences = self.differences, {}
        for found in shrunk.values():  # two may have shrunk to one
            self._keep(found)

    def _count(self, news: News) -> None:
        verdict, failure = news.verdict, news.verdict.failure
        self.runs += 1
        self.played += news.is_suite
        self.ticks += news.ticks
        self.addresses |= news.addresses
        self.pressed.update(*(held for _, held in verdict.trace.buttons))
        self.has_seen |= not failure and (verdict.screens > 0 or not self.project.game.has_screen)
        for total, costs in zip(self.costs, news.costs, strict=True):
            total.add(costs)
        if failure and failure.kind is Kind.LOST:
            self.shared_fault = self.shared_fault or failure
        elif failure and failure.kind is Kind.UNSEEN and not is_unjudged(verdict):
            self.unseen = self.unseen or failure
        if news.parted and (not self.parted or size(news.parted.trace) < size(self.parted.trace)):
            self.parted = news.parted
        if news.difference:
            self._keep(news.difference)
            self.seconds_to_first = min(self.seconds_to_first, self.elapsed)

    def _keep(self, found: Difference) -> None:
        held = self.differences.get(key := self._sorter.key(found.finding))
        if not held or size(found.finding.trace) < size(held.finding.trace):
            self.differences[key] = found


def _shrink(
    project: Project, old: Build, new: Build, key: Hashable, found: Difference, seconds: float, going: Going
) -> Iterator[tuple[Hashable, Difference]]:
    """A shorter trace may slip from a firm difference to one of timing, so the gains are judged, smallest first."""
    finding = found.finding
    project = comparable(project, finding.trace.settings)
    with PairStation(project, new.bench, old.bench, found.tolerance) as station:
        runner = Runner(project, new.bench, station=station)
        settled = finding.trace.cut(finding.trace.ticks + found.tolerance.lag)
        gains = [
            gain
            for start in runner.replay(settled, going).findings
            for gain in (start, *shrink(runner, start, settled.settings, seconds, going))
        ]
        while gains and going():
            firm = firm_difference(station, gains[-1].verdict) if gains[-1].status == 1 else None
            if firm and size(firm.trace) < size(finding.trace):
                yield key, found._replace(finding=findings(project.game, firm)[0])
                return
            del gains[len(gains) // 2 :]
