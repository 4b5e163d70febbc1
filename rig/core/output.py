"""Every file that the rig writes for its user goes through `open_output`, so that none is lost or left half written."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from rig.core.errors import BadInput, CannotWrite
from rig.core.names import kind_of

OUT_FOLDER = "rig-out"  # where results go by default

# What the rig writes anew on every run. A file with any other ending is taken to be the user's own.
_REPLACEABLE = (".html", ".htm", ".xml", ".png", ".jpg", ".gif", ".wav")


def check_output(path: Path, *, force: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Raise BadInput if writing to `path` would replace one of `inputs`, a trace, a capture or a file of the user's.

    `open_output` checks too. Call this first where a refusal at the end would waste a long run.
    """
    if path.is_dir():
        raise BadInput(f"{path} is a folder; give the name of a file")
    if not force and path.is_file() and (what := _worth_keeping(path, inputs)):
        raise BadInput(f"{path} exists and is {what}; choose another name, or pass --force to replace it")


def check_writable(folder: Path) -> None:
    """Make `folder` if need be, and raise CannotWrite unless files can be put in it."""
    with writing_to(folder):
        _make_folder(folder)
        tempfile.TemporaryFile(dir=folder).close()


@contextmanager
def open_output(path: Path, *, force: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which becomes `path` only if the block ends without an error. Its folder is made if need be.

    Raises BadInput as `check_output` does, and CannotWrite if the folder is read-only or the disk is full.
    """
    check_output(path, force=force)
    if path.exists() and not path.is_file():  # /dev/null or a pipe, which must not be replaced
        with path.open("wb") as file:
            yield file
        return
    final = path.resolve()  # through a symbolic link, as an editor saves
    partial = final.with_name(f".{secrets.token_hex(6)}.partial")
    with writing_to(path):
        try:
            _make_folder(final.parent)
            with partial.open("x+b") as file:
                yield file
            check_output(path, force=force)  # another run may have written it in the meantime
            if final.exists():
                shutil.copymode(final, partial)
            partial.replace(final)
        finally:
            with suppress(OSError):
                partial.unlink()


def write_output(path: Path, data: bytes | str, *, force: bool = False) -> None:
    """Write a whole file, as `open_output` does. Text is saved as UTF-8."""
    with open_output(path, force=force) as file:
        file.write(data.encode(errors="backslashreplace") if isinstance(data, str) else data)


def write_new(folder: Path, name: str, suffix: str, data: bytes | str) -> Path:
    """Write under the first free name of `name`, `name-2`, `name-3` and so on, even if other runs do so at once."""
    with writing_to(folder):
        _make_folder(folder)
        for number in count(1):
            path = folder / f"{name}{f'-{number}' if number > 1 else ''}{suffix}"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
    try:
        write_output(path, data)
    except BaseException:
        path.unlink()
        raise
    return path


def spare_folder() -> Path:
    """A new temporary folder, for a failure that cannot be saved where it was to go."""
    with writing_to(Path("a temporary folder")):
        return Path(tempfile.mkdtemp(prefix="rig-out-"))


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal into an error that names `path`."""
    try:
        yield
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        raise CannotWrite(f"{path} cannot be written: {reason}") from None


def _make_folder(folder: Path) -> None:
    """A new rig-out keeps itself out of git, as pytest's cache does."""
    new = [path for path in (folder, *folder.parents) if path.name == OUT_FOLDER and not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for path in new:
        (path / ".gitignore").write_text("*\n")


def _worth_keeping(path: Path, inputs: Iterable[Path]) -> str | None:
    """What an existing file is, if it is not something that a run may replace."""
    if any(other.exists() and path.samefile(other) for other in inputs):
        return "an input of this command"
    if not path.stat().st_size:
        return None
    name = path.name.lower()
    with writing_to(path):
        kind = "capture" if name.endswith(".capture") else "trace" if name.endswith(".trace.json") else kind_of(path)
    if kind:
        return f"a {kind}"
    return None if name.endswith(_REPLACEABLE) else "not a file that the rig writes"
