"""What a search asks of an emulated AVR: snapshots, edge coverage and a look at its memory."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import _cffi_backend
import numpy as np

from rig.boards import Board
from rig.core.capabilities import Hits, Snapshot
from rig.core.snapshots import SavedObjects
from rig.project.config import Config
from rig.project.games import Project
from rig.targets.avr.analysis.instructions import Flow, decode
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import EmulatedChip
from rig.targets.avr.pinout import Pinout
from rig.targets.avr.program import Program

_IN_THE_CHIP: tuple[type, ...] = (EmulatedChip, _cffi_backend.FFI.CData, _cffi_backend.buffer)
_UNCHANGING = (Board, Config, Pinout, Program, Project)


class _Saved(NamedTuple):
    chip: EmulatedChip
    inside: Any
    outside: SavedObjects

    @property
    def size(self) -> int:
        return len(self.inside) + self.outside.size

    def restore(self) -> None:
        self.chip.restore(self.inside)
        self.outside.restore()


class Searchable:
    """Makes a target that has a `board` Restorable, Covered and HasMemory."""

    board: EmulatedBoard

    def save(self) -> Snapshot:
        chip = self.board.chip
        return _Saved(chip, chip.save(), SavedObjects(self._roots(), _IN_THE_CHIP + _UNCHANGING))

    def take_hits(self) -> Hits:
        """An even edge is the address at which a block was entered. An odd one is a fork's, plus 1: it was taken."""
        chip = self.board.chip
        chip.shared.counts_hits = True
        counts = np.frombuffer(chip.ffi.buffer(chip.shared.hits), np.uint32, self.board.program.size)
        taken = counts.copy()
        counts.fill(0)
        return taken

    def addresses_of(self, edges: Iterable[int]) -> set[int]:
        return {address for edge in edges if edge % 2 == 0 for address in self._block(edge)}

    def edges_at(self, addresses: Iterable[int]) -> set[int]:
        """A block may be entered anywhere between the end of the last and the address. A fork has its own edge too."""
        chip, edges = self.board.chip, set()
        for address in addresses:
            edges |= {address, address + 1}
            while address and address - 2 not in edges and not chip.shared.marks[address // 2 - 1] & chip.lib.FLOWS:
                address -= 2
                edges.add(address)
        return edges

    def variables(self) -> bytes:
        """The globals and the heap."""
        chip = self.board.chip
        shared, ram = chip.shared, chip.record.ram
        heap_end = int.from_bytes(chip.data[shared.heap_pointer :][:2], "little") if shared.heap_pointer else 0
        return bytes(chip.data[ram.start : max(heap_end, shared.heap_start)]).ljust(len(ram), b"\0")

    def constants(self) -> bytes:
        return self.board.program.flash[: self.board.program.size]

    def _roots(self) -> list[object]:
        """The objects that others refer to, and that a snapshot must therefore put back in place."""
        return [self, self.board]

    def _block(self, address: int) -> Iterator[int]:
        program = self.board.program
        while address < program.size:
            yield address
            instruction = decode(program.flash, address)
            if instruction.flow is not Flow.NEXT:
                return
            address = instruction.end
