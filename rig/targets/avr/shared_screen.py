"""Lets a simulated camera in another process see the panel of a board that `rig emulate` serves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from rig.build.cache import cache_folder, digest
from rig.core.screen import Format, Screen


@contextmanager
def share_screen(port: str) -> Iterator[Callable[[Screen], None]]:
    """Gives a function to call with the panel's screen, whenever it may have changed."""
    path, numbers, last = _path(port), count(), None

    def show(screen: Screen) -> None:
        nonlocal last
        if screen is not last:
            last, partial = screen, path.with_suffix(".partial")
            partial.write_bytes(
                f"{next(numbers)} {screen.width} {screen.height} {screen.format} ".encode() + screen.data
            )
            partial.replace(path)

    with _lock(port):
        yield show


def shared_screen(port: str) -> Callable[[], Screen] | None:
    """A function that gives the panel's screen, or None if no `rig emulate` on this computer serves that port."""
    try:
        with _lock(port).acquire(timeout=0):
            return None
    except Timeout:
        return lambda: _parse(_path(port).read_bytes())


@lru_cache(maxsize=1)
def _parse(content: bytes) -> Screen:
    """The same object until the panel is next written to."""
    _, width, height, format, data = content.split(b" ", 4)
    return Screen(int(width), int(height), Format(format.decode()), data)


def _path(port: str) -> Path:
    return cache_folder() / "served" / digest(port)


def _lock(port: str) -> FileLock:
    return FileLock(_path(port).with_suffix(".lock"))
