"""How a MIPI controller fills a window of its RAM (ST7789VW datasheet 1.0, sections 8.11 and 8.12)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rig.core.screen import Mask
from rig.panels.mipi_commands import BGR, GROUPS, MV, MX, MY, Depth, Glass, Look, Op, pixels_of
from rig.panels.panel import Cursor, Panel
from rig.panels.ram import WRITTEN

WRITES = (Op.WRITE.value, Op.WRITE_MORE.value)


class MipiRam(Panel):
    look: Look
    _glass: Glass
    _rows: slice  # of RAM, behind the glass
    _columns: slice
    _code: int  # the last command
    _pending: bytes  # part of a pixel, or of the arguments
    _depth: Depth
    _little_endian: bool
    _left: int  # the window, as the commands number it
    _top: int
    _width: int
    _height: int
    _written: int  # pixels of it

    def cursor(self) -> Cursor | None:
        if self._code not in WRITES or self._pending:
            return None
        row, column = divmod(self._written, self._width)
        return self._top + row - self._corner[0], self._left + column - self._corner[1]

    def cursor_cell(self) -> int | None:
        row, column = self._top + self._written // self._width, self._left + self._written % self._width
        first, row_step, column_step = self._steps
        is_inside = row < self._extent[0] and column < self._extent[1]
        return first + row * row_step + column * column_step if is_inside else None

    def room(self) -> int:
        if self._code not in WRITES:
            return 1 << 20
        size, pixels = GROUPS[self._depth]
        return -((self._written - self._width * self._height) // pixels) * size - len(self._pending)

    def _orient(self, madctl: int) -> None:
        """Work out where the window commands' rows and columns lie in RAM."""
        rows, columns = self._glass.rows, self._glass.columns
        first = (rows - 1) * columns * bool(madctl & MY) + (columns - 1) * bool(madctl & MX)
        steps = (-columns if madctl & MY else columns, -1 if madctl & MX else 1)
        top = rows - self._rows.stop if madctl & MY else self._rows.start
        left = columns - self._columns.stop if madctl & MX else self._columns.start
        if madctl & MV:
            self._steps, self._extent, self._corner = (first, steps[1], steps[0]), (columns, rows), (left, top)
        else:
            self._steps, self._extent, self._corner = (first, steps[0], steps[1]), (rows, columns), (top, left)
        self._madctl = madctl
        self._restyle(self.look._replace(bgr=bool(madctl & BGR)))

    def _write(self, data: bytes) -> None:
        """Fill the window a rectangle at a time. What falls outside RAM is lost."""
        self._stale, ram, width = True, self.ram, self._width
        if len(data) == 2 and not self._little_endian:  # drawing text and lines sends one pixel at a time
            if (cell := self.cursor_cell()) is not None:
                ram.cells[2 * cell : 2 * cell + 2], ram.stamps[cell] = data, WRITTEN
                ram.writes += 1
            self._written = (self._written + 1) % (width * self._height)
            return
        pixels = pixels_of(data, self._depth, self._little_endian)
        words, stamps = self._addressed(np.frombuffer(ram.cells, ">u2")), self._addressed(ram.stamp_array())
        while len(pixels):
            row, column = divmod(self._written, width)
            columns = min(len(pixels), width - column)
            rows = min(len(pixels) // width, self._height - row) if columns == width else 1
            place = np.s_[self._top + row : self._top + row + rows, self._left + column : self._left + column + columns]
            inside = words[place]
            inside[:] = pixels[: rows * columns].reshape(rows, columns)[: inside.shape[0], : inside.shape[1]]
            stamps[place] = WRITTEN
            ram.writes += inside.size
            pixels = pixels[rows * columns :]
            self._written = (self._written + rows * columns) % (width * self._height)

    def _addressed(self, memory: NDArray[Any]) -> NDArray[Any]:
        """RAM as the window commands number it."""
        memory = memory.reshape(self._glass.rows, -1)[:: -1 if self._madctl & MY else 1]
        memory = memory[:, :: -1 if self._madctl & MX else 1]
        return memory.T if self._madctl & MV else memory

    def _behind_glass(self, cells: Mask) -> Mask:
        cells = cells.reshape(self._glass.rows, -1)[self._rows, self._columns]
        return cells.T if self._madctl & MV else cells
