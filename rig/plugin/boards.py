"""Gives each pytest worker a board of its own, and keeps its targets open from test to test."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import rig

if TYPE_CHECKING:
    from rig.core.target import Target
    from rig.plugin.coverage import Meter
    from rig.project.games import Project
    from rig.targets.bench import Bench


def targets_of(config: pytest.Config) -> list[str]:
    return [on for given in config.option.rig_on for on in given.split(",") if on] or ["emulator"]


class Boards:
    NAME = "tickrig-boards"

    def __init__(self, config: pytest.Config) -> None:
        self._config, self._targets = config, targets_of(config)
        self._shared = self._targets in (["model"], ["emulator"]) and config.option.rig_camera in ([], ["simulated"])
        if len(config.option.rig_camera) not in (0, len(self._targets)):
            raise pytest.UsageError("give one --rig-camera for each board, in the same order")
        workers = getattr(config.option, "numprocesses", None) or 1
        if not self._shared and not hasattr(config, "workerinput") and workers != len(self._targets):
            raise pytest.UsageError(f"{workers} workers cannot share {len(self._targets)} boards; leave -n out")
        self._free = list(range(len(self._targets)))
        self._projects: dict[tuple[str | None, Path], Project] = {}
        self._open: tuple[Path, str, Target] | None = None
        self._closing = ExitStack()
        self.meter: Meter | None = None  # of the open target, with --rig-coverage

    @classmethod
    def of(cls, config: pytest.Config) -> Boards:
        boards: Boards = config.pluginmanager.get_plugin(cls.NAME)  # type: ignore[assignment]
        return boards

    @property
    def bench(self) -> Bench:
        option, index = self._config.option, getattr(self._config, "workerinput", {}).get("rig_board", 0)
        camera = option.rig_camera[index] if option.rig_camera else None
        return rig.Bench(self._targets[index], option.rig_firmware, camera, option.rig_dumps)

    def project(self, game: str | None, near: Path) -> Project:
        option = self._config.option
        if (game, near) not in self._projects:
            found = rig.find_project(
                game or option.rig_game,
                config=option.rig_config,
                model=option.rig_model,
                board=option.rig_board,
                near=near,
            )
            self._projects[game, near] = found
        return self._projects[game, near]

    def target(self, project: Project) -> Target:
        """Opening a port resets its board, so a target stays open until a test needs another game."""
        key = project.config.folder, project.game.name
        if self._open is None or self._open[:2] != key:
            self.close()
            self._open = (*key, self._closing.enter_context(rig.open_target(project, self.bench)))
            if self._config.option.rig_coverage:
                from rig.plugin.coverage import Meter

                self.meter = Meter(project, self.bench, self._open[2])
        return self._open[2]

    def close(self) -> None:
        self._open = self.meter = None
        self._closing.close()

    def pytest_unconfigure(self) -> None:
        self.close()

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["rig_board"] = 0 if self._shared else self._free.pop(0)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._free.append(node.workerinput["rig_board"])
