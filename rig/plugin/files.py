"""Traces and captures as tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from rig.core import fields, names
from rig.core.capture import Capture, is_capture, load_trace
from rig.core.verdict import Verdict
from rig.core.verify import replay_file, verify_capture
from rig.plugin.boards import Boards
from rig.plugin.outcome import pass_on, plain_errors, report_run
from rig.project.games import Project, check_belongs
from rig.report.evidence import command_for_file
from rig.report.html import Timeline
from rig.targets.bench import Bench


class RigFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield RigItem.from_parent(self, name=self.path.name.removesuffix(".trace.json"))


class RigItem(pytest.Item):
    """A trace is replayed on the target. A capture is checked against the model, and is replayed as well if a target
    was chosen or there is no model."""

    def runtest(self) -> None:
        self._check_name()
        boards = Boards.of(self.config)
        with plain_errors(self):
            trace = load_trace(self.path)
            with fields.at(self.path):
                project = boards.project(trace.game, self.path.parent)
                if not self.config.option.rig_config:
                    check_belongs(self.path, project)
                project.game.check(trace)
            if is_capture(self.path) and project.game.model:
                timeline = Timeline(project.game)
                with Capture(self.path) as capture:
                    verdict = verify_capture(project.game, capture, [timeline])
                self._report(project, Bench(str(self.path)), verdict, timeline)
                if not self.config.option.rig_on and boards.bench == Bench():
                    return
            timeline = Timeline(project.game)
            verdict = replay_file(project.game, self.path, trace, boards.target(project), [timeline])
            self._report(project, boards.bench, verdict, timeline)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _check_name(self) -> None:
        """A misnamed file is run if it was plainly meant as a test. Any other may be some test's data."""
        if note := names.misnaming(self.path):
            meant = names.looks_misnamed(self.path) or self.session.isinitpath(self.path)
            pass_on(self, {"note": note if meant else f"{note}; it was not run"})
            if not meant:
                pytest.skip(note)

    def _report(self, project: Project, bench: Bench, verdict: Verdict, timeline: Timeline) -> None:
        command = command_for_file(self.path, project, bench)
        description = report_run(self, project, bench, verdict, timeline, command=command)
        if verdict.failure:
            pytest.fail(description, pytrace=False)
