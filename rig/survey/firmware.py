"""Finds the firmware in a project's folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from rig.build import platformio_ini
from rig.build.cache import files_in
from rig.build.sketch import sources_in, tabs_in, with_setup
from rig.core.errors import BadInput
from rig.wokwi import settings

_BINARIES = (".elf", ".arduboy", ".hex")  # the one that tells the most comes first
_DEEPEST = 3  # folders down
_OTHER_PEOPLES = re.compile(r"^\.|librar|^(libs?|venv|node_modules|rig-out)$", re.IGNORECASE)
_SIDELINES = re.compile(r"(?<![a-z])(examples?|tests?|old|backup)(?![a-z])", re.IGNORECASE)
_MAIN = re.compile(rb"^\s*(int|void)\s+(main|setup)\s*\(", re.MULTILINE)


def find_firmware(folder: Path) -> list[Path]:
    """All that there is, the likeliest first: what lies in the folder itself, and then in those below it."""
    levels = list(_levels(folder))
    below = [path for level in levels[1:] for path in level]
    below.sort(key=lambda path: bool(_SIDELINES.search(str(path.relative_to(folder)))))
    found = [*_projects_in(folder), *_binaries_in(folder)]
    if not (folder / platformio_ini.FILE_NAME).is_file():
        found += [path for inner in below for path in _projects_in(inner)]
    if (folder / settings.FILE_NAME).is_file():
        named = folder / settings.firmware_keys(folder)["firmware"]
        found = [named, *found] if named != folder and named.exists() else found
    found = found or [path for inner in below for path in _binaries_in(inner)]
    if not found:
        raise BadInput(
            f"there is no firmware in {folder.resolve()}: no sketch, platformio.ini, ELF, HEX or .arduboy file. "
            "Run this in your project's folder, or name the firmware with --firmware"
        )
    return list(dict.fromkeys(found))


def _levels(folder: Path) -> Iterator[list[Path]]:
    level = [folder] if folder.is_dir() else []
    for _ in range(_DEEPEST + 1):
        yield level
        level = [path for above in level for path in sorted(above.glob("*/")) if not _OTHER_PEOPLES.search(path.name)]


def _projects_in(folder: Path) -> list[Path]:
    """The folder if it is one, or else each of several sketches that share it."""
    if (folder / platformio_ini.FILE_NAME).is_file():
        return [folder]
    if mains := with_setup(tabs_in(folder)):
        return mains if len(mains) > 1 else [folder]
    is_project = tabs_in(folder) or any(_MAIN.search(path.read_bytes()) for path in sources_in(folder))
    return [folder] if is_project else []


def _binaries_in(folder: Path) -> list[Path]:
    binaries = [path for path in files_in(folder) if path.suffix.lower() in _BINARIES]
    return sorted(binaries, key=lambda path: (_BINARIES.index(path.suffix.lower()), "bootloader" in path.name, path))
