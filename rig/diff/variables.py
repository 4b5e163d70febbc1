"""Tells which variables hold different values in the two builds.

That is no difference to report. But it is often how one begins, so the search is shown it, and keeps such states.
"""

from functools import cache
from pathlib import Path

import numpy as np

from rig.build.cache import find_tool, run_tool
from rig.core.target import Target
from rig.targets.avr.searchable import Searchable

_RAM = range(0x800000, 0x810000)  # where avr-gcc puts it among its addresses


class Globals:
    """Those that have the same name and size in both."""

    def __init__(self, old: Searchable, new: Searchable) -> None:
        self._new = new
        self._memories = [np.frombuffer(side.board.chip.data, np.uint8) for side in (old, new)]
        before, after = (_variables(side.board.program.elf) for side in (old, new))
        shared = [key for key in after if key in before]
        self._addresses = [
            np.array([at[key] + byte for key in shared for byte in range(key[1])], np.intp) for at in (before, after)
        ]
        self._owners = np.repeat(np.arange(len(shared)), [size for _, size in shared])
        self._count = len(shared)

    @classmethod
    def of(cls, old: Target, new: Target) -> "Globals | None":
        return cls(old, new) if isinstance(old, Searchable) and isinstance(new, Searchable) else None

    def variables(self) -> bytes:
        """The new build's, and then a byte for each variable: whether it differs."""
        before, after = (memory[at] for memory, at in zip(self._memories, self._addresses, strict=True))
        differs = np.zeros(self._count, np.uint8)
        differs[self._owners[before != after]] = 1
        return self._new.variables() + differs.tobytes()


@cache
def _variables(elf: Path | None) -> dict[tuple[str, int], int]:
    """The address of each, by its name and size. The compiler's numbers after a dot are no part of a name."""
    if elf is None:
        return {}
    listing = run_tool(find_tool("nm", "binutils"), "--print-size", elf, failure="nm failed")
    rows = (row for line in listing.splitlines() if len(row := line.split()) == 4 and row[2] in "bBdD")
    places = {(name.partition(".")[0], int(size, 16)): int(start, 16) for start, size, _, name in rows}
    return {key: start - _RAM.start for key, start in places.items() if start in _RAM}
