"""Wokwi's scenarios as tests."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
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
            verdict = scenario.play(boards.target(scenario.project), [timeline], timeline.looked)
            verdict = replace(verdict, notes=(*verdict.notes, *self._ignored_options()))
            command = pytest_command(self)
            description = report_run(self, scenario.project, boards.bench, verdict, timeline, command=command)
        if verdict.failure:
            pytest.fail(description, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _ignored_options(self) -> list[str]:
        given = [name for name in ("game", "config", "model", "board") if self.config.getoption(f"rig_{name}")]
        return [f"--rig-{name} had no effect: a scenario runs on the project of its diagram" for name in given]
