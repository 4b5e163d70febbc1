"""Gathers every test of a pytest run, from every worker, into one result."""

import json
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from rig.core.errors import BadInput, CannotRun, worst
from rig.core.measurements import Measurements
from rig.core.names import is_scenario
from rig.core.text import printable
from rig.report.figures import in_words, most_demanding
from rig.report.results import LCOV_NAME, PAGE_NAME, Outcome, Results, Run, is_page

# What a test has to pass on: JSON, since it may cross from a worker. It is a run, a "status", a "note" or "lines".
RUNS = pytest.StashKey[list[str]]()

_TARGET_OPTIONS = (
    "rig_on",
    "rig_camera",
    "rig_firmware",
    "rig_dumps",
    "rig_game",
    "rig_config",
    "rig_model",
    "rig_board",
    "rig_coverage",
)
_RUNS_NO_TESTS = ("collectonly", "help", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow")
_ENDINGS = {
    pytest.ExitCode.INTERRUPTED: (CannotRun.status, "it was interrupted before all of its tests had run"),
    pytest.ExitCode.INTERNAL_ERROR: (CannotRun.status, "pytest met an internal error"),
    pytest.ExitCode.USAGE_ERROR: (BadInput.status, "pytest refused its command line"),
    pytest.ExitCode.NO_TESTS_COLLECTED: (BadInput.status, "there are no traces, captures or tests to run"),
}
_TESTS_NAMED = 3  # beside a note


def withdraw_page(options: Any) -> None:
    """An earlier run's page must not outlast the start of this one."""
    if not _runs_no_tests(options) and is_page(page := options.rig_out / PAGE_NAME):
        from rig.report.files import ReportFiles

        ReportFiles(page).withdraw()


class Gatherer:
    """`results` is whole once the session has finished. A run that has nothing to do with the rig gets no page."""

    NAME = "tickrig-results"

    def __init__(self, config: pytest.Config) -> None:
        self.results = Results()
        self._option = config.option
        self._page = config.invocation_params.dir / config.option.rig_out / PAGE_NAME
        self._tests: dict[str, Outcome] = {}
        self._used = self._saved = False
        self._in_project = (config.invocation_params.dir / "rig.toml").is_file()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            status = BadInput.status if report.failed else 0
            outcome = Outcome(report.nodeid or "collecting", status, _reason(report), skipped=report.skipped)
            self._tests[outcome.name] = outcome  # every worker reports the same

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A test counts once its call has ended, or its set-up has failed or skipped."""
        passed_on = [json.loads(text) for text in getattr(report, "rig_runs", ())]
        self._used |= bool(passed_on)
        for each in passed_on:
            if "note" in each and each["note"] not in self.results.notes:
                self.results.notes.append(each["note"])
            if "lines" in each:
                self._cover(each["lines"])
        if report.when != "call" and report.passed and not passed_on:
            return
        outcome = self._tests.setdefault(report.nodeid, Outcome(report.nodeid))
        outcome.runs += [each for each in passed_on if "played" in each]
        outcome.seconds += report.duration
        outcome.properties = list(report.user_properties)
        if report.failed:
            outcome.status = worst([outcome.status, *(each.get("status", 0) for each in passed_on)]) or 1
            outcome.skipped = False
        elif report.skipped and not outcome.status:
            outcome.skipped = True
        if not report.passed:
            outcome.message = "\n".join(filter(None, [outcome.message, _reason(report)]))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        results = self.results
        results.outcomes += self._tests.values()
        if exitstatus and not results.status:
            status, message = _ENDINGS.get(exitstatus, (1, f"pytest exited with {exitstatus}"))  # type: ignore[call-overload]
            results.outcomes.append(Outcome("the run", status, message))
        results.notes += self._ignored_options()
        scenarios = [test for name, test in self._tests.items() if is_scenario(Path(name.partition("::")[0]))]
        if exitstatus == pytest.ExitCode.TESTS_FAILED and any(test.status == results.status for test in scenarios):
            session.exitstatus = results.status  # a CI job that moves from wokwi-cli can tell what Tickrig lacks
        concerned = self._used or results.notes or self._in_project or is_page(self._page)
        if concerned and not _runs_no_tests(self._option):
            from rig.report.files import ReportFiles

            self._used, self._saved = True, ReportFiles(self._page).save(results)
            if self._option.rig_coverage:
                ReportFiles(None, lcov=self._page.with_name(LCOV_NAME)).save(results)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._used:
            return
        terminalreporter.section("tickrig")
        for line in (*_tallies(self.results), *_notes(self.results), self.results.summary):
            terminalreporter.line(printable(line))
        if coverage := self.results.coverage:
            terminalreporter.line(printable(f"coverage: {coverage.summary}; {self._option.rig_out / LCOV_NAME}"))
        if self._saved:
            terminalreporter.line(printable(f"report: {self._option.rig_out / PAGE_NAME}"))

    def _cover(self, files: dict[str, list[tuple[int, bool]]]) -> None:
        from rig.coverage import Coverage

        self.results.coverage = self.results.coverage or Coverage()
        self.results.coverage.add({Path(name): dict(lines) for name, lines in files.items()})

    def _ignored_options(self) -> Iterator[str]:
        runs = self.results.runs
        if self.results.status or _runs_no_tests(self._option):
            return
        if self._option.update_goldens and self._used and not any(run.get("goldens") for run in runs):
            yield "--update-goldens had no effect: no test called assert_golden"
        for name in _TARGET_OPTIONS:
            if getattr(self._option, name) and not runs:
                yield f"--{name.replace('_', '-')} had no effect: no test used the device"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if runs := item.stash.get(RUNS, None):
        report.rig_runs = runs[:]  # type: ignore[attr-defined]
        runs.clear()
    return report


def _runs_no_tests(options: Any) -> bool:
    return any(getattr(options, name, None) for name in _RUNS_NO_TESTS)


def _reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    if hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail}".rstrip(": ")
    return report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext


def _tallies(results: Results) -> Iterator[str]:
    """A run that was right as far as it went is no match if its test then failed on bad input, say."""
    groups: dict[tuple[str, str, str], list[Run]] = {}
    cut_short = [outcome for outcome in results.outcomes if outcome.status and outcome.runs]
    unfinished = {id(outcome.runs[-1]) for outcome in cut_short}
    for run in results.runs:
        groups.setdefault((run["game"], run["origin"], ", ".join(run["observed"]) or "nothing"), []).append(run)
    for (game, origin, observed), group in groups.items():
        matched = sum(not run["status"] and id(run) not in unfinished for run in group)
        counts = f"{sum(run['ticks'] for run in group):,} ticks, {sum(run['screens'] for run in group):,} screens"
        word = "match" if any(run["screens"] for run in group) else "pass"
        yield f"{game}: {matched} of {len(group)} {word} ({counts}); on: {origin}; observed: {observed}"
        if measured := in_words(most_demanding(Measurements(**run["measurements"]) for run in group)):
            yield f"  measured, at worst: {measured}"


def _notes(results: Results) -> Iterator[str]:
    """Each note of a run that passed, once. A failure's message has its own."""
    tests: dict[str, list[str]] = {note: [] for note in results.notes}
    for run in results.runs:
        unjudged = [] if run["screens"] else ["no screen was compared with a model, a capture or a golden"]
        for note in () if run["status"] else (*run["notes"], *unjudged):
            tests.setdefault(note, []).append(run["name"])
    for note, names in tests.items():
        names = list(dict.fromkeys(names))
        more = f" and {len(names) - _TESTS_NAMED} more" if len(names) > _TESTS_NAMED else ""
        yield f"note: {note}" + (f" ({', '.join(names[:_TESTS_NAMED])}{more})" if names else "")
