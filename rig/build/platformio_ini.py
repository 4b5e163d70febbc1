"""Reads a PlatformIO project's `platformio.ini`, by the rules of PlatformIO Core 6."""

import configparser
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.core import fields
from rig.core.errors import BadInput, unknown

FILE_NAME = "platformio.ini"

_MAX_BYTES = 1 << 20
_MAX_NESTING = 20
_VARIABLE = re.compile(r"\$\{(?:([^.}]+)\.)?([^}]+)\}|\$(PROJECT_\w*DIR)\b")
_OLD_NAMES = {
    "build_src_filter": "src_filter",
    "build_src_flags": "src_build_flags",
    "default_envs": "env_default",
    "lib_deps": "lib_install",
}
_FOLDERS = {"src_dir": "src", "include_dir": "include", "lib_dir": "lib", "libdeps_dir": ".pio/libdeps"}


class PlatformioIni:
    """`PlatformioIni(folder).environment().board` is the board that a project is for."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self._parser = configparser.ConfigParser(inline_comment_prefixes=("#", ";"), interpolation=None)
        self._filled: dict[tuple[str, str], str] = {}
        self._read(self.path)
        for pattern in self.values("platformio", "extra_configs"):
            for path in sorted(matching(folder, pattern)):
                self._read(path)

    def environments(self) -> list["Environment"]:
        """All of them, with those of `default_envs` first."""
        names = [section[4:] for section in self._parser.sections() if section.startswith("env:")]
        defaults = [name for name in self.values("platformio", "default_envs") if name in names]
        return [Environment(self, name) for name in dict.fromkeys([*defaults, *names])]

    def environment(self, name: str | None = None, board: Board | None = None) -> "Environment":
        """The one of this name. Otherwise the first for this board, or with no board the first for any that we know."""
        choices = {each.name: each for each in self.environments()}
        if name is not None:
            if name not in choices:
                raise BadInput(f"{self.path}: {unknown('environment', name, choices)}")
            return choices[name]

        def unfitness(each: Environment) -> tuple[bool, ...]:
            known = each.board
            if board is None:
                return (known is None,)
            return known != board, known is None or known.chip != board.chip, known is not None

        return min(choices.values(), key=unfitness, default=Environment(self, ""))

    def place(self, option: str) -> Path:
        """The folder that `src_dir`, `include_dir`, `lib_dir` or `libdeps_dir` stands for."""
        if (written := self.text("platformio", option)).startswith(('"', "'")):
            raise BadInput(f"{self.path}: the quotes in {option} = {written} would be part of its name; remove them")
        return self.path_of(written)

    def path_of(self, written: str) -> Path:
        name = fields.file_name(written, f"{self.path}: a path").replace("\\", "/")
        return Path(os.path.normpath(self.folder / os.path.expanduser(name)))  # noqa: PTH111 (Path's can raise)

    def text(self, section: str, option: str, depth: int = 0) -> str:
        """An option's value, with its variables filled in. It is empty if it is not set."""
        if depth > _MAX_NESTING:
            raise BadInput(f"{self.path}: {option} in [{section}] refers to itself")
        if (section, option) not in self._filled:
            self._filled[section, option] = self._fill_in(section, option, depth)
        return self._filled[section, option]

    def _fill_in(self, section: str, option: str, depth: int) -> str:
        names = (option, _OLD_NAMES.get(option, option))
        given = (self._parser[at][name] for at in self._lineage(section) for name in names if name in self._parser[at])

        def fill(variable: re.Match[str]) -> str:
            other, name = variable[1], variable[2] or variable[3]
            if other == "sysenv":
                return os.environ.get(name, "")
            if name == "__env__":
                return section.removeprefix("env:")
            if other is None:
                folders = {f"PROJECT_{key.upper()}": key for key in _FOLDERS}
                if name in folders:
                    return self.path_of(self.text("platformio", folders[name], depth + 1)).as_posix()
                return self.folder.as_posix() if name == "PROJECT_DIR" else variable[0]
            if other not in ("this", "env", "platformio") and not self._parser.has_section(other):
                raise BadInput(f"{self.path}: {option} in [{section}] refers to [{other}], which is not there")
            return self.text(section if other == "this" else other, name, depth + 1)

        written = next(given, _FOLDERS.get(option, ""))
        if sum(len(fill(variable)) for variable in _VARIABLE.finditer(written)) > _MAX_BYTES:
            raise BadInput(f"{self.path}: {option} in [{section}] grows past the limit of {_MAX_BYTES >> 20} MB")
        return _VARIABLE.sub(fill, written).strip()

    def values(self, section: str, option: str) -> list[str]:
        return _split(self.text(section, option))

    def _lineage(self, section: str) -> Iterator[str]:
        """The sections in which an option is looked for: this one, those that it extends, and then [env]."""
        waiting, seen = ["env", section] if section.startswith("env:") else [section], set()
        while waiting:
            if (each := waiting.pop()) not in seen and self._parser.has_section(each):
                seen.add(each)
                yield each
                waiting += _split(self._parser[each].get("extends", ""))

    def _read(self, path: Path) -> None:
        self._filled.clear()
        with fields.at(path):
            try:
                self._parser.read_string(fields.read_text(path, _MAX_BYTES), path.name)
            except configparser.Error as error:
                raise BadInput(" ".join(str(error).split())) from None


@dataclass(frozen=True)
class Environment:
    project: PlatformioIni
    name: str

    @property
    def board(self) -> Board | None:
        """None if the rig has no record of it. `text("board")` is its name to PlatformIO."""
        return next((board for board in BOARDS.values() if self.text("board") in board.platformio), None)

    def text(self, option: str) -> str:
        return re.sub(r"\$PIOENV\b|\$\{PIOENV\}", self.name, self.project.text(f"env:{self.name}", option))

    def values(self, option: str) -> list[str]:
        return _split(self.text(option))


def matching(folder: Path, pattern: str) -> list[Path]:
    """The paths that a pattern such as `../common/*.cpp` stands for."""
    from glob import glob

    pattern = fields.file_name(pattern, f"{FILE_NAME}: a pattern")
    return [Path(os.path.normpath(folder / name)) for name in glob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207


def _split(text: str) -> list[str]:
    return [value for part in text.split("\n" if "\n" in text else ", ") if (value := part.strip())]
