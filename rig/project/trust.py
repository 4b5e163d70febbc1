"""What a project would run on this computer, outside the AVR emulator. A stranger's project must run none of it."""

import filecmp
import os
import re
from collections.abc import Collection
from pathlib import Path

from rig.project.config import Config
from rig.project.modules import is_in

# A word of platformio.ini that is an option, but not a define, an include folder, an optimisation or a file filter.
# Among the rest are those that have the compiler start other programs.
_OTHER_OPTION = re.compile(rb"(?<!\w)(-(?![DIUO<]|std=)|[!@]|extra_)")
_LEFT_BY_RUNS = ("__pycache__", ".pio", ".pytest_cache", "rig-out")


def own_code(config: Config, installed_models: Collection[str | None]) -> str | None:
    """Its "model", "firmware", "parts" or "build options", or None if it is only data for the emulator."""
    model = config.model
    if model and (model not in installed_models or is_in(config.folder, re.split("[.:]", model)[0])):
        return "model"
    if config.board.family != "avr":
        return "firmware"
    if any(":" in str(part.get("type")) for part in config.parts.values()):
        return "parts"
    inis = [folder / "platformio.ini" for folder in (config.firmware, *config.firmware.parents)]
    return "build options" if any(ini.is_file() and _OTHER_OPTION.search(ini.read_bytes()) for ini in inis) else None


def is_copy(config: Config, original: Config) -> bool:
    """Whether two projects have the same files, their suites and what runs leave behind aside."""
    names = _files(config)
    return names == _files(original) and all(
        filecmp.cmp(config.folder / name, original.folder / name, shallow=False) for name in names
    )


def _files(config: Config) -> set[Path]:
    names = set()
    for parent, folders, files in os.walk(config.folder, followlinks=True):
        folders[:] = [name for name in folders if name not in _LEFT_BY_RUNS and Path(parent, name) != config.suite]
        names |= {Path(parent, name).relative_to(config.folder) for name in files}
    return names
