"""Reads the `sketch.yaml` in which arduino-cli keeps a sketch's board and libraries."""

from dataclasses import dataclass
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.core import fields
from rig.core.errors import BadInput, unknown

_FILE_NAMES = ("sketch.yaml", "sketch.yml")
_MAX_BYTES = 1 << 20


@dataclass(frozen=True)
class Profile:
    name: str | None = None
    fqbn: str = ""
    libraries: tuple[str, ...] = ()  # as arduino-cli installs them: "Adafruit SSD1306@2.5.7"
    folders: tuple[Path, ...] = ()  # libraries that are given by their paths

    @property
    def board(self) -> Board | None:
        """None if it names no board, or one of which the rig has no record."""
        name = self.fqbn.split(":")[:3]
        return next((board for board in BOARDS.values() if board.fqbn and board.fqbn.split(":")[:3] == name), None)


def read_profile(folder: Path, name: str | None = None) -> Profile | None:
    """The profile of this name, or else the default one, or else the first. None if the sketch has no such file."""
    path = next((path for file in _FILE_NAMES if (path := folder / file).is_file()), None)
    if path is None:
        return None
    import yaml  # slow to import, and few sketches need it

    with fields.at(path):
        try:
            top = yaml.load(fields.read_file(path, _MAX_BYTES), yaml.BaseLoader)  # only text, lists and maps
        except (yaml.YAMLError, RecursionError) as error:
            raise BadInput(f"is not valid YAML: {' '.join(str(error).split())}") from None
        top = fields.typed(top or {}, dict, "the file")
        profiles = fields.typed(top.get("profiles") or {}, dict, "profiles")
        name = (
            name or fields.typed(top.get("default_profile", ""), str, "default_profile") or next(iter(profiles), None)
        )
        if name is not None and name not in profiles:
            raise unknown("profile", name, profiles)
        profile = fields.typed(profiles.get(name) or {}, dict, f"the profile {name}")
        libraries, folders = [], []
        for entry in fields.typed(profile.get("libraries") or [], list, "libraries"):
            if isinstance(entry, dict) and "dir" in entry:
                folders.append((folder / fields.file_name(entry["dir"], "dir")).resolve())
            else:
                written = fields.typed(entry.get("dependency") if isinstance(entry, dict) else entry, str, "a library")
                libraries.append(written.replace(" (", "@").removesuffix(")"))
        fqbn = fields.typed(profile.get("fqbn") or top.get("default_fqbn", ""), str, "fqbn")
        return Profile(name, fqbn, tuple(libraries), tuple(folders))
