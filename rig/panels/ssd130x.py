"""How the SSD1306 and the SSD1309 address their RAM (SSD1306 datasheet 1.1, sections 10.1.1 to 10.1.5)."""

from enum import IntEnum
from typing import ClassVar

from rig.panels.oled import FEWEST_ROWS, Oled, Op
from rig.panels.oled_rows import PAGES

COLUMNS = 128
HORIZONTAL, VERTICAL, PAGED = range(3)


class WindowOp(IntEnum):
    MODE = 0x20
    COLUMNS = 0x21
    PAGES = 0x22


class SSD130x(Oled):
    columns = COLUMNS
    arguments: ClassVar = {**Oled.arguments, WindowOp.MODE: 1, WindowOp.COLUMNS: 2, WindowOp.PAGES: 2}

    def reset(self) -> None:
        super().reset()
        self._mode, self._guess_mode = PAGED, False
        self._first_column, self._last_column, self._first_page, self._last_page = 0, COLUMNS - 1, 0, PAGES - 1
        self._paged_column = 0

    def _assume_set_up(self) -> None:
        super()._assume_set_up()
        self._guess_mode = True

    def data(self, data: bytes) -> None:
        if self._lost:
            return
        self._stale, at = True, 0
        if self._mode != VERTICAL and (end := self._column + len(data)) <= self._last_column:  # it stays in its page
            self.ram.store(self._page * COLUMNS + self._column, data)
            self._column = end
            return
        write = self._write_down if self._mode == VERTICAL else self._write_along
        while at < len(data):
            at += write(data[at:])

    def room(self) -> int:
        columns, pages = (self._last_column - self._column) % COLUMNS, (self._last_page - self._page) % PAGES
        if self._mode == HORIZONTAL:
            return max(1, columns + 1 + pages * (self._last_column + 1 - self._first_column))
        if self._mode == VERTICAL:
            return max(1, pages + 1 + columns * (self._last_page + 1 - self._first_page))
        return COLUMNS - self._column

    def _write_along(self, data: bytes) -> int:
        """Write as much as lies side by side in RAM, and return how much that is."""
        paged, start = self._mode == PAGED, self._page * COLUMNS + self._column
        last_column = COLUMNS - 1 if paged or self._column > self._last_column else self._last_column
        is_wide = not paged and self._last_column - self._first_column == COLUMNS - 1
        last_page = max(self._page, self._last_page) if is_wide else self._page
        room = last_page * COLUMNS + last_column + 1 - start
        self.ram.store(start, data[:room])
        if len(data) < room:
            self._page, self._column = divmod(start + len(data), COLUMNS)
        elif paged:
            self._column = self._paged_column
        else:
            self._column = self._first_column
            self._page = self._first_page if last_page == self._last_page else (last_page + 1) % PAGES
        return min(len(data), room)

    def _write_down(self, data: bytes) -> int:
        """Write whole columns, or what is left of one, and return how many bytes that is."""
        start, pages = self._page * COLUMNS + self._column, self._last_page + 1 - self._page
        if pages <= 0:  # the cursor is below the window, and runs on to the end of RAM
            pages = PAGES - self._page
            self.ram.store_down(start, COLUMNS, data[:pages])
            self._page = (self._page + min(len(data), pages)) % PAGES
            return min(len(data), pages)
        if len(data) < pages:
            self.ram.store_down(start, COLUMNS, data)
            self._page += len(data)
            return len(data)
        room = max(1, self._last_column + 1 - self._column) if self._page == self._first_page else 1
        columns = min(len(data) // pages, room)
        for page in range(pages):
            self.ram.store(start + page * COLUMNS, data[page : columns * pages : pages])
        last = self._column + columns - 1
        self._column = self._first_column if last == self._last_column else (last + 1) % COLUMNS
        self._page = self._first_page
        return columns * pages

    def _run(self, code: int, arguments: bytes) -> None:
        # The datasheet gives each addressing mode its own cursor commands, but chips obey all of them in every mode,
        # and U8g2 counts on it.
        if code == WindowOp.COLUMNS:
            self._column = self._first_column = arguments[0] % COLUMNS
            self._last_column = arguments[1] % COLUMNS
        elif code == WindowOp.PAGES:
            self._page = self._first_page = arguments[0] % PAGES
            self._last_page, self._lost = arguments[1] % PAGES, False
            if self._guess_mode:
                self._mode = HORIZONTAL
        elif code == WindowOp.MODE and arguments[0] & 3 <= PAGED:
            self._mode, self._guess_mode = arguments[0] & 3, False
        elif code == WindowOp.MODE:
            self._report("invalid addressing mode 3")
        elif code != Op.MULTIPLEX or (arguments[0] & 63) + 1 >= FEWEST_ROWS:  # fewer is an invalid entry
            super()._run(code, arguments)

    def _set_column(self, column: int) -> None:
        self._column = self._paged_column = column % COLUMNS

    def _remap(self, remapped: bool) -> None:
        """Remap acts on data as it is written, so what is already on the glass stays where it is."""
        if remapped != self.look.remapped:
            for memory in (self.ram.cells, self.ram.stamps):
                memory[:] = b"".join(memory[at : at + COLUMNS][::-1] for at in range(0, len(memory), COLUMNS))
        super()._remap(remapped)
