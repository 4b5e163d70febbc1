"""Finds the sources, flags and libraries of a project as its author left it, for the Arduino IDE or for PlatformIO."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from rig.boards import Board
from rig.build.cache import files_under
from rig.build.platformio_ini import FILE_NAME, Environment, PlatformioIni, matching
from rig.build.sketch import LANGUAGES, TOOL_FOLDERS, Sketch, library_path, no_sketch, sources_in, tabs_in
from rig.build.sketch_yaml import Profile, read_profile
from rig.core import fields
from rig.core.errors import BadInput

_MAX_LIST_BYTES = 1 << 20
_PLATFORMIO_MACRO = "-DPLATFORMIO=60100"
_JOINED = ("-I", "-L", "-D", "-U", "-l")  # flags whose value may follow after a space
_CHANGES_THE_BUILD = re.compile(rb"CPPDEFINES|BUILD_FLAGS|SRC_FILTER|BuildSources|AddBuildMiddleware")
_LOCAL_LIBRARY = re.compile(r"(?:.*=\s*)?(?:symlink|file)://(.+)|([./~].*)")


def read_sketch(firmware: Path, board: Board, environment: str | None = None) -> Sketch:
    """From a project's folder or main file. `environment` is one of platformio.ini, or a profile of sketch.yaml."""
    if not firmware.exists():
        raise BadInput(f"{firmware} does not exist")
    firmware = firmware.resolve()
    folder = firmware if firmware.is_dir() else firmware.parent
    tabs = tabs_in(folder, firmware)
    for top in folder, folder.parent:
        if (top / FILE_NAME).is_file():
            project = PlatformioIni(top)
            sources = project.place("src_dir")
            if sources == folder or (top == folder and not tabs and sources.is_dir()):
                chosen = project.environment(environment, board)
                if environment or top != folder or not tabs or not _for_another_chip(chosen, board):
                    return _of_platformio(chosen, board, firmware)  # or else it also serves as a plain sketch
    profile = read_profile(folder, environment)
    if profile is None and environment is not None:
        raise BadInput(f"the environment {environment!r} is asked for, but {folder} is no PlatformIO project")
    return _of_arduino(folder, tabs, profile or Profile())


def _of_arduino(folder: Path, tabs: list[Path], profile: Profile) -> Sketch:
    sources = sources_in(folder, "src")
    if not tabs and not sources:
        raise no_sketch(folder)
    wanted = list(profile.libraries)
    if (listed := folder / "libraries.txt").is_file():  # Wokwi's
        with fields.at(listed):
            lines = fields.read_text(listed, _MAX_LIST_BYTES).splitlines()
        wanted += [name for line in lines if (name := line.partition("#")[0].strip())]
    name = tabs[0].stem if tabs else folder.name
    return Sketch(folder, name, tabs, sources, library_path(folder), profile.folders, wanted)


def _of_platformio(environment: Environment, board: Board, named: Path) -> Sketch:
    project = environment.project
    _check_board(environment, board)
    top = project.place("src_dir")
    tabs, sources = tabs_in(top, named), filtered_sources(top, environment.text("build_src_filter") or "+<*>")
    if not tabs and not sources:
        raise BadInput(f"{project.path}: the environment {environment.name!r} has no sources in {top}")
    wanted = environment.values("lib_deps")
    extra = [*environment.values("lib_extra_dirs"), *project.values("platformio", "lib_extra_dirs")]
    downloads = project.place("libdeps_dir")
    folders = [*map(project.path_of, extra), project.place("lib_dir"), downloads / environment.name]
    folders += [*sorted(downloads.glob("*/")), Path.home() / ".platformio/lib", *library_path(project.folder)]
    return Sketch(
        folder=project.folder,
        name=tabs[0].stem if tabs else project.folder.name,
        tabs=tabs,
        sources=sources,
        library_path=list(dict.fromkeys(folders)),
        libraries=[project.path_of(found[1] or found[2]) for found in map(_LOCAL_LIBRARY.fullmatch, wanted) if found],
        wanted=wanted,
        ignored=environment.values("lib_ignore"),
        flags=[_PLATFORMIO_MACRO, *_flags(environment, "build_flags")],
        own_flags=[f"-I{project.place('include_dir')}", f"-I{top}", *_flags(environment, "build_src_flags")],
        dropped_flags=_flags(environment, "build_unflags"),
        environment=environment.name,
        scripts=_scripts(environment),
    )


def filtered_sources(folder: Path, rules: str) -> list[Path]:
    """The files to compile under a filter such as `+<*> -<old/>`."""
    chosen: set[Path] = set()
    for sign, pattern in re.findall(r"([+-])<([^>]+)>", rules.replace("\\", "/")):
        found = matching(folder, pattern)
        files = {file for path in found for file in (files_under(path, TOOL_FOLDERS) if path.is_dir() else [path])}
        chosen = chosen | files if sign == "+" else chosen - files
    return sorted(path for path in chosen if path.suffix in LANGUAGES)


def split_flags(lines: Iterable[str], folder: Path) -> list[str]:
    """Flags as PlatformIO takes them, one to a word, with their paths made absolute."""
    words, flags = iter(shlex.split(" ".join(lines))), []
    for word in words:
        if word in _JOINED:
            word += next(words, "")
        if word.startswith(("-I", "-L")):
            word = f"{word[:2]}{folder / word[2:]}"
        elif word in ("-include", "-imacros", "-isystem", "-iquote"):
            path = next(words, "")
            word += str(folder / path) if (folder / path).exists() else path
        flags.append(word)
    return flags


def _flags(environment: Environment, option: str) -> list[str]:
    project, lines = environment.project, environment.text(option).splitlines()
    try:
        return split_flags((line for line in lines if not line.startswith("!")), project.folder)
    except ValueError as error:
        raise BadInput(f"{project.path}: {option} cannot be read: {error}") from None


def _scripts(environment: Environment) -> list[str]:
    """The commands that give flags, and those of `extra_scripts` that seem to change what is compiled."""
    flags = [line for option in ("build_flags", "build_src_flags") for line in environment.text(option).splitlines()]
    scripts = [line for line in flags if line.startswith("!")]
    for entry in environment.values("extra_scripts"):
        path = environment.project.path_of(entry.removeprefix("pre:").removeprefix("post:"))
        if path.is_file() and _CHANGES_THE_BUILD.search(path.read_bytes()):
            scripts.append(entry)
    return scripts


def _for_another_chip(environment: Environment, board: Board) -> bool:
    return environment.board is not None and environment.board.chip != board.chip


def _check_board(environment: Environment, board: Board) -> None:
    place = f"{environment.project.path}: the environment {environment.name!r}"
    if _for_another_chip(environment, board):
        raise BadInput(f"{place} is for the board {environment.text('board')!r}, and rig.toml has {board.name!r}")
    hz = environment.text("board_build.f_cpu").rstrip("ULul")
    if board.family.emulates_chip and hz not in ("", str(board.hz)):
        raise BadInput(f"{place} sets a clock of {hz} Hz, and the rig's {board.title} runs at {board.hz} Hz")
