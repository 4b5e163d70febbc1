"""Finds a game: in a `rig.toml`, among installed entry points, or by a `module:Class` that the user types."""

import importlib.util
import os
from dataclasses import dataclass, replace
from pathlib import Path

from rig.core import fields
from rig.core.errors import BadInput, unknown
from rig.core.game import Game
from rig.panels import PanelSpec, screen_of
from rig.project.config import FILE_NAME, Config, parse_config, read_config
from rig.project.modules import import_from, without_packages
from rig.project.trust import is_copy, own_code
from rig.project.wiring import make_circuit

ENTRY_POINTS = "tickrig.games"  # each is a `module:Class`, or a package that holds a rig.toml


@dataclass(frozen=True)
class Project:
    """Some firmware and the hardware that it runs on, as a rig.toml describes them. Get one from `find_project`.

    Give it to `open_target`, and its `game` (the name, buttons and model) to `replay`. `config` has the file's keys.
    """

    game: Game
    config: Config
    options: tuple[str, ...] = ()  # what a command line needs, beside the game's name, to find it again


def installed_games() -> dict[str, str]:
    from importlib.metadata import entry_points  # slow to import

    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINTS)}


def find_project(
    name: str | None,
    *,
    config: Path | None = None,
    model: str | None = None,
    board: str | None = None,
    near: Path | None = None,
) -> Project:
    """The game of this name, which may come from an untrusted file: it is only ever looked up, never imported.

    `config` is a rig.toml or its folder. By default it is the nearest one to the folder `near`, or else to the current
    folder, that is of this game. With no name, the nearest file's game is meant. `model` replaces the game's model,
    and `board` its board.

    A rig.toml names code to import, so `near` must be a folder that the user trusts: see `project_for_file`.

    Raises a RigError of status 2 if there is no such game, or if its rig.toml or its model is wrong.

    >>> find_project("uno").config.board.name
    'uno'
    """
    path = config / FILE_NAME if config and config.is_dir() else config or nearest_config(near or Path.cwd())
    local = read_config(path, board) if path else None
    here = nearest_config(Path.cwd())
    if near and name and not config and path != here and (not local or local.name != name):
        return find_project(name, model=model, board=board)
    if local and name in (None, local.name):
        found = local
        if not config and path != here and (here or not _is_installed(local)):
            config = path
    elif local and config:
        raise BadInput(f"{path} describes the game {local.name!r}, not {name!r}")
    elif name in (installed := installed_games()):
        found = _installed_config(str(name), installed[str(name)], board)
    elif model:
        found = parse_config({"name": name or model.rpartition(":")[2]}, Path.cwd())
    elif name is None:
        raise BadInput(f"no game was named, and there is no {FILE_NAME} here; `rig init` writes one")
    else:
        error = unknown("game", name, sorted({*installed, *([local.name] if local else [])}))
        raise BadInput(f"{error}. For a game of your own, run in the folder of its {FILE_NAME}, or pass --config")
    project = project_of(replace(found, model=model) if model else found, Path.cwd() if model else found.folder)
    options = {"--config": config, "--model": model, "--board": board}
    return replace(project, options=tuple(str(word) for pair in options.items() if pair[1] for word in pair))


def named_project(
    typed: str | None, *, config: Path | None = None, model: str | None = None, board: str | None = None
) -> Project:
    """The game that a user typed: its name, a `module:Class`, or a rig.toml or its folder."""
    if typed and typed.lower() not in installed_games():
        if Path(typed, FILE_NAME).is_file() or Path(typed).is_file():
            if config:
                raise BadInput(f"both {typed} and --config name a {FILE_NAME}; give one of them")
            return find_project(None, config=Path(typed), model=model, board=board)
        if ":" in typed:
            if model:
                raise BadInput(f"both {typed} and --model name a model; give one of them")
            return find_project(None, config=config, model=typed, board=board)
    return find_project(typed and typed.lower(), config=config, model=model, board=board)


def project_for_file(path: Path, name: str, *, model: str | None = None, board: str | None = None) -> Project:
    """The project of the game `name` that a trace or capture lies in, or else the one that `find_project` gives.

    The file may be a stranger's, and so may the rig.toml beside it. Unless the user is working in that project, it is
    taken only if it runs no code on this computer. Otherwise this raises BadInput: it never runs some other project.
    """
    beside, here = nearest_config(path.parent), nearest_config(Path.cwd())
    if not beside or beside == here or (local := read_config(beside, board)).name != name:
        return find_project(name, model=model, board=board)
    entry = installed_games().get(name)  # an installed game's traces serve for anyone's version of it
    if entry and ":" not in entry and is_copy(local, _installed_config(name, entry)):
        return find_project(name, model=model, board=board)
    installed_models = {_installed_config(*game).model for game in installed_games().items()}
    if code := own_code(replace(local, model=None) if model else local, installed_models):
        folder = os.path.relpath(local.folder)
        raise BadInput(
            f"it lies in the project {folder}, whose {code} would run on this computer. "
            f"If you trust that, run in its folder, or pass --config {folder}"
        )
    return find_project(name, model=model, board=board, near=path.parent)


def check_belongs(path: Path, project: Project, *, suite_only: bool = False) -> None:
    """Raise BadInput if a trace lies in one project, or in its suite, and names the game of some other."""
    beside = nearest_config(path.parent)
    if not beside or (local := read_config(beside)).name == project.game.name:
        return
    if not suite_only or path.parent.resolve().is_relative_to(local.suite.resolve()):
        raise BadInput(
            f"it is a trace of {project.game.name!r}, but lies in the project {local.name!r} ({beside}), "
            f'whose firmware it would not test; change its "game", or move it'
        )


def _is_installed(config: Config) -> bool:
    entry = installed_games().get(config.name)
    return entry is not None and ":" not in entry and _installed_config(config.name, entry).folder == config.folder


def nearest_config(here: Path) -> Path | None:
    here = here.resolve()
    return next((folder / FILE_NAME for folder in (here, *here.parents) if (folder / FILE_NAME).is_file()), None)


def _installed_config(name: str, entry: str, board: str | None = None) -> Config:
    if ":" in entry:
        return parse_config({"name": name, "model": entry}, Path.cwd())
    spec = importlib.util.find_spec(entry)
    for folder in (spec and spec.submodule_search_locations) or ():
        if Path(folder, FILE_NAME).is_file():
            return replace(read_config(Path(folder, FILE_NAME), board), name=name)
    raise BadInput(f"the game {name!r} is installed as {entry}, which is not a package with a {FILE_NAME}")


def project_of(config: Config, model_folder: Path | None = None) -> Project:
    buttons, controls = tuple(config.buttons), {}
    if config.parts:
        with fields.at(config.folder / FILE_NAME):
            circuit = make_circuit(config)
        buttons, controls = tuple(button for part in circuit.parts for button in part.buttons), circuit.settable()
    if config.model is None:
        game = Game(config.name, *screen_of(config.panels), buttons)
    else:
        game = Game.of_model(config.name, _import_model(config.model, model_folder or config.folder))
    game = replace(game, controls=controls, limits=config.limits)
    if config.tick_ms:  # a slice of time cannot be too long or too short
        game = replace(game, tick_ms=config.tick_ms, declared_tick_ms=None)
    if [replace(panel, turn=panel.turn % 180) for panel in config.panels] == [PanelSpec()]:
        config = replace(config, panels=(replace(config.panel, width=game.size[0], height=game.size[1]),))
    if buttons and set(buttons) != set(game.buttons):
        raise BadInput(
            f"{config.folder / FILE_NAME} has the buttons {', '.join(buttons)}, "
            f"but its model has {', '.join(game.buttons)}"
        )
    return Project(game, config)


def _import_model(spec: str, folder: Path) -> object:
    """Import `module:Class` or `path/file.py:Class` from `folder` or, failing that, from the installed packages."""
    module, _, name = spec.rpartition(":")
    if not module or not name:
        raise BadInput(f"a model is named as module:Class, not {spec!r}")
    file = folder / module.removesuffix(".py")
    try:
        return getattr(import_from(file.parent, file.name), name)
    except Exception as error:
        reason = without_packages(f"{type(error).__name__}: {error}")
        raise BadInput(f"the model {spec} cannot be loaded: {reason}") from error
