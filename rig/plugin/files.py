"""Traces and captures as tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from rig.core import fields
from rig.core.capture import Capture, is_capture, load_trace
from rig.core.verdict import Verdict
from rig.core.verify import replay_file, verify_capture
from rig.plugin.boards import Boards
from rig.plugin.outcome import plain_errors, settle
from rig.project.games import Project
from rig.report.html import Timeline
from rig.targets.bench import Bench


class RigFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield RigItem.from_parent(self, name=self.path.name.removesuffix(".trace.json"))


class RigItem(pytest.Item):
    """A trace is replayed on the target. A capture is checked against the model, and is replayed as well if a target
    was chosen or there is no model."""

    def runtest(self) -> None:
        boards = Boards.of(self.config)
        with plain_errors(self):
            trace = load_trace(self.path)
            with fields.at(self.path):
                project = boards.project(trace.game, self.path.parent)
                project.game.check(trace)
            if is_capture(self.path) and project.game.model:
                timeline = Timeline()
                with Capture(self.path) as capture:
                    verdict = verify_capture(project.game, capture, [timeline])
                self._settle(project, Bench(str(self.path)), verdict, timeline)
                if not self.config.option.rig_on and boards.bench == Bench():
                    return
            timeline = Timeline()
            verdict = replay_file(project.game, self.path, trace, boards.target(project), [timeline])
            self._settle(project, boards.bench, verdict, timeline)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _settle(self, project: Project, bench: Bench, verdict: Verdict, timeline: Timeline) -> None:
        description = settle(self, project, bench, verdict, timeline)
        if verdict.failure:
            pytest.fail(description, pytrace=False)
