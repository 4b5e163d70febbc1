"""Clears the cache of what has not been used for a week, much as Go does with its build cache.

An entry's time of change is that of its last use. What any run is using is therefore far too young to be removed.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

HOUR = 3600
DAY = 24 * HOUR
KEPT_FOR = 7 * DAY
LAST_SWEEP = ".swept"

_OURS = re.compile(r"[0-9a-f]{24}")  # how a key begins. TICKRIG_CACHE may name a folder that holds other things too


def note_use(entry: Path) -> None:
    """Call before reading an entry. It need not exist, and the cache may be read-only."""
    with suppress(OSError):
        if entry.stat().st_mtime < time.time() - HOUR:
            os.utime(entry)


def sweep(folder: Path) -> None:
    """Call before adding to a folder of entries. It does anything only once a day.

    The week is counted back from the sweep before, so that what was in use before a holiday is still there after it.
    """
    marker = folder / LAST_SWEEP
    with suppress(OSError):
        last = marker.stat().st_mtime if marker.exists() else 0
        if abs(time.time() - last) < DAY:
            return
        marker.touch()
        for entry in folder.iterdir():
            with suppress(OSError):  # another run may have got there first
                if _OURS.match(entry.name) and entry.lstat().st_mtime < min(last, time.time()) - KEPT_FOR:
                    _remove(entry)


def _remove(entry: Path) -> None:
    """A folder loses its name first, so that no run finds half of it."""
    if entry.is_dir():
        shutil.rmtree(entry.rename(f"{entry}.{os.urandom(4).hex()}.expired"))
    else:
        entry.unlink()
