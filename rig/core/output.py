"""Every file that the rig writes for its user goes through `open_output`, so that none is lost or left half written."""

import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from rig.core.errors import BadInput, CannotWrite

# What the rig writes anew on every run. A file with any other ending is taken to be the user's own.
_REPLACEABLE = (".html", ".htm", ".xml", ".png", ".jpg", ".gif", ".wav", ".json")
_SNIFF_BYTES = 1 << 16
_GZIP = 31  # zlib's `wbits` for a gzip stream
_TRACE_KEYS = (rb'"game"\s*:', rb'"(ticks|buttons|seed|expect)"\s*:')


def check_output(path: Path, *, force: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Raise BadInput if writing to `path` would replace one of `inputs`, a trace, a capture or a file of the user's.

    `open_output` checks too. Call this first where a refusal at the end would waste a long run.
    """
    if path.is_dir():
        raise BadInput(f"{path} is a folder; give the name of a file")
    if not force and path.is_file() and (what := _worth_keeping(path, inputs)):
        raise BadInput(f"{path} exists and is {what}; choose another name, or pass --force to replace it")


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
            final.parent.mkdir(parents=True, exist_ok=True)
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
        folder.mkdir(parents=True, exist_ok=True)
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


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal into an error that names `path`."""
    try:
        yield
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        raise CannotWrite(f"{path} cannot be written: {reason}") from None


def _worth_keeping(path: Path, inputs: Iterable[Path]) -> str | None:
    """What an existing file is, if it is not something that a run may replace."""
    if any(other.exists() and path.samefile(other) for other in inputs):
        return "an input of this command"
    with writing_to(path), path.open("rb") as file:
        start = file.read(_SNIFF_BYTES)
    name = path.name.lower()
    if not start:
        return None
    if name.endswith(".capture") or _is_capture(start):
        return "a capture"
    if name.endswith(".trace.json") or _is_trace(start):
        return "a trace"
    return None if name.endswith(_REPLACEABLE) else "not a file that the rig writes"


def _is_capture(start: bytes) -> bool:
    try:
        return b"tickrig capture" in zlib.decompressobj(_GZIP).decompress(start, _SNIFF_BYTES)
    except zlib.error:
        return False


def _is_trace(start: bytes) -> bool:
    """By its keys, and not by parsing it: a trace with a typing mistake in it is still someone's work."""
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()  # UTF-16 too
    return text.startswith(b"{") and any(re.search(key, text) for key in _TRACE_KEYS)
