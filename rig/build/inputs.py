"""Remembers the result of a build step for as long as every file and folder that it looked at stays the same."""

import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rig.build.cache import cache_folder, digest
from rig.build.expiry import note_use, sweep

# A file's times go in steps, so one that is younger than a step could be changed again and keep them.
STEP_SECONDS = 0.05
_COARSE_STEP_SECONDS = 2.0  # where times are whole seconds. FAT's are the coarsest


@dataclass
class Inputs:
    """Files by their sizes and times, and folders by the names in them, since a new file may hide an old one."""

    files: dict[str, str] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    started: float = field(default_factory=time.time)
    settled: bool = True  # whether any later change is sure to show

    def add_files(self, paths: Iterable[str | Path]) -> None:
        for path in map(str, paths):
            self.files.setdefault(path, _file_mark(path))
            self._check_age(path)

    def add_folders(self, paths: Iterable[str | Path]) -> None:
        for path in map(str, paths):
            self.folders.setdefault(path, _folder_mark(path))
            self._check_age(path)

    def include(self, other: "Inputs") -> None:
        """Add the inputs of a step within this one."""
        for ours, theirs in (self.files, other.files), (self.folders, other.folders):
            for path, mark in theirs.items():
                if ours.setdefault(path, mark) != mark:
                    self.settled = False
        if not other.settled:
            self.settled = False

    def unchanged(self) -> bool:
        same_files = all(_file_mark(path) == mark for path, mark in self.files.items())
        return same_files and all(_folder_mark(path) == mark for path, mark in self.folders.items())

    def _check_age(self, path: str) -> None:
        with suppress(OSError):
            status = Path(path).stat()
            for changed in status.st_mtime, status.st_ctime:
                step = _COARSE_STEP_SECONDS if changed.is_integer() else STEP_SECONDS
                if self.started - step < changed < time.time() + step:
                    self.settled = False


def remembered(key: str, step: Callable[[Inputs], Path], outer: Inputs | None = None) -> Path:
    """The path that `step` returns. It runs again only if something that it noted in its `Inputs` has changed."""
    record = cache_folder() / "inputs" / f"{key}.json"
    inputs, result = _recall(record)
    if result is None:
        inputs = Inputs()
        result = step(inputs)
        if inputs.settled:
            record.parent.mkdir(parents=True, exist_ok=True)
            sweep(record.parent)
            partial = record.with_suffix(f".{os.urandom(8).hex()}")
            partial.write_text(json.dumps([inputs.files, inputs.folders, str(result)]))
            partial.replace(record)
    if outer:
        outer.include(inputs)
    return result


def _recall(record: Path) -> tuple[Inputs, Path | None]:
    note_use(record)
    try:
        files, folders, result = json.loads(record.read_text())
    except (OSError, ValueError):
        return Inputs(), None
    inputs, path = Inputs(files, folders), Path(result)
    if path.parent.parent.parent == record.parent.parent:  # it is in an entry of the cache, and not a user's file
        note_use(path.parent)
    return inputs, path if path.exists() and inputs.unchanged() else None


def _file_mark(path: str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
    except OSError:
        return "absent"
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _folder_mark(path: str) -> str:
    try:
        return digest(sorted(os.listdir(path)))  # noqa: PTH208 (as above)
    except OSError:
        return "absent"
