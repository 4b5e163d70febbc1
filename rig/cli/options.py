"""Options that several commands share."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from rig.core import fields
from rig.core.capture import load_trace
from rig.core.trace import Settings, Trace
from rig.project.games import Project, find_project, named_project
from rig.targets.bench import Bench

Command = Callable[..., Any]

PATH = click.Path(path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

out_option = click.option("--out", type=FOLDER, default="rig-out", help="Where failures are saved. Default: rig-out.")


@dataclass(frozen=True)
class Games:
    """Where to look for a game, and the settings to change in it."""

    config: Path | None
    model: str | None
    settings: Settings

    def named(self, name: str | None) -> Project:
        return named_project(name, config=self.config, model=self.model)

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
            project = find_project(trace.game, config=self.config, model=self.model)
            project.game.check(trace)
        return project


def game_options(command: Command) -> Command:
    """Gives the command a `games` argument."""

    @click.option("--config", type=EXISTING, help="A rig.toml, or its folder. Default: the nearest one.")
    @click.option("--model", metavar="MODULE:CLASS", help="Use this model in place of the game's own.")
    @click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change one of the game's settings.")
    @functools.wraps(command)
    def wrapper(config: Path | None, model: str | None, settings: tuple[str, ...], **rest: Any) -> Any:
        return command(games=Games(config, model, fields.named(map(_setting, settings))), **rest)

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
