"""Turns verdicts and errors into pytest's outcomes."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pytest

from rig.core.errors import RigError, missing_extra
from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.plugin.boards import Boards
from rig.plugin.results import RUNS
from rig.project.games import Project
from rig.report.evidence import save_evidence, shell_command
from rig.report.html import Timeline
from rig.report.terminal import describe
from rig.targets.bench import Bench


class RigFailure(pytest.fail.Exception):  # type: ignore[misc,name-defined]
    """A test was failed by the rig, and not by its own code."""

    __module__ = "builtins"  # as pytest's own, so that a summary line has room for the message


def report_run(
    item: pytest.Item,
    project: Project,
    bench: Bench,
    verdict: Verdict,
    timeline: Timeline,
    *,
    command: str | None = None,
    goldens: int = 0,
) -> str:
    """Pass a run on to the report and the JUnit file, and describe it.

    `command` repeats the failure, where a replay of its trace would not.
    """
    verdict = replace(verdict, notes=(*verdict.notes, *bench.ignored(verdict)))
    evidence = save_evidence(verdict, item.config.option.rig_out, item.name, project, bench, command=command)
    pass_on(item, {**timeline.run(item.name, verdict, evidence.command if evidence else ""), "goldens": goldens})
    item.user_properties += [("on", str(verdict.origin)), ("observed", ", ".join(verdict.observed))]
    item.user_properties += [(name, value) for name, value in vars(verdict.measurements).items() if value is not None]
    item.user_properties += [("note", note) for note in verdict.notes]
    if evidence and evidence.picture:
        item.user_properties.append(("attachment", str(evidence.picture)))
    if verdict.origin.kind != "file" and (meter := Boards.of(item.config).meter):
        pass_on(item, meter.take())
    if verdict.status == RigError.status:
        Boards.of(item.config).close()  # the next test starts from a fresh connection
    return describe(item.name, verdict, evidence)


def pass_on(item: pytest.Item, news: dict[str, Any]) -> None:
    """Send a run, a "status", a "note" or "lines" to the process that gathers the results."""
    item.stash.setdefault(RUNS, []).append(json.dumps(news))


def pytest_command(item: pytest.Item) -> str:
    """The command that runs this test alone, as it ran now, from the folder that pytest was started in."""
    option, bench = item.config.option, Boards.of(item.config).bench
    test = f"{os.path.relpath(item.path, item.config.invocation_params.dir)}::{item.nodeid.partition('::')[2]}"
    values = {"on": bench.on != "emulator" and bench.on, "firmware": bench.firmware, "camera": bench.camera}
    values |= {
        "game": option.rig_game,
        "config": option.rig_config,
        "model": option.rig_model,
        "board": option.rig_board,
    }
    flags = {"--rig-dumps": bench.dumps, "--update-goldens": option.update_goldens}
    words = [f"--rig-{name}={value}" for name, value in values.items() if value]
    return shell_command(["pytest", test, *words, *(flag for flag, given in flags.items() if given)])


@contextmanager
def plain_errors(item: pytest.Item) -> Iterator[None]:
    """The rig's own errors fail a test with their message, and no traceback."""
    try:
        with missing_extra():
            yield
    except RigError as error:
        pass_on(item, {"status": error.status})
        raise RigFailure(printable(str(error)), pytrace=False) from None
