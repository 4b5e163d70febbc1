"""The SSD1306 (Solomon Systech datasheet 1.1, sections 8 to 10)."""

from typing import ClassVar

from rig.panels.oled import PAGES, Oled
from rig.panels.panel import FRESH

HORIZONTAL, VERTICAL, PAGED = range(3)


class SSD1306(Oled):
    columns = 128
    arguments: ClassVar = {
        **Oled.arguments,
        **dict.fromkeys((0x20, 0x23, 0x8D, 0xD6), 1),
        **dict.fromkeys((0x21, 0x22, 0xA3), 2),
        **{0x26: 6, 0x27: 6, 0x29: 5, 0x2A: 5, 0x2E: 0},
    }

    def reset(self) -> None:
        super().reset()
        self._pumped = self._guess_mode = False
        self._mode = PAGED
        self._first_column, self._last_column, self._first_page, self._last_page = 0, 127, 0, 7
        self._paged_column = 0

    def _assume_set_up(self) -> None:
        super()._assume_set_up()
        self._guess_mode = True

    def data(self, data: bytes) -> None:
        if self._lost:
            return
        self._stale = True
        if self._mode == VERTICAL:
            return self._write_columns(data)
        at, paged = 0, self._mode == PAGED
        while at < len(data):
            last = 127 if paged or self._column > self._last_column else self._last_column
            end = at + last + 1 - self._column
            self._store(data[at:end])
            at = end
            if self._column > last and paged:
                self._column = self._paged_column
            elif self._column > last:
                self._column = self._first_column
                self._next_page()

    def room(self) -> int:
        columns, pages = (self._last_column - self._column) % 128, (self._last_page - self._page) % PAGES
        if self._mode == HORIZONTAL:
            return max(1, columns + 1 + pages * (self._last_column + 1 - self._first_column))
        if self._mode == VERTICAL:
            return max(1, pages + 1 + columns * (self._last_page + 1 - self._first_page))
        return 128 - self._column

    def _write_columns(self, data: bytes) -> None:
        for byte in data:
            at = self._page * 128 + self._column
            self._ram[at], self._stamps[at] = byte, FRESH
            if self._page == self._last_page:
                self._column = self._first_column if self._column == self._last_column else (self._column + 1) % 128
            self._next_page()

    def _next_page(self) -> None:
        self._page = self._first_page if self._page == self._last_page else (self._page + 1) % PAGES

    def _run(self, code: int, arguments: bytes) -> None:
        # The datasheet gives each addressing mode its own cursor commands, but chips obey all of them in every mode,
        # and U8g2 counts on it.
        if code == 0x21:
            self._column = self._first_column = arguments[0] & 127
            self._last_column = arguments[1] & 127
        elif code == 0x22:
            self._page = self._first_page = arguments[0] & 7
            self._last_page, self._lost = arguments[1] & 7, False
            if self._guess_mode:
                self._mode = HORIZONTAL
        elif code == 0x20 and arguments[0] & 3 <= PAGED:
            self._mode, self._guess_mode = arguments[0] & 3, False
        elif code == 0x8D:
            self._pumped = bool(arguments[0] & 4)
        elif code == 0xA8 and arguments[0] & 63 < 15:
            pass  # fewer than 16 rows is an invalid entry
        elif code == 0x2F:
            self._report("scrolling (command 2F)")
        elif code == 0x20:
            self._report("invalid addressing mode 3")
        elif code == 0x23 and arguments[0] & 0x20:
            self._report("fading and blinking (command 23)")
        elif code == 0xD6 and arguments[0] & 1:
            self._report("zoom (command D6)")
        else:
            super()._run(code, arguments)

    def _set_column(self, column: int) -> None:
        self._column = self._paged_column = column & 127

    def _remap(self, remapped: bool) -> None:
        """Remap acts on data as it is written, so what is already on the glass stays where it is."""
        if remapped != self._remapped:
            for memory in (self._ram, self._stamps):
                memory[:] = b"".join(memory[at : at + 128][::-1] for at in range(0, len(memory), 128))
        self._remapped = remapped
