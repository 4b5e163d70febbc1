"""The ST7789 (Sitronix ST7789VW datasheet 1.0, sections 8.8, 8.12 and 9).

The glass is that of the usual IPS modules, which show true colours with inversion on. RAM is kept as RGB565, so the
lowest bit of red and of blue in 18-bit pixels is dropped.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput
from rig.core.screen import Format, Mask, Screen
from rig.panels.panel import EARLIER, FRESH, NEVER, Panel, noise
from rig.panels.spec import PanelSpec

COLUMNS, ROWS = 240, 320
MY, MX, MV, BGR = 0x80, 0x40, 0x20, 0x08  # bits of MADCTL
XBGR, XINV, USUAL_LCMCTRL = 0x20, 0x10, 0x2C  # bits of LCMCTRL, each of which reverses another setting

_WRITE, _WRITE_MORE = 0x2C, 0x3C
_ARGUMENTS = {0x2A: 4, 0x2B: 4, 0x33: 6, 0x36: 1, 0x37: 2, 0x3A: 1, 0xB0: 2, 0xC0: 1, 0xE4: 3}
_GROUPS = {3: (3, 2), 5: (2, 1), 6: (3, 1)}  # by COLMOD, so many bytes make so many pixels


class ST7789(Panel):
    set_up = re.compile(rb"\x11.*\x3a|\x3a.*\x11", re.DOTALL)
    addressing = re.compile(rb"(\x2a\x2b|\x2b\x2a|[\x2a\x2b]\x2c)\Z")

    def __init__(self, spec: PanelSpec) -> None:
        super().__init__(spec)
        columns, rows = sorted((spec.width, spec.height))
        left = (COLUMNS - columns) // 2 if spec.column_offset is None else spec.column_offset
        if rows > ROWS or not 0 <= left <= COLUMNS - columns:
            raise BadInput(f"an ST7789 drives {COLUMNS}x{ROWS} pixels, so it cannot show {spec.width}x{spec.height}")
        top = 0 if columns == rows else (ROWS - rows) // 2
        self._rows, self._columns = slice(top, top + rows), slice(left, left + columns)
        self._ram = np.frombuffer(noise(2 * ROWS * COLUMNS), ">u2").reshape(ROWS, COLUMNS)
        self._stamps = np.zeros((ROWS, COLUMNS), np.uint8)
        self.reset()

    def reset(self) -> None:
        self._madctl, self._colmod = 0, 6
        self._restart()

    def _assume_set_up(self) -> None:
        self.command(b"\x11\x21\x29")
        self._colmod = 5

    def lose_track(self) -> None:
        self._stamps[:] = NEVER
        self._code, self._pending, self._stale = 0, b"", True

    def command(self, data: bytes) -> None:
        for code in data:
            self._code, self._pending = code, b""
            if code == _WRITE:
                self._written = 0
            elif code not in _ARGUMENTS:
                self._switch(code)

    def data(self, data: bytes) -> None:
        data = self._pending + data
        if self._code in (_WRITE, _WRITE_MORE):
            whole = len(data) - len(data) % _GROUPS[self._colmod][0]
            self._write(self._pixels(data[:whole]))
            self._pending = data[whole:]
        elif len(data) < _ARGUMENTS.get(self._code, 0):
            self._pending = data
        elif self._code in _ARGUMENTS:
            self._set(self._code, data)
            self._code, self._pending = 0, b""

    def why_dark(self) -> str | None:
        if not self._awake:
            return "the panel is asleep (command 11 wakes it)"
        return None if self._on else "the display is switched off (command 29 switches it on)"

    def _unknown(self) -> Mask:
        return np.asarray((self._glass(self._stamps) == NEVER) & (self.why_dark() is None))

    def cursor(self) -> tuple[int, int] | None:
        if self._code not in (_WRITE, _WRITE_MORE) or self._pending:
            return None
        row, column = divmod(self._written, self._width)
        return self._top + row, self._left + column

    def room(self) -> int:
        if self._code not in (_WRITE, _WRITE_MORE):
            return 1 << 20
        size, pixels = _GROUPS[self._colmod]
        return -((self._written - self._width * self._height) // pixels) * size - len(self._pending)

    def fresh(self) -> Mask:
        fresh: Mask = self._stamps[self._rows, self._columns] == FRESH
        return fresh.T if self._madctl & MV else fresh

    def age(self) -> None:
        np.minimum(self._stamps, EARLIER, out=self._stamps)

    def _restart(self) -> None:
        """A software reset, which spares MADCTL and COLMOD."""
        self._code, self._pending = 0, b""
        self._awake = self._on = self._inverted = self._idle = self._little_endian = False
        self._lcmctrl = USUAL_LCMCTRL
        self._left = self._top = self._written = 0
        self._width, self._height = (ROWS, COLUMNS) if self._madctl & MV else (COLUMNS, ROWS)
        self._scroll_top, self._scroll_rows, self._scroll_start = 0, ROWS, 0
        self._stale = True

    def _switch(self, code: int) -> None:
        """Commands with no arguments. The others set voltages, gamma and timing, or are ignored by the chip."""
        self._stale = True
        if code == 0x01:
            self._restart()
        elif code in (0x10, 0x11):
            self._awake = code == 0x11
        elif code in (0x20, 0x21):
            self._inverted = code == 0x21
        elif code in (0x28, 0x29):
            self._on = code == 0x29
        elif code in (0x38, 0x39):
            self._idle = code == 0x39
        elif code == 0x13:  # normal mode ends scrolling
            self._scroll_start = self._scroll_top
        elif code == 0x12:
            self._report("partial mode (command 12)")

    def _set(self, code: int, data: bytes) -> None:
        first, second = int.from_bytes(data[:2]), int.from_bytes(data[2:4])
        if code in (0x2A, 0x2B):
            if second < first:
                self._report("window that ends before it starts")
            elif code == 0x2A:
                self._left, self._width, self._written = first, second + 1 - first, 0
            else:
                self._top, self._height, self._written = first, second + 1 - first, 0
            return
        self._stale = True
        if code == 0x36:
            self._madctl = data[0]
        elif code == 0x3A and data[0] & 7 in _GROUPS:
            self._colmod = data[0] & 7
        elif code == 0x33 and second and first + second + int.from_bytes(data[4:6]) == ROWS:
            self._scroll_top, self._scroll_rows, self._scroll_start = first, second, first
        elif code == 0x37:
            self._scroll_start = first
        elif code == 0xB0 and not data[0] & 0x13:
            self._little_endian = bool(data[1] & 8)
        elif code == 0xC0 and not (data[0] ^ USUAL_LCMCTRL) & ~(XBGR | XINV):
            self._lcmctrl = data[0]
        elif code != 0xE4 or data[1] or data[2] & 5 or 8 * (data[0] + 1) < self._rows.stop:  # unusual gate lines
            self._report(f"command {code:02X} with {data[: _ARGUMENTS[code]].hex(' ').upper()}")

    def _pixels(self, data: bytes) -> NDArray[np.uint16]:
        if self._colmod == 5:
            return np.frombuffer(data, "<u2" if self._little_endian else ">u2")
        levels = np.frombuffer(data, np.uint8).astype(np.uint16)
        if self._colmod == 3:
            levels = np.stack([levels >> 4, levels & 15], axis=1) * np.uint16(17)
        red, green, blue = levels.reshape(-1, 3).T
        return np.asarray(red >> 3 << 11 | green >> 2 << 5 | blue >> 3)

    def _write(self, pixels: NDArray[np.uint16]) -> None:
        """Fill the window a rectangle at a time. What falls outside RAM is lost."""
        self._stale = True
        ram, stamps, width = self._addressed(self._ram), self._addressed(self._stamps), self._width
        while len(pixels):
            row, column = divmod(self._written, width)
            columns = min(len(pixels), width - column)
            rows = min(len(pixels) // width, self._height - row) if columns == width else 1
            place = np.s_[self._top + row : self._top + row + rows, self._left + column : self._left + column + columns]
            inside = ram[place]
            inside[:] = pixels[: rows * columns].reshape(rows, columns)[: inside.shape[0], : inside.shape[1]]
            stamps[place] = FRESH
            pixels = pixels[rows * columns :]
            self._written = (self._written + rows * columns) % (width * self._height)

    def _addressed(self, memory: NDArray[Any]) -> NDArray[Any]:
        """RAM as the window commands number it."""
        memory = memory[:: -1 if self._madctl & MY else 1, :: -1 if self._madctl & MX else 1]
        return memory.T if self._madctl & MV else memory

    def _glass(self, memory: NDArray[Any]) -> NDArray[Any]:
        """RAM as it lies on the glass. Glass that is wider than high is upright with MADCTL 60."""
        if self._scroll_start != self._scroll_top:
            memory, area = memory.copy(), slice(self._scroll_top, self._scroll_top + self._scroll_rows)
            memory[area] = np.roll(memory[area], self._scroll_top - self._scroll_start, axis=0)
        glass = memory[self._rows, self._columns]
        return np.rot90(glass) if self.spec.width > self.spec.height else glass

    def _draw(self) -> Screen:
        words = self._glass(self._ram)
        if self.why_dark():
            words = np.zeros_like(words)
        else:
            if bool(self._madctl & BGR) == bool(self._lcmctrl & XBGR):
                words = words << 11 | words & 0x07E0 | words >> 11
            if self._inverted == bool(self._lcmctrl & XINV):
                words = ~words
            if self._idle:  # eight colours, from the top bit of each
                words = (words >> 15) * 0xF800 | (words >> 10 & 1) * 0x07E0 | (words >> 4 & 1) * 0x001F
        return Screen(self.spec.width, self.spec.height, Format.RGB565, words.astype(">u2", copy=False).tobytes())
