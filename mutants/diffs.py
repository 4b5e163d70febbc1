"""`rig diff` on the Uno's mutants, with no model: which it tells from the good firmware, and which it must not."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mutants.mutant import Mutant
from rig.core.errors import CannotRun
from rig.core.trace import Trace
from rig.diff.builds import Build
from rig.diff.diff import Diff
from rig.diff.suite import suite_of
from rig.project.games import Project, find_project, project_of
from rig.search.workers import Going

GAME = "uno"
CPU_SECONDS = 120  # which is 60 s on two cores
CPU_SECONDS_IN_VAIN = 5  # for a mutant that must show no difference
TARGET = 0.9  # of the mutants that change the game
OPTIMISED = Mutant(
    "built-with-O2",
    "build",
    "platformio.ini",
    "build_flags =",
    "build_unflags = -Os\nbuild_flags = -O2",
    equivalent="it is the same source.",
)


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    status: int
    seconds: float  # of CPU time, to the first difference or the end
    words: str  # the difference, or how much of the changed code was reached
    by_suite: bool = False  # the search alone missed it

    @property
    def changes_the_game(self) -> bool:
        return not (self.mutant.equivalent or self.mutant.unseen)


def try_mutant(mutant: Mutant, seconds: float, _: Going = lambda: True) -> Iterator[Outcome]:
    """The search alone comes first. Where that misses, the suite is given too, as it is by `rig diff`."""
    project = project_of(replace(find_project(GAME).config, model=None))
    with TemporaryDirectory() as scratch:
        new = Build(mutant.name, mutant.apply(project, Path(scratch)).firmware_of(project))
        if mutant.equivalent or mutant.unseen:
            yield _compare(project, mutant, new, (), min(seconds, CPU_SECONDS_IN_VAIN))
        elif (outcome := _compare(project, mutant, new, (), seconds)).status == 1:
            yield outcome
        else:
            yield replace(_compare(project, mutant, new, suite_of(project), CPU_SECONDS), by_suite=True)


def _compare(project: Project, mutant: Mutant, new: Build, suite: Sequence[Trace], seconds: float) -> Outcome:
    old = Build(GAME, project.config.firmware)
    diff = Diff(
        project, old, new, suite, seconds, jobs=1, first=True, most_seconds_to_shrink=0, clock=time.process_time
    )
    try:
        diff.run(lambda: _stop_after(diff))
    except CannotRun as error:
        return Outcome(mutant, error.status, diff.elapsed, str(error))
    for found in diff.differences.values():
        failure = found.finding.failure
        return Outcome(
            mutant, 1, diff.seconds_to_first, f"tick {failure.tick}: {re.split('[,;:] ', failure.message)[0]}"
        )
    assert diff.changes
    total = len(diff.changes.pieces)
    reached = f"reached {total - len(diff.changes.missed(diff.addresses))} of {total} changed {diff.changes.unit}s"
    return Outcome(mutant, diff.status, diff.elapsed, reached)


def _stop_after(diff: Diff) -> None:
    """The search has had its turn, so it ends with the suite."""
    if diff.suite and diff.played == len(diff.suite):
        diff.seconds = 0


def row(outcome: Outcome) -> Sequence[str]:
    mutant = outcome.mutant
    kind = "equivalent" if mutant.equivalent else "not seen" if mutant.unseen else mutant.kind
    by = "" if outcome.status != 1 else "suite" if outcome.by_suite else "search"
    return mutant.name, kind, str(outcome.status), by, f"{outcome.seconds:.1f}", outcome.words


def section(outcomes: Sequence[Outcome], seconds: float) -> str:
    """It lists only the mutants that change the game, and that the search alone missed."""
    hard = [outcome for outcome in outcomes if outcome.by_suite]
    rows = [("mutant", "kind", "exit", "found by", "CPU s", "what it says"), ["---"] * 6, *map(row, hard)]
    return "\n".join(["", summary(outcomes, seconds), "", *(f"| {' | '.join(cells)} |" for cells in rows)])


def summary(outcomes: Sequence[Outcome], seconds: float) -> str:
    faulty, others = ([one for one in outcomes if one.changes_the_game == wanted] for wanted in (True, False))
    told = [one for one in faulty if one.status == 1]
    return (
        f"{len(told)} of the {len(faulty)} that change the game were told from the good firmware: "
        f"{sum(not one.by_suite for one in told)} by the search alone, in {seconds:g} s of CPU time at most, and the "
        f"rest by the suite's traces. Of the {len(others)} others, {sum(not one.status for one in others)} showed no "
        f"difference in {min(seconds, CPU_SECONDS_IN_VAIN):g} s."
    )


def is_as_expected(outcomes: Sequence[Outcome]) -> bool:
    faulty = [one.status == 1 for one in outcomes if one.changes_the_game]
    return sum(faulty) >= TARGET * len(faulty) and not any(one.status for one in outcomes if not one.changes_the_game)
