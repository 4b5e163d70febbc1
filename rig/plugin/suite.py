"""Runs suites through the plugin, for `rig demo` and `rig hil`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import click
import pytest

from rig.core.errors import BadInput, CannotRun
from rig.core.text import printable
from rig.plugin.results import Gatherer
from rig.report.files import ReportFiles
from rig.report.results import Results

_GATHERING: ContextVar[Results] = ContextVar("the results of the enclosing fresh_report")


@contextmanager
def fresh_report(out: Path) -> Iterator[Results]:
    """However the block ends, `out` gets a report.html and a junit.xml: of every suite run in it, and of any error."""
    if results := _GATHERING.get(None):
        yield results
        return
    with ReportFiles.in_folder(out).gathering("the run") as results:
        token = _GATHERING.set(results)
        try:
            yield results
        finally:
            _GATHERING.reset(token)


def run_suites(paths: Sequence[Path], out: Path, options: Sequence[str]) -> int:
    """Run the suites on a device, the emulator unless `options` name another, and return the rig's exit status."""
    with fresh_report(out) as results:
        for path in paths:
            if not path.exists():
                raise BadInput(f"there is no suite at {path}: put traces, captures or pytest tests there")
        if not any(option.startswith("--rig-on") for option in options):
            options = [*options, "--rig-on=emulator"]  # with no target named, a capture is only checked, not replayed
        root = Path(os.path.commonpath([path.resolve().parent for path in paths]))
        arguments = [f"--rootdir={root}", f"--rig-out={out}", "-q", "-p", "no:cacheprovider", "-rN"]
        arguments += ["-W", "ignore::pytest.PytestAssertRewriteWarning"]  # the rig's modules are already imported
        suite = _Suite(results)
        status = pytest.main([*map(str, paths), *arguments, *options], plugins=[suite])
        if not suite.started:
            raise BadInput("the suite could not be loaded; pytest has said why above")
        if status == pytest.ExitCode.INTERRUPTED and not suite.collection_failed:
            raise KeyboardInterrupt
        if status == pytest.ExitCode.NO_TESTS_COLLECTED:
            click.echo(
                printable(f"rig: there are no traces, captures or tests in {', '.join(map(str, paths))}"), err=True
            )
        if not results.status and all(run["on"] in ("file", "model") for run in results.runs):
            raise CannotRun("no test used the device, so nothing was checked")
        return results.status


class _Suite:
    """A plugin that has the tests gathered into `results`."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.started = self.collection_failed = False

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        gatherer: Gatherer = session.config.pluginmanager.get_plugin(Gatherer.NAME)  # type: ignore[assignment]
        gatherer.results, self.started = self._results, True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.collection_failed |= report.failed
