"""A cache of built things, keyed by what went into them, which several runs may share."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rig.build.expiry import note_use, sweep
from rig.core.errors import CannotRun, RigError

_QUOTED_LINES = 30


def cache_folder() -> Path:
    if chosen := os.environ.get("TICKRIG_CACHE"):
        return Path(chosen).resolve()
    from platformdirs import user_cache_path

    return user_cache_path("tickrig")


def folders_under(folder: Path, skip: tuple[str, ...] = ()) -> Iterator[Path]:
    """A folder and all within it, in order and through links, but for hidden ones and those named in `skip`."""
    for parent, folders, _ in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in skip)
        yield Path(parent)


def files_in(folder: Path) -> list[Path]:
    """The files at the top of a folder, in order, but for hidden ones."""
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def files_under(folder: Path, skip: tuple[str, ...] = ()) -> Iterator[Path]:
    return (path for parent in folders_under(folder, skip) for path in files_in(parent))


def stamp(path: Path) -> tuple[object, ...]:
    """Stands for the content of a file that is too big, or one of too many, to read on every run."""
    status = path.stat()
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def digest(*parts: object) -> str:
    """A key made of bytes, strings, numbers, and lists or tuples of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def cached(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills. It is made once for each key, appears whole or not at all, and never changes.

    It is removed when it has not been asked for in a week.
    """
    folder = cache_folder() / kind / key
    note_use(folder)
    if not folder.is_dir():
        with locked_folder(kind, f"{key}.partial") as partial:
            sweep(folder.parent)
            try:
                if not folder.is_dir():
                    shutil.rmtree(partial)  # a run that was killed may have left something
                    partial.mkdir()
                    make(partial)
                    partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder


@contextmanager
def locked_folder(kind: str, key: str) -> Iterator[Path]:
    """A folder that keeps its content between runs, for one run at a time."""
    from filelock import FileLock  # slow to import, and a cache hit needs no lock

    folder = cache_folder() / kind / key
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        folder.mkdir(exist_ok=True)
        yield folder


def find_tool(name: str, package: str) -> Path:
    """Where a program is. `package` is the Debian package that brings it."""
    if found := shutil.which(name):
        return Path(found)
    raise CannotRun(f"{name} is not installed; on Debian or Ubuntu: sudo apt install {package}")


def run_tool(
    *command: object,
    failure: str,
    error: type[RigError] = CannotRun,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Run a program, and return what it printed. If it fails, raise `error`, quoting it after the words `failure`."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise error(quote_failure(failure, done.stdout))
    return done.stdout


def quote_failure(failure: str, printed: str) -> str:
    lines = printed.strip().splitlines()
    first = next((number for number, line in enumerate(lines) if "error" in line.lower()), len(lines))
    start = max(0, min(first - 3, len(lines) - _QUOTED_LINES))
    return "\n".join([f"{failure}:", *lines[start : start + _QUOTED_LINES]])
