"""A controller's picture memory, which also keeps when each cell was written."""

from __future__ import annotations

from functools import cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from rig.core.screen import Mask

# The bits of a cell's stamp: it was written since power-on, since the last screen ended, and in this tick.
EVER, FRESH, THIS_TICK = 1, 2, 4
WRITTEN = EVER | FRESH | THIS_TICK

_WRITTEN = bytes([WRITTEN])
_SMALL = 4096  # cells, up to which bytes.translate is quicker than numpy
_ONLY = {bits: bytes(stamp & bits for stamp in range(256)) for bits in range(WRITTEN + 1)}


class Ram:
    """At power-on it holds noise, so that a driver which never clears it fails."""

    def __init__(self, count: int, cell_bytes: int = 1) -> None:
        self.cells = bytearray(_noise(count * cell_bytes))
        self.stamps = bytearray(count)
        self.writes = 0  # cells written so far, counting each time

    def store(self, at: int, data: bytes) -> None:
        """Write neighbouring cells of one byte each."""
        count = len(data)
        self.cells[at : at + count] = data
        self.stamps[at : at + count] = _WRITTEN * count
        self.writes += count

    def store_down(self, at: int, step: int, data: bytes) -> None:
        """Write cells of one byte that lie `step` apart."""
        place = slice(at, at + step * len(data), step)
        self.cells[place], self.stamps[place] = data, _WRITTEN * len(data)
        self.writes += len(data)

    def stamped(self, bit: int) -> Mask:
        return np.asarray(self.stamp_array() & bit != 0)

    def count(self, bit: int) -> int:
        if len(self.stamps) <= _SMALL:
            return self.stamps.translate(_ONLY[bit]).count(bit)
        return int(np.count_nonzero(self.stamp_array() & bit))

    def unstamp(self, bits: int) -> None:
        if len(self.stamps) <= _SMALL:
            self.stamps = self.stamps.translate(_ONLY[WRITTEN & ~bits])
        else:
            stamps = self.stamp_array()
            stamps &= WRITTEN & ~bits

    def stamp_array(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.stamps, np.uint8)

    def copy(self) -> Ram:
        twin = object.__new__(Ram)
        twin.cells, twin.stamps, twin.writes = self.cells[:], self.stamps[:], self.writes
        return twin


@cache
def _noise(size: int) -> bytes:
    """The same on every run, and like no picture."""
    return shake_128().digest(size)
