"""The pytest plugin. It loads in every pytest run, so the rest of the rig is imported only once a test needs it."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from rig.core import names
from rig.plugin.boards import Boards, targets_of
from rig.plugin.results import Gatherer, withdraw_page
from rig.plugin.results import pytest_runtest_makereport as pytest_runtest_makereport

if TYPE_CHECKING:
    from rig.plugin.device import Device
    from rig.plugin.run import DeviceRun

RUN: pytest.StashKey[DeviceRun] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tickrig").addoption
    add(
        "--rig-on", action="append", default=[], help="model, emulator (default), a port or URL; repeat for more boards"
    )
    add("--rig-camera", action="append", default=[], help="also read the glass; one camera for each board")
    add("--rig-firmware", type=Path, help="a sketch folder, ELF, HEX or web page to emulate")
    add("--rig-dumps", action="store_true", help="read every screen whole")
    add("--rig-game", help="the game of tests that name none; default: that of the nearest rig.toml")
    add("--rig-config", type=Path, help="a rig.toml, or its folder")
    add("--rig-model", help="module:Class, in place of the game's model")
    add("--rig-board", help="a board in place of the one in rig.toml")
    add("--rig-out", type=Path, default=Path("rig-out"), help="where failures and report.html go")
    add("--rig-coverage", action="store_true", help="write the firmware's line coverage to lcov.info and the report")
    add("--update-goldens", action="store_true", help="write golden screens in place of comparing with them")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    try:
        yield
    except Exception:
        withdraw_page(early_config.known_args_namespace)
        raise


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """Several boards get a worker each."""
    if not hasattr(config, "workerinput"):
        withdraw_page(config.option)
    boards = len(targets_of(config))
    if boards > 1 and not hasattr(config, "workerinput"):
        if not config.pluginmanager.hasplugin("xdist"):
            raise pytest.UsageError("several boards need pytest-xdist, which Tickrig's extra 'all' brings")
        if config.option.numprocesses in (None, "auto", "logical"):
            config.option.numprocesses = boards
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "rig(game, seed, settings, eeprom, millis, values): how the `device` fixture starts"
    )
    config.pluginmanager.register(Boards(config), Boards.NAME)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Gatherer(config), Gatherer.NAME)


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The traces that failures leave are not tests until someone moves them."""
    return True if collection_path.name == "rig-out" or collection_path == config.option.rig_out.resolve() else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if names.is_scenario(file_path) and any(map(_is_wokwi_project, file_path.parents[:2])):
        from rig.plugin.scenarios import ScenarioFile

        return ScenarioFile.from_parent(parent, path=file_path)
    may_be_ours = file_path.suffix.lower() == ".json" or names.looks_misnamed(file_path)
    if not (names.is_well_named(file_path) or (may_be_ours and names.misnaming(file_path))):
        return None
    from rig.plugin.files import RigFile

    return RigFile.from_parent(parent, path=file_path)


def _is_wokwi_project(folder: Path) -> bool:
    """One whose diagram is missing counts too, so that its scenarios fail rather than go unrun."""
    return (folder / "diagram.json").is_file() or (folder / "wokwi.toml").is_file()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Settles the device's run within the test, so that its failures count as the test's and not as teardown's."""
    try:
        yield
    except (pytest.skip.Exception, pytest.xfail.Exception):
        if run := item.stash.get(RUN, None):
            run.check()  # a failure that the test caught is not undone by a skip
        raise
    except (Exception, pytest.fail.Exception) as error:
        if (run := item.stash.get(RUN, None)) and (description := run.fail_because(error)):
            if isinstance(error, pytest.fail.Exception):  # which is printed without its notes
                error.msg = f"{error.msg}\n{description}"
            else:
                error.add_note(description)
        raise
    if run := item.stash.get(RUN, None):
        run.finish()


@pytest.fixture
def device(request: pytest.FixtureRequest) -> Iterator[Device]:
    """The target, freshly rebooted. If the game has a model, every tick is compared with it."""
    from rig.plugin.device import Device
    from rig.plugin.run import DeviceRun

    run = request.node.stash[RUN] = DeviceRun(request.node)
    yield Device(request.node, run)
    del request.node.stash[RUN]  # pytest keeps every test to the end, and a run's screens are large
