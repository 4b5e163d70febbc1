"""What a project would run on this computer, outside the AVR emulator. A stranger's project must run none of it."""

import filecmp
import json
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from rig.project.config import Config
from rig.project.modules import is_in

# A word of platformio.ini that is an option, but not a define, an include folder, an optimisation or a file filter.
# Among the rest are those that have the compiler start other programs.
_OTHER_OPTION = re.compile(rb"(?<!\w)(-(?![DIUO<]|std=)|[!@]|extra_)")
# What names libraries that may lie anywhere, so that their options are not seen here.
_INI_PLACES = re.compile(rb"(?si)lib_dir|lib_extra_dirs|libdeps_dir|(symlink|file)://|lib_deps.*(\.\.|[\s=:,][/~])")
_YAML_PLACES = re.compile(rb"\bdir\b|\\|\0")  # an escape or UTF-16 could hide the word
_LEFT_BY_RUNS = ("__pycache__", ".pio", ".pytest_cache", "rig-out")


def own_code(config: Config, installed_models: Collection[str | None]) -> str | None:
    """Its "model", "firmware", "parts" or "build options", or None if it is only data for the emulator."""
    model = config.model
    if model and (model not in installed_models or is_in(config.folder, re.split("[.:]", model)[0])):
        return "model"
    if not config.board.family.emulates_chip:
        return "firmware"
    if any(":" in str(part.get("type")) for part in config.parts.values()):
        return "parts"
    return "build options" if any(map(_has_build_options, _build_files(config))) else None


def is_copy(config: Config, original: Config) -> bool:
    """Whether two projects have the same files, their suites and what runs leave behind aside."""
    names = _files(config)
    return names == _files(original) and all(
        filecmp.cmp(config.folder / name, original.folder / name, shallow=False) for name in names
    )


def _build_files(config: Config) -> Iterator[Path]:
    """Those that could give the compiler options: the project's own, and those of the libraries that come with it."""
    firmware = config.firmware.resolve()
    sketch = firmware if firmware.is_dir() else firmware.parent
    yield from (folder / "platformio.ini" for folder in (sketch, *sketch.parents))
    yield from sketch.glob("sketch.y*ml")
    for top in (sketch, *sketch.parents[:2]):
        for parent in ("libraries", "lib", ".pio/libdeps/*"):
            yield from top.glob(f"{parent}/*/library.*")


def _has_build_options(path: Path) -> bool:
    content, name = path.read_bytes() if path.is_file() else b"", path.name.lower()
    if name == "platformio.ini":
        return bool(_OTHER_OPTION.search(content) or _INI_PLACES.search(content))
    if name == "library.properties":
        return b"ldflags" in content
    if name == "library.json":
        try:
            flags = json.loads(content).get("build", {}).get("flags", "")
            return bool(_OTHER_OPTION.search((flags if isinstance(flags, str) else " ".join(flags)).encode()))
        except (ValueError, AttributeError, TypeError, RecursionError):
            return True
    return name.startswith("sketch.") and bool(_YAML_PLACES.search(content))


def _files(config: Config) -> set[Path]:
    names = set()
    for parent, folders, files in os.walk(config.folder, followlinks=True):
        folders[:] = [name for name in folders if name not in _LEFT_BY_RUNS and Path(parent, name) != config.suite]
        names |= {Path(parent, name).relative_to(config.folder) for name in files}
    return names
