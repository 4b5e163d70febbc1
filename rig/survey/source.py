"""Reads a project's own code, for the few facts that running it cannot show."""

import re
from pathlib import Path

from rig.build.avr import is_binary
from rig.build.cache import files_in, files_under
from rig.build.sketch import is_source, tabs_in

_HEADERS = (".h", ".hpp")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def folder_of(firmware: Path) -> Path:
    return firmware if firmware.is_dir() else firmware.parent


def source_text(firmware: Path) -> str:
    """With no comments. It is empty for a binary."""
    if is_binary(firmware):
        return ""
    folder = folder_of(firmware)
    files = [*files_in(folder), *files_under(folder / "src"), *files_under(folder / "include")]
    other_sketches = set(tabs_in(folder)) - set(tabs_in(folder, firmware))
    own = [path for path in files if (is_source(path) or path.suffix in _HEADERS) and path not in other_sketches]
    return _COMMENT.sub(" ", "\n".join(path.read_text("utf-8-sig", "replace") for path in own))


def prose_of(folder: Path, firmware: Path) -> str:
    """The names of the project and of its firmware, and their READMEs."""
    readmes = {path for at in (folder, folder_of(firmware)) for path in files_in(at) if path.stem.lower() == "readme"}
    texts = (path.read_text("utf-8-sig", "replace") for path in readmes)
    return "\n".join([folder.resolve().name, firmware.resolve().name, *texts])
