"""Gathers the verdicts of a pytest run, from every worker, into one report."""

import json
from collections.abc import Generator
from typing import Any

import pytest

# What a test has to pass on: JSON, since it may cross from a worker. A run with no "played" has only a status.
RUNS = pytest.StashKey[list[str]]()


class Results:
    NAME = "tickrig-results"

    def __init__(self, config: pytest.Config) -> None:
        self._report = config.option.rig_out / "report.html"
        self.runs: list[dict[str, Any]] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.runs += map(json.loads, getattr(report, "rig_runs", ()))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not (runs := [run for run in self.runs if "played" in run]):
            return
        from rig.core.text import printable
        from rig.report.html import write_report

        write_report(self._report, runs)
        terminalreporter.section("tickrig")
        groups: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
        for run in runs:
            groups.setdefault((run["game"], run["origin"], ", ".join(run["observed"]) or "nothing"), []).append(run)
        for (game, origin, observed), group in groups.items():
            matched = sum(not run["status"] for run in group)
            counts = f"{sum(run['ticks'] for run in group):,} ticks, {sum(run['screens'] for run in group):,} screens"
            line = f"{game}: {matched} of {len(group)} match ({counts}); on: {origin}; observed: {observed}"
            terminalreporter.line(printable(line))
        terminalreporter.line(f"report: {self._report}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if runs := item.stash.get(RUNS, None):
        report.rig_runs = runs[:]  # type: ignore[attr-defined]
        runs.clear()
    return report
