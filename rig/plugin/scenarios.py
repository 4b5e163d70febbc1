"""Wokwi's scenarios as tests."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from rig.plugin.boards import Boards
from rig.plugin.outcome import plain_errors, pytest_command, report_run
from rig.project.scenarios import Scenario
from rig.report.html import Timeline


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.name.rpartition(".")[0].removesuffix(".test"))


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        boards, timeline = Boards.of(self.config), Timeline()
        boards.close()  # the diagram's circuit is not that of the tests around it
        with closing(boards), plain_errors(self):
            scenario = Scenario(self.path)
            verdict, command = scenario.play(boards.target(scenario.project), [timeline]), pytest_command(self)
            description = report_run(self, scenario.project, boards.bench, verdict, timeline, command=command)
        if verdict.failure:
            pytest.fail(description, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
