"""A whole hunt: search, shrink what was found, and keep each failure as a trace."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from rig.core.errors import CannotRun, CannotWrite, worst
from rig.core.game import hooks_of
from rig.core.output import spare_folder, write_new, write_output
from rig.core.target import Origin
from rig.core.trace import SUFFIX, Trace
from rig.hunt.failures import FailureSignature, Finding, is_unjudged, size
from rig.hunt.runner import Run, Runner
from rig.hunt.searcher import hunt_games
from rig.hunt.shrink import shrink
from rig.project.games import Project
from rig.search.parallel import jobs_for, run_search
from rig.search.plan import Discovery, Plan
from rig.search.workers import Going, run_tasks
from rig.targets.bench import Bench

MOST_WAYS = 8
_SEARCH_SHARE = 0.6  # of the time, once there is something to shrink
_LEAST_SHRINK_SHARE = 0.2  # of the time, which a late find may add


@dataclass
class Hunt:
    """What `rig hunt` does, as docs/hunting.md shows. The fields up to `explorer` are its options.

    Call `run`, which saves each failure in `out`, and raises a RigError of status 3 if it could judge nothing.
    Then read `status` and `paths`. The fields from `origin` on hold what has been seen, even if it is interrupted.
    """

    project: Project
    bench: Bench
    base: Trace  # the settings that every game has
    out: Path
    seconds: float = 30
    seed: int = 0
    jobs: int | None = None  # by default, one for each core
    most_games: int | None = None
    first: bool = False  # stop searching at the first find
    most_seconds_to_shrink: float = math.inf
    explorer: Callable[[Discovery], None] | None = None  # is told of each new state, and a model's players stay out

    origin: Origin | None = None
    games: int = 0
    ticks: int = 0
    screens: int = 0
    edges: set[int] = field(default_factory=set)  # of the firmware's code, that the search reached
    tick_ms: float | None = None  # of a typical tick
    observed: dict[str, None] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)
    situations: dict[str, bool] = field(default_factory=dict)  # whether each was reached
    known_bugs: dict[str, None] = field(default_factory=dict)  # met on a device, which is right to have them
    notes: dict[str, None] = field(default_factory=dict)
    findings: dict[FailureSignature, Finding] = field(default_factory=dict)
    paths: dict[FailureSignature, Path] = field(default_factory=dict)
    seconds_to_first: float = math.inf
    _started: float = math.inf
    _ended: float = math.inf
    _unjudged: str | None = None  # why no game so far has passed

    def run(self, progress: Callable[[], None] = lambda: None) -> None:
        """Search, and shrink what was found. `progress` is called now and then."""
        game, bench = self.project.game, self.bench
        model = game.new_model(self.base.seed, self.base.settings) if game.model or bench.on == "model" else None
        if bench.on == "model" and not hooks_of(model).rules:
            raise CannotRun(f"the model of {game.name!r} declares no rules, so on it alone there is nothing to judge")
        if model is None and not self.explorer:
            self.notes["the game has no model, so no screen was compared: this hunt looks for crashes and hangs"] = None
        self.situations = dict.fromkeys(hooks_of(model).situations, False)
        jobs = jobs_for(bench, self.jobs)
        if jobs < (self.jobs or 1):
            self.notes["--jobs had no effect: a board or a camera serves one worker"] = None
        for stage in (self._search, self._shrink):
            with closing(stage(jobs)) as steps:
                for _ in steps:
                    progress()
        self._ended = time.monotonic()
        if not self.findings and not (self.ticks and (self.screens or model is None)):
            raise CannotRun("the hunt ended before it had judged anything; give it more --seconds")
        if not self.findings and self._unjudged:
            raise CannotRun(f"the hunt could judge none of its games: {self._unjudged}")
        if not self.findings and (unpressed := [name for name in game.buttons if name not in self.pressed]):
            raise CannotRun(f"the hunt ended before it had pressed {', '.join(unpressed)}; give it more --seconds")

    @property
    def elapsed(self) -> float:
        """Seconds since a target was first ready: a build does not count."""
        return max(0, min(time.monotonic(), self._ended) - self._started)

    @property
    def status(self) -> int:
        """The exit status of `rig hunt`: 0 if nothing was found."""
        return worst(finding.status for finding in self.findings.values())

    def situations_that(self, reached: bool) -> list[str]:
        """The names of the model's situations that were reached, or of those that were not."""
        return [name for name in self.situations if self.situations[name] == reached]

    def add(self, finding: Finding) -> None:
        """Keep a failure, if it is of a new way or smaller than the last of its way."""
        held = self.findings.get(finding.signature)
        if finding.known and self.bench.on != "model":
            self.known_bugs[finding.known] = None
        elif not held and len(self.findings) == MOST_WAYS:
            self.notes[f"it failed in more than {MOST_WAYS} ways; mend these and hunt again"] = None
        elif not held or size(finding.trace) < size(held.trace):
            self._keep(finding)

    def _search(self, jobs: int) -> Generator[None, None, None]:
        def going() -> bool:
            return self.elapsed < self.seconds * (1 if not self.findings else 0 if self.first else _SEARCH_SHARE)

        plan = Plan(self.project, self.bench, self.base, self.seed, reports_discoveries=bool(self.explorer))
        task = partial(hunt_games, self.most_games, jobs)
        # A model's players take long turns, for which workers that share their states would have to wait.
        shared = bool(self.explorer) or not self.project.game.model
        with closing(run_search(plan, task, jobs, going, shared=shared)) as messages:
            for message in messages:
                self._started = min(self._started, time.monotonic())
                if isinstance(message, Run):
                    self._count(message)
                elif message:
                    self.notes[message] = None
                yield

    def _shrink(self, jobs: int) -> Generator[None, None, None]:
        if not self.findings:
            return
        left = max(self.seconds - self.elapsed, self.seconds * _LEAST_SHRINK_SHARE)
        each = min(left, self.most_seconds_to_shrink) / math.ceil(len(self.findings) / jobs)
        tasks = [partial(_shrink, self.project, self.bench, self.base, one, each) for one in self.findings.values()]
        with closing(run_tasks(tasks, min(jobs, len(tasks)), lambda: True)) as gains:
            for gain in gains:
                self._keep(gain)
                yield

    def _count(self, run: Run) -> None:
        verdict = run.verdict
        self.origin = verdict.origin
        if self._unjudged or not self.games:
            self._unjudged = verdict.failure.message if verdict.failure and is_unjudged(verdict) else None
        self.games += 1
        self.ticks += run.ticks
        self.screens += run.screens
        self.edges |= run.edges
        for found in run.discoveries:
            assert self.explorer
            self.explorer(found)
        self.tick_ms = self.tick_ms or verdict.measurements.tick_ms
        self.pressed.update(run.pressed, *(held for _, held in verdict.trace.buttons))
        self.observed.update(dict.fromkeys(verdict.observed))
        self.situations.update(dict.fromkeys(run.reached, True))
        for finding in run.findings:
            self.add(finding)

    def _keep(self, finding: Finding) -> None:
        text = finding.described(f"Found by a hunt with seed {self.seed}.").text()
        if finding.signature in self.paths:
            write_output(self.paths[finding.signature], text, force=True)
        else:
            try:
                self.paths[finding.signature] = write_new(self.out, finding.name, SUFFIX, text)
            except CannotWrite as error:
                self.notes[f"{error}, so the traces are in a temporary folder"] = None
                self.out = spare_folder()
                self.paths[finding.signature] = write_new(self.out, finding.name, SUFFIX, text)
        self.findings[finding.signature] = finding
        self.seconds_to_first = min(self.seconds_to_first, self.elapsed)


def _shrink(
    project: Project, bench: Bench, base: Trace, found: Finding, seconds: float, going: Going
) -> Iterator[Finding]:
    end = time.monotonic() + seconds

    def in_time() -> bool:
        return time.monotonic() < end and going()

    with Runner(project, bench) as runner:
        if any(again.signature == found.signature for again in runner.replay(found.trace, in_time).findings):
            yield from shrink(runner, found, base.settings, end - time.monotonic(), going)
        elif in_time():
            yield replace(found, repeats=False)
