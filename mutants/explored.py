"""Takes a game's model away, has `rig explore` write a suite, and counts the mutants that this suite catches."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mutants.mutant import Mutant, mutants_of
from rig.core.capture import load_trace
from rig.core.errors import CannotRun
from rig.core.trace import Trace
from rig.core.verify import replay_file
from rig.explore.exploration import Exploration
from rig.hunt.hunt import Hunt
from rig.project.games import Project, find_project, project_of
from rig.search.station import Station
from rig.search.workers import Going, run_tasks
from rig.targets.bench import Bench
from rig.targets.open import open_target

GAME = "uno"
GAMES = 2000  # which two cores search in about 50 s. A count, unlike a time, gives the same suite on every machine
LEAST_CAUGHT, LEAST_LINES = 0.8, 0.95

_AMPLE = 3600  # seconds


@dataclass(frozen=True)
class Result:
    tests: int
    ticks: int
    cpu_seconds: float
    lines: tuple[int, int]  # reached, and in all
    caught: list[str]
    missed: list[str]
    false_alarms: list[str]  # equivalent mutants that the suite failed

    @property
    def is_as_expected(self) -> bool:
        enough = len(self.caught) >= LEAST_CAUGHT * (len(self.caught) + len(self.missed))
        return enough and self.lines[0] >= LEAST_LINES * self.lines[1] and not self.false_alarms

    def __str__(self) -> str:
        return (
            f"With no model, `rig explore` wrote {self.tests} captures ({self.ticks:,} ticks) in {GAMES} games and "
            f"{self.cpu_seconds:.0f} s of processor time. They reach {self.lines[0]} of the {self.lines[1]} lines, and "
            f"catch {len(self.caught)} of the {len(self.caught) + len(self.missed)} mutants that change the game. "
            f"Missed: {', '.join(self.missed) or 'none'}. "
            f"Equivalent mutants that failed: {', '.join(self.false_alarms) or 'none'}."
        )


def explore_and_try(jobs: int) -> Result:
    with TemporaryDirectory() as scratch:
        start, project = time.process_time(), find_project(GAME)
        config = replace(project.config, suite=Path(scratch, project.config.suite.name))
        project = project_of(replace(config, model=None))
        hunt = Hunt(project, Bench(), Trace(GAME, 0), Path(scratch, "found"), _AMPLE, jobs=1, most_games=GAMES)
        with Station(project, Bench()) as station:
            exploration = Exploration(hunt, station, {})
            exploration.search()
            exploration.write_suite(Path(scratch))
        seconds, tours = time.process_time() - start, exploration.tours
        if hunt.findings or not exploration.lines:
            raise CannotRun(f"the good firmware of {GAME} fails when it is explored, or names no source lines")
        suite = sorted(tours, key=lambda path: tours[path].trace.ticks)
        mutants = [mutant for mutant in mutants_of(GAME) if not mutant.unseen]
        tasks = [partial(_fails, project, suite, mutant) for mutant in mutants]
        with closing(run_tasks(tasks, jobs, lambda: True)) as results:
            failed = set(results)
    files = list(exploration.lines.files())
    return Result(
        tests=len(suite),
        ticks=sum(tour.trace.ticks for tour in tours.values()),
        cpu_seconds=seconds,
        lines=(sum(file.reached for file in files), sum(file.total for file in files)),
        caught=[one.name for one in mutants if not one.equivalent and one.name in failed],
        missed=[one.name for one in mutants if not one.equivalent and one.name not in failed],
        false_alarms=[one.name for one in mutants if one.equivalent and one.name in failed],
    )


def _fails(project: Project, suite: list[Path], mutant: Mutant, _: Going) -> Iterator[str]:
    """Yields the mutant's name if any test fails on it, or if the rig refuses to run it."""
    with TemporaryDirectory() as scratch, open_target(project, mutant.apply(project, Path(scratch))) as target:
        try:
            if any(replay_file(project.game, path, load_trace(path), target).failure for path in suite):
                yield mutant.name
        except CannotRun:
            yield mutant.name
