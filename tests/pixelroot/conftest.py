import shutil

import pytest

from rig.core.trace import read_trace
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target


@pytest.fixture(scope="session")
def project():
    return find_project("pixelroot")


@pytest.fixture(scope="session")
def suite(project):
    """The game's traces, by name."""
    return {path.name.partition(".")[0]: read_trace(path) for path in project.config.suite.glob("*.trace.json")}


@pytest.fixture
def board(project):
    with open_target(project, Bench()) as board:
        yield board


@pytest.fixture
def edited(project, tmp_path):
    """Makes a copy of the game's sketch with one change."""

    def edit(file, old, new):
        folder = shutil.copytree(project.config.firmware, tmp_path / "sketch")
        text = (folder / file).read_text()
        assert text.count(old) == 1
        (folder / file).write_text(text.replace(old, new))
        return folder

    return edit
