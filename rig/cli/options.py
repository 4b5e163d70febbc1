"""Options that several commands share."""

import functools
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from rig.core import fields
from rig.core.capture import load_trace
from rig.core.errors import BadInput
from rig.core.output import OUT_FOLDER, check_output
from rig.core.trace import Settings, Trace
from rig.project.games import Project, check_belongs, find_project, named_project, project_for_file
from rig.report.results import PAGE_NAME, is_page
from rig.targets.bench import Bench

Command = Callable[..., Any]

PATH = click.Path(path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

out_option = click.option("--out", type=FOLDER, default=OUT_FOLDER, help="Where failures are saved. Default: rig-out.")
force_option = click.option("--force", is_flag=True, help="Let an output replace a trace, a capture or an input.")


def _withdraw_report(_: click.Context, __: click.Parameter, page: Path | None) -> Path | None:
    """This runs before the other options are checked, as a refused command line must not leave a green page either."""
    if page and is_page(page):
        from rig.report.files import ReportFiles

        ReportFiles(page).withdraw()
    return page


def _withdraw_reports(_: click.Context, __: click.Parameter, folder: Path) -> Path:
    if is_page(folder / PAGE_NAME):
        from rig.report.files import ReportFiles

        ReportFiles.in_folder(folder).withdraw()
    return folder


suite_out_option = click.option(
    "--out",
    type=FOLDER,
    default=OUT_FOLDER,
    is_eager=True,
    callback=_withdraw_reports,
    help="Where the report, the JUnit file and failures go. Default: rig-out.",
)
report_option = click.option(
    "--report", type=FILE, is_eager=True, callback=_withdraw_report, help="Also write an HTML report."
)


def check_outputs(*names: str, inputs: Iterable[Path] = ()) -> None:
    """Before a command runs, refuse the options of these names, and `--wav`, if they would replace what must be kept.

    Its inputs are `inputs` and the files that its other arguments name.
    """
    given = dict(click.get_current_context().params)
    outputs = [path for name in (*names, "wav") if (path := given.pop(name, None))]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise BadInput(f"two outputs cannot both be written to {outputs[0]}")
    values = [each for value in given.values() for each in (value if isinstance(value, tuple) else [value])]
    named = [Path(value) for value in values if isinstance(value, str | Path)]
    files = [path / "index.html" if path.is_dir() else path for path in (*inputs, *named)]  # a folder may be a page
    for path in outputs:
        if not is_page(path):
            check_output(path, force=given.get("force", False), inputs=files)


@dataclass(frozen=True)
class Games:
    """Where to look for a game, and the settings to change in it."""

    config: Path | None
    model: str | None
    settings: Settings
    board: str | None = None

    def named(self, name: str | None) -> Project:
        return named_project(name, config=self.config, model=self.model, board=self.board)

    def start(self, project: Project, seed: int = 0) -> Trace:
        """A trace of no ticks, with these settings."""
        start = Trace(project.game.name, 0, seed, self.settings)
        project.game.check(start)
        return start

    def load(self, path: Path) -> tuple[Project, Trace]:
        """The trace in a trace file or a capture, checked against its game."""
        trace = load_trace(path)
        trace = replace(trace, settings={**trace.settings, **self.settings})
        return self.project_of(trace, path), trace

    def project_of(self, trace: Trace, path: Path) -> Project:
        with fields.at(path):
            if self.config:
                project = find_project(trace.game, config=self.config, model=self.model, board=self.board)
            else:
                project = project_for_file(path, trace.game, model=self.model, board=self.board)
                check_belongs(path, project, suite_only=True)
            project.game.check(trace)
        return project


def game_options(command: Command) -> Command:
    """Gives the command a `games` argument."""
    board = click.option("--board", metavar="NAME", help="Use this board in place of the one in rig.toml.")
    return board(options_but_board(command))


def options_but_board(command: Command) -> Command:
    """As `game_options`, for `rig build`, whose `--board` is a flag."""

    @click.option("--config", type=EXISTING, help="A rig.toml, or its folder. Default: the nearest one.")
    @click.option("--model", metavar="MODULE:CLASS", help="Use this model in place of the game's own.")
    @click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change one of the game's settings.")
    @functools.wraps(command)
    def wrapper(config: Path | None, model: str | None, settings: tuple[str, ...], **rest: Any) -> Any:
        games = Games(config, model, fields.named(map(_setting, settings)), rest.pop("board", None))
        return command(games=games, **rest)

    return wrapper


def bench_options(command: Command) -> Command:
    """Gives the command a `bench` argument."""

    @click.option(
        "--on",
        default="emulator",
        type=_target,
        metavar="TARGET",
        help="model, emulator (the default), a port or a URL.",
    )
    @click.option("--firmware", "--page", type=EXISTING, help="A sketch folder, ELF, HEX or web page to emulate.")
    @click.option("--camera", metavar="DEVICE", help="Also read the glass: a camera's number, or 'simulated'.")
    @click.option("--dumps", is_flag=True, help="Read every screen whole, not only those with a wrong checksum.")
    @click.option("--wav", type=FILE, help="Keep a host build's sound in this file.")
    @click.option(
        "--sanitize", is_flag=True, help="Run a host build under the address and undefined-behaviour sanitizers."
    )
    @functools.wraps(command)
    def wrapper(**options: Any) -> Any:
        check_outputs()
        bench = Bench(**{name: options.pop(name) for name in Bench.__dataclass_fields__})
        return command(bench=bench, **options)

    return wrapper


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} is not NAME=VALUE", param_hint="--set")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value


def _target(text: str) -> str:
    return text.lower() if text.lower() in ("model", "emulator") else text
