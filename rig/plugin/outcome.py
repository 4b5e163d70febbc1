"""Turns verdicts and errors into pytest's outcomes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from rig.core.errors import RigError, missing_extra
from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.plugin.boards import Boards
from rig.plugin.results import RUNS
from rig.project.games import Project
from rig.report.evidence import leave
from rig.report.html import Timeline
from rig.report.terminal import describe
from rig.targets.bench import Bench


def settle(item: pytest.Item, project: Project, bench: Bench, verdict: Verdict, timeline: Timeline) -> str:
    """Pass a run on to the report and the JUnit file, and describe it."""
    evidence = leave(verdict, item.config.option.rig_out, item.name, project, bench)
    run = timeline.run(item.name, verdict, evidence.command if evidence else "")
    item.stash.setdefault(RUNS, []).append(json.dumps(run))
    item.user_properties += [("on", str(verdict.origin)), ("observed", ", ".join(verdict.observed))]
    if evidence and evidence.picture:
        item.user_properties.append(("attachment", str(evidence.picture)))
    if verdict.status == RigError.status:
        Boards.of(item.config).close()  # the next test starts from a fresh connection
    return describe(item.name, verdict, evidence)


@contextmanager
def plain_errors(item: pytest.Item) -> Iterator[None]:
    """The rig's own errors fail a test with their message, and no traceback."""
    try:
        with missing_extra():
            yield
    except RigError as error:
        item.stash.setdefault(RUNS, []).append(json.dumps({"status": error.status}))
        raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
