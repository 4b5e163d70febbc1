"""The PCD8544 of Nokia 5110 modules (Philips datasheet of 1999, sections 7.7 and 8). A dark dot counts as lit."""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rig.core.screen import Format, Mask, Screen
from rig.panels.panel import Cursor, Panel, Table
from rig.panels.ram import Ram
from rig.panels.signals import Traffic, commands_in

COLUMNS, BANKS = 84, 6
_POWER_DOWN, _VERTICAL, _EXTENDED = 0x04, 0x02, 0x01  # bits of the function set


class Op(IntEnum):
    """Table 1. Each carries its value in the bits below its own."""

    DISPLAY = 0x08
    FUNCTION = 0x20
    BANK = 0x40
    COLUMN = 0x80  # in the extended set, the voltage that gives the contrast


class Mode(IntEnum):
    """The D and E bits of the display command."""

    BLANK = 0
    ALL_LIT = 1
    NORMAL = 4
    INVERSE = 5


class Look(NamedTuple):
    powered: bool = False
    has_contrast: bool = False
    mode: int = Mode.BLANK


class PCD8544(Panel):
    usual_size = (COLUMNS, 8 * BANKS)
    sized_in_pixels = False
    set_up = re.compile(rb"[\x21\x23][\x04-\x07\x10-\x17\x20\x21]*[\x81-\xff].*?[\x20\x22].*?[\x0c\x0d]", re.DOTALL)
    addressing = re.compile(rb"([\x40-\x45][\x80-\xd3]|[\x80-\xd3][\x40-\x45]|\x20\x0c)\Z")
    look: Look

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        return {} if cls.set_up.match(commands_in(traffic).lstrip(b"\0\x20")) else None

    def _power_on(self) -> None:
        self.ram = Ram(COLUMNS * BANKS)
        self.reset()

    def reset(self) -> None:
        self._bank = self._column = 0
        self._vertical = self._extended = self._lost = False
        self._restyle(Look())

    def _assume_set_up(self) -> None:
        self._restyle(Look(powered=True, has_contrast=True, mode=Mode.NORMAL))

    def lose_track(self) -> None:
        super().lose_track()
        self._lost = True

    def command(self, data: bytes) -> None:
        """The rest set the bias and the temperature coefficient, or are reserved."""
        for code in data:
            if code & 0xF8 == Op.FUNCTION:
                self._vertical, self._extended = bool(code & _VERTICAL), bool(code & _EXTENDED)
                self._restyle(self.look._replace(powered=not code & _POWER_DOWN))
            elif self._extended and code & Op.COLUMN:
                self._restyle(self.look._replace(has_contrast=code != Op.COLUMN))
            elif self._extended:
                continue
            elif code & Op.COLUMN:
                self._column = (code - Op.COLUMN) % COLUMNS
            elif code & 0xF8 == Op.BANK:
                self._bank, self._lost = (code - Op.BANK) % BANKS, False
            elif code & 0xF8 == Op.DISPLAY:
                self._restyle(self.look._replace(mode=code & Mode.INVERSE))

    def data(self, data: bytes) -> None:
        while data and not self._lost:
            at, self._stale = self.cursor_cell(), True
            if self._vertical:
                piece = data[: BANKS - self._bank]
                self.ram.store_down(at, COLUMNS, piece)
                carry, self._bank = divmod(self._bank + len(piece), BANKS)
                self._column = (self._column + carry) % COLUMNS
            else:
                piece = data[: self.room()]
                self.ram.store(at, piece)
                self._bank, self._column = divmod((at + len(piece)) % (COLUMNS * BANKS), COLUMNS)
            data = data[len(piece) :]

    def cursor(self) -> Cursor | None:
        return None if self._lost else (self._bank, self._column)

    def cursor_cell(self) -> int:
        return self._bank * COLUMNS + self._column

    def room(self) -> int:
        return COLUMNS * BANKS - (self._column * BANKS + self._bank if self._vertical else self.cursor_cell())

    def _why_off(self) -> str | None:
        if not self.look.powered:
            return "the panel is powered down (command 20 wakes it)"
        if not self.look.has_contrast:
            return "the contrast is 0 (commands 21 and then 81 to FF set it)"
        return "the display is switched off (command 0C switches it on)" if self.look.mode == Mode.BLANK else None

    def _behind_glass(self, cells: Mask) -> Mask:
        return cells.reshape(BANKS, COLUMNS)

    def _pixels_of(self, cells: Mask) -> Mask:
        return self._behind_glass(cells).repeat(8, axis=0)

    def _draw(self) -> Screen:
        cells = np.frombuffer(self.ram.cells, np.uint8)
        if self._why_off():
            cells = np.zeros_like(cells)
        elif self.look.mode == Mode.ALL_LIT:
            cells = np.full_like(cells, 0xFF)
        elif self.look.mode == Mode.INVERSE:
            cells = ~cells
        return Screen(self.width, self.height, Format.MONO, cells.tobytes())
