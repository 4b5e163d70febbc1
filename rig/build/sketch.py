"""What a firmware project is made of, whatever it is built for."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from rig.build.cache import files_in, files_under
from rig.core.errors import BadInput

TABS = (".ino", ".pde")
LANGUAGES = {
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "c++"),
    **dict.fromkeys((".S", ".s", ".sx"), "assembler-with-cpp"),
}
TOOL_FOLDERS = ("venv", "node_modules")  # which may lie in a project, and are no part of it
SKETCHBOOKS = ("sketchbook", "Documents/Arduino", "Arduino")  # in the home folder

_SETUP = re.compile(rb"^[ \t]*void\s+setup\s*\(\s*(?:void)?\s*\)(?!\s*;)", re.M)


@dataclass(frozen=True)
class Sketch:
    """An Arduino sketch, or one environment of a PlatformIO project."""

    folder: Path
    name: str
    tabs: Sequence[Path]  # the main one first
    sources: Sequence[Path]
    library_path: Sequence[Path]  # folders of libraries, of which the earlier win
    libraries: Sequence[Path] = ()  # single ones, which win over those
    wanted: Sequence[str] = ()  # the libraries that it says it needs
    ignored: Sequence[str] = ()  # the libraries that it must not be given
    flags: Sequence[str] = ()  # for all code, and for the linker
    own_flags: Sequence[str] = ()  # for its own code alone
    dropped_flags: Sequence[str] = ()
    environment: str | None = None  # of a PlatformIO project
    scripts: Sequence[str] = ()  # that shape the firmware, and that only PlatformIO runs


def bundled(name: str) -> Path:
    """A folder of the firmware that comes with the rig."""
    return Path(next(iter(import_module("tickrig_firmware").__path__)), name)


def is_source(path: Path) -> bool:
    return path.suffix.lower() in TABS or path.suffix in LANGUAGES


def sources_in(folder: Path, *subfolders: str) -> list[Path]:
    """The files to compile at the top of a folder, and anywhere in these subfolders."""
    files = [*files_in(folder), *(path for name in subfolders for path in files_under(folder / name))]
    return [path for path in files if path.suffix in LANGUAGES]


def tabs_in(folder: Path, named: Path | None = None) -> list[Path]:
    """The tabs of a sketch, the main one first. If that is `named`, other sketches in the folder are left out."""
    tabs = [path for path in files_in(folder) if path.suffix.lower() in TABS]
    mains = with_setup(tabs)
    if named in mains:
        tabs = [tab for tab in tabs if tab == named or tab not in mains]
    # A folder that was renamed, as by unpacking "snake-main.zip", has no tab of its own name.
    main = min(
        tabs, key=lambda tab: (tab != named, tab.stem.lower() != folder.name.lower(), tab not in mains), default=None
    )
    return sorted(tabs, key=lambda tab: (tab != main, tab.name.lower()))


def with_setup(files: Iterable[Path]) -> list[Path]:
    return [path for path in files if _SETUP.search(path.read_bytes().removeprefix(BOM_UTF8))]


def library_path(folder: Path) -> list[Path]:
    """The user's folders of libraries for the sketch in this folder, of which the earlier win."""
    places = [folder, folder.parent, *(Path.home() / book for book in SKETCHBOOKS)]
    return list(dict.fromkeys(path for place in places if (path := place / "libraries").is_dir()))


def no_sketch(folder: Path) -> BadInput:
    inner = sorted({tab.parent.name for suffix in TABS for tab in folder.glob(f"*/*{suffix}")})
    hint = f". These folders in it have one, so name one as the firmware: {', '.join(inner)}" if inner else ""
    return BadInput(f"{folder} is not an Arduino sketch: it has no .ino file, nor any C or C++{hint}")
