"""Runs the suite and a hunt on one mutant, and checks the shrunk trace on both the mutant and the good firmware."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.wire import plug_in
from mutants.mutant import Mutant
from rig.core.errors import CannotRun
from rig.core.session import replay
from rig.core.target import Target
from rig.core.trace import SUFFIX, Trace, read_trace
from rig.core.verdict import Verdict
from rig.hunt.failures import Finding, findings
from rig.hunt.hunt import Hunt
from rig.hunt.runner import Runner
from rig.hunt.shrink import shrink
from rig.project.games import Project, find_project
from rig.search.workers import Going
from rig.targets.bench import Bench
from rig.targets.open import open_target

SECONDS = 60  # in which a mutant must be caught
_SECONDS_IN_VAIN = 10  # for the hunt on a mutant that is not expected to show
_SECONDS_TO_SHRINK = 10


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    suite: str = ""  # the first trace that failed
    hunt: int = 0  # how many games it took, or 0 if it found nothing
    seconds: float = 0  # to the quicker of the two
    finding: Finding | None = None  # shrunk
    is_proof: bool = False  # the shrunk trace fails on the mutant and passes on the good firmware
    refusal: str = ""  # why the rig would not run it
    port: str | None = None  # how it fails over a serial port: empty if it does not, and None if that was not tried

    @property
    def is_caught(self) -> bool:
        return bool(self.refusal or self.is_proof) and self.seconds <= SECONDS

    @property
    def is_as_expected(self) -> bool:
        if self.mutant.equivalent or self.mutant.unseen:
            return not self.finding and not self.refusal and not self.port
        return self.is_caught and self.port != ""


def try_mutant(game: str, mutant: Mutant, _: Going = lambda: True) -> Iterator[Outcome]:
    """Yields one outcome, as a task for `run_tasks` does."""
    project = find_project(game)
    with TemporaryDirectory() as scratch:
        bench = mutant.apply(project, Path(scratch))
        open_target(project, bench).close()  # a mutant that does not build is an error, not a catch
        try:
            outcome = _try(project, mutant, bench, Path(scratch, "found"))
        except CannotRun as error:
            outcome = Outcome(mutant, refusal=str(error))
        yield replace(outcome, port=_try_on_port(project, bench, outcome)) if has_port(project) else outcome


def has_port(project: Project) -> bool:
    return project.config.board.family.emulates_chip


def run_suite(project: Project, target: Target) -> tuple[str, Verdict] | None:
    """The first trace of the suite that fails, shortest first."""
    traces = {path.name.removesuffix(SUFFIX): read_trace(path) for path in project.config.suite.glob(f"*{SUFFIX}")}
    with target:
        for name in sorted(traces, key=lambda name: (traces[name].ticks, name)):
            if (verdict := replay(project.game, traces[name], target)).failure:
                return name, verdict
    return None


def _try_on_port(project: Project, bench: Bench, outcome: Outcome) -> str:
    """Play the trace that shows the mutant in the emulator, and then, if need be, the suite."""
    _, target = plug_in(project, bench)
    try:
        failure = replay(project.game, outcome.finding.trace, target).failure if outcome.finding else None
        if not failure and (failed := run_suite(project, target)):
            failure = failed[1].failure
    except CannotRun:
        return "refused"
    return f"{failure.kind} {failure.subject or ''}".strip() if failure else ""


def _try(project: Project, mutant: Mutant, bench: Bench, out: Path) -> Outcome:
    start = time.monotonic()
    failed = run_suite(project, open_target(project, bench))
    times = [time.monotonic() - start] if failed else []

    seconds = _SECONDS_IN_VAIN if mutant.equivalent or mutant.unseen else SECONDS
    base = Trace(project.game.name, 0)
    hunt = Hunt(project, bench, base, out, seconds, jobs=1, first=True, most_seconds_to_shrink=_SECONDS_TO_SHRINK)
    hunt.run()
    finding = next(iter(hunt.findings.values()), None)
    if finding:
        times.append(hunt.seconds_to_first)
    elif failed:
        finding = findings(project.game, failed[1])[0]
        with Runner(project, bench) as runner:
            *_, finding = finding, *shrink(runner, finding, (), _SECONDS_TO_SHRINK)
    else:
        return Outcome(mutant)
    outcome = Outcome(mutant, failed[0] if failed else "", hunt.games if hunt.findings else 0, min(times), finding)
    return replace(
        outcome, is_proof=_fails(project, finding.trace, bench) and not _fails(project, finding.trace, Bench())
    )


def _fails(project: Project, trace: Trace, bench: Bench) -> bool:
    with open_target(project, bench) as target:
        return replay(project.game, trace, target).failure is not None
