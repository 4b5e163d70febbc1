"""Runs suites through the plugin, for `rig demo` and `rig hil`."""

import os
from collections.abc import Sequence
from pathlib import Path

import pytest

from rig.core.errors import BadInput, CannotRun, worst
from rig.plugin.results import Results


def run_suites(paths: Sequence[Path], out: Path, options: Sequence[str]) -> int:
    """The rig's exit status for the lot. `out` gets junit.xml, report.html and any failures."""
    for path in paths:
        if not path.exists():
            raise BadInput(f"there is no suite at {path}: put traces, captures or pytest tests there")
    root = Path(os.path.commonpath([path.resolve().parent for path in paths]))
    (out / "report.html").unlink(missing_ok=True)  # so that a run that cannot start leaves no old verdicts to be read
    found = _Finder()
    arguments = [f"--rootdir={root}", f"--rig-out={out}", f"--junitxml={out / 'junit.xml'}", "-q"]
    arguments += ["-W", "ignore::pytest.PytestAssertRewriteWarning"]  # that the rig's own modules are already imported
    status = pytest.main([*map(str, paths), *arguments, "-p", "no:cacheprovider", "-rN", *options], plugins=[found])
    if status == pytest.ExitCode.INTERRUPTED and not found.collection_failed:
        raise KeyboardInterrupt
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise BadInput(f"there are no traces, captures or tests in {', '.join(map(str, paths))}")
    if status == pytest.ExitCode.TESTS_FAILED:
        return worst(run["status"] for run in found.results.runs) or 1
    if status == pytest.ExitCode.OK:
        if not found.results.runs:
            raise CannotRun("no test used the device, so nothing was checked")
        return 0
    return CannotRun.status if status == pytest.ExitCode.INTERNAL_ERROR else BadInput.status


class _Finder:
    results: Results
    collection_failed = False

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.results = session.config.pluginmanager.get_plugin(Results.NAME)  # type: ignore[assignment]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.collection_failed |= report.failed
