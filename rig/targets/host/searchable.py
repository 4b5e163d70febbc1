"""What a search asks of a host build: snapshots, which are forked processes, coverage and a look at its memory."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.boards import Board
from rig.build.cache import find_tool, run_tool
from rig.core.capabilities import Hits, Snapshot
from rig.core.snapshots import SavedObjects
from rig.project.config import Config
from rig.project.games import Project
from rig.targets.host.board import HostBoard
from rig.targets.host.process import Process, SharedMemory
from rig.targets.host.records import BLOCK_BYTES, BLOCKS

_PROCESS_BYTES = 1 << 20  # about what a copy comes to have of its own
_LONGEST_BLOCK = 64  # bytes of code, as a rule
_LARGEST_VARIABLE = 1024  # a larger one is a buffer
_NOT_COPIED = (Process, SharedMemory, Board, Config, Project)


class _Saved(NamedTuple):
    board: HostBoard
    frozen: Process
    outside: SavedObjects

    @property
    def size(self) -> int:
        return _PROCESS_BYTES + self.outside.size

    def restore(self) -> None:
        if self.board.chip:
            self.board.chip.close()
        self.outside.restore()
        assert self.board.chip
        self.board.chip.process = self.frozen.fork()


class Searchable:
    """Makes a target that has a `board` Restorable, Covered and HasMemory. Only the sketch's own code is covered."""

    board: HostBoard

    def save(self) -> Snapshot:
        assert self.board.chip
        outside = SavedObjects(self._roots(), _NOT_COPIED)
        return _Saved(self.board, self.board.chip.process.fork(), outside)

    def take_hits(self) -> Hits:
        counts = self._coverage()[0]
        taken: Hits = counts.copy()
        counts.fill(0)
        return taken

    def addresses_of(self, edges: Iterable[int]) -> set[int]:
        """One in each block: that of the call which counts it. Only blocks that have run here are known."""
        places = self._coverage()[1]
        return {int(places[edge]) - 1 for edge in edges if places[edge]}

    def edges_at(self, addresses: Iterable[int]) -> set[int]:
        return {at // BLOCK_BYTES % BLOCKS for end in addresses for at in range(end - _LONGEST_BLOCK, end + 2)}

    def variables(self) -> bytes:
        """The globals. What is in the heap is not seen."""
        addresses = _variables(self.board.program)
        if not self.board.chip or not len(addresses):
            return bytes(len(addresses))
        data = self.board.chip.process.read(int(addresses[0]), int(addresses[-1] - addresses[0]) + 1)
        return bytes(np.frombuffer(data, np.uint8)[addresses - addresses[0]].tobytes())

    def constants(self) -> bytes:
        """With the sketch's strings before the layer's, which is linked first."""
        from elftools.elf.elffile import ELFFile  # slow to import

        with self.board.program.open("rb") as file:
            section = ELFFile(file).get_section_by_name(".rodata")
            return b"\0".join(reversed(section.data().split(b"\0"))) if section else b""

    def _roots(self) -> list[object]:
        """The objects that others refer to, and that a snapshot must therefore put back in place."""
        return [self, self.board]

    def _coverage(self) -> NDArray[np.uint32]:
        """`Coverage` of records.h."""
        memories = self.board.memories
        if "TICKRIG_COVERAGE" not in memories:
            memories["TICKRIG_COVERAGE"] = SharedMemory(2 * BLOCKS * np.uint32().itemsize)
        return np.frombuffer(memories["TICKRIG_COVERAGE"].bytes, np.uint32).reshape(2, BLOCKS)


@cache
def _variables(program: Path) -> NDArray[np.int64]:
    """The address of each byte of the globals, but for those of the layer and of RigLink."""
    listing = run_tool(find_tool("nm", "binutils"), "--print-size", "--demangle", program, failure="nm failed")
    rows = (row for line in listing.splitlines() if len(row := line.split(maxsplit=3)) == 4)
    addresses = {
        int(start, 16) + offset
        for start, size, kind, name in rows
        if kind in "bBdD" and int(size, 16) <= _LARGEST_VARIABLE and not name.startswith(("host::", "rigLink::", "_"))
        for offset in range(int(size, 16))
    }
    return np.array(sorted(addresses), np.int64)
