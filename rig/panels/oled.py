"""What the SSD1306, the SSD1309 and the SH1106 have in common (SSD1306 datasheet 1.1, section 9).

The glass is that of the usual modules, which is upright with segment remap A1 and scan direction C8.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import ClassVar

import numpy as np

from rig.core.errors import BadInput
from rig.core.screen import Format, Mask, Screen
from rig.panels.oled_rows import ALTERNATE, PAGES, ROWS, SEQUENTIAL, SWAPPED, Look, ram_rows
from rig.panels.panel import Cursor, Panel, Table
from rig.panels.ram import Ram
from rig.panels.signals import Framing


class Op(IntEnum):
    """Where a command carries its value in its low bits, this is the first of them."""

    LOW_COLUMN = 0x00
    HIGH_COLUMN = 0x10
    START_LINE = 0x40
    CONTRAST = 0x81
    CHARGE_PUMP = 0x8D
    REMAP = 0xA0
    ALL_LIT = 0xA4
    INVERT = 0xA6
    MULTIPLEX = 0xA8
    SUPPLY = 0xAD  # the SH1106's pump, and the current reference of later SSD1306s
    DISPLAY = 0xAE
    PAGE = 0xB0
    SCAN_DIRECTION = 0xC0
    OFFSET = 0xD3
    CLOCK = 0xD5
    PRECHARGE = 0xD9
    COM_PINS = 0xDA
    DESELECT_LEVEL = 0xDB
    NOP = 0xE3


_WIDTHS = {16: 96, 40: 72, 48: 64}  # of the glass that is sold in these heights
FEWEST_ROWS = 16
_INVERSE = bytes(range(255, -1, -1))


class Oled(Panel):
    usual_size = (128, 64)
    buses: ClassVar = {"i2c": Framing.CONTROL_BYTES, "spi": Framing.DATA_COMMAND_PIN}
    keys: ClassVar = {"column_offset": range(256)}
    set_up = re.compile(rb"\x8d[\x10\x14]|\xa8[\x0f-\x3f]|\xad\x8b|\xae\xd5")
    addressing = re.compile(
        rb"(\x21..\x22..|\x22..\x21.."  # a window
        rb"|[\xb0-\xb7][\0-\x1f]{2}|[\0-\x1f]{2}[\xb0-\xb7]"  # a page and a column
        rb"|\x8d\x14.*\xaf)[\x40\xe3]?\Z",  # nothing but the set-up
        re.DOTALL,
    )
    columns: ClassVar[int]
    arguments: ClassVar[dict[int, int]] = dict.fromkeys(
        (Op.CONTRAST, Op.MULTIPLEX, Op.SUPPLY, Op.OFFSET, Op.CLOCK, Op.PRECHARGE, Op.COM_PINS, Op.DESELECT_LEVEL), 1
    )
    look: Look

    @classmethod
    def split(cls, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Each whole command, with its arguments."""
        at = 0
        while at < len(data) and (end := at + 1 + cls.arguments.get(data[at], 0)) <= len(data):
            yield data[at], data[at + 1 : end]
            at = end

    @classmethod
    def glass_for(cls, commands: bytes) -> Table | None:
        """The glass that these commands set up, if they are an OLED's."""
        last = dict(cls.split(commands))
        if not (cls.set_up.search(commands) and Op.DISPLAY | 1 in last):
            return None
        rows = (last.get(Op.MULTIPLEX, b"\x3f")[0] & 63) + 1
        is_narrow = rows == 32 and last.get(Op.COM_PINS, b"\0")[0] & ALTERNATE
        table: Table = {"width": 64 if is_narrow else _WIDTHS.get(rows, 128), "height": rows}
        if rows == ROWS or rows < FEWEST_ROWS:
            table = {}
        scans = [code for code, _ in cls.split(commands) if code & 0xF0 == Op.SCAN_DIRECTION]
        return table if scans and scans[-1] & 8 else {**table, "turn": 180}

    def _power_on(self) -> None:
        strip = self.width >= 96 and self.height <= 32  # 128x32 and 96x16 glass
        self._wiring = SEQUENTIAL if strip else ALTERNATE
        usual = 0 if strip and self.columns == 128 else (self.columns - self.width) // 2
        self._left: int = self.spec.options.get("column_offset", usual)
        if self.height > ROWS or not 0 <= self._left <= self.columns - self.width:
            raise BadInput(
                f"an {self.name} drives {self.columns}x{ROWS} pixels, "
                f"so it cannot show {self.width}x{self.height} from column {max(self._left, 0)}"
            )
        self.ram, self.look = Ram(PAGES * self.columns), Look()
        self.reset()

    def reset(self) -> None:
        self._pending = b""
        self._page = self._column = 0
        self._lost = False  # whether data goes to a place that we cannot know
        self._remap(False)
        self._restyle(Look())

    def _assume_set_up(self) -> None:
        rows = [Op.MULTIPLEX, self.height - 1, Op.COM_PINS, self._wiring]
        upright = [Op.REMAP, Op.SCAN_DIRECTION] if self.spec.turn == 180 else [Op.REMAP | 1, Op.SCAN_DIRECTION | 8]
        self.command(bytes([*upright, *rows, Op.DISPLAY | 1]))
        self._restyle(self.look._replace(pumped=True))

    def lose_track(self) -> None:
        super().lose_track()
        self._pending, self._lost = b"", True

    def command(self, data: bytes) -> None:
        data, taken = self._pending + data, 0
        for code, arguments in self.split(data):
            self._run(code, arguments)
            taken += 1 + len(arguments)
        self._pending = data[taken:]

    def cursor(self) -> Cursor | None:
        return None if self._lost else (self._page, self._column - self._left)

    def cursor_cell(self) -> int | None:
        return self._page * self.columns + self._column if self._column < self.columns else None

    def _run(self, code: int, arguments: bytes) -> None:
        look = self.look
        if code & 0xF0 == Op.LOW_COLUMN:
            self._set_column(self._column & 0xF0 | code)
        elif code & 0xF0 == Op.HIGH_COLUMN:
            self._set_column(self._column & 0x0F | code << 4 & 0xF0)
        elif code & 0xF8 == Op.PAGE:
            self._page, self._lost = code & 7, False
        elif code & 0xC0 == Op.START_LINE:
            self._restyle(look._replace(start_line=code & 63))
        elif code & 0xFE == Op.REMAP:
            self._remap(bool(code & 1))
        elif code & 0xFE == Op.ALL_LIT:
            self._restyle(look._replace(all_lit=bool(code & 1)))
        elif code & 0xFE == Op.INVERT:
            self._restyle(look._replace(inverted=bool(code & 1)))
        elif code & 0xFE == Op.DISPLAY:
            self._restyle(look._replace(on=bool(code & 1)))
        elif code & 0xF0 == Op.SCAN_DIRECTION:
            self._restyle(look._replace(scans_up=bool(code & 8)))
        elif code == Op.MULTIPLEX:
            self._restyle(look._replace(multiplex=(arguments[0] & 63) + 1))
        elif code == Op.OFFSET:
            self._restyle(look._replace(offset=arguments[0] & 63))
        elif code == Op.COM_PINS:
            self._restyle(look._replace(com_pins=arguments[0] & (ALTERNATE | SWAPPED)))
        elif code not in self.arguments and code != Op.NOP:  # the rest set brightness and timing
            self._report(f"command {code:02X}, which is not in its datasheet,")

    def _set_column(self, column: int) -> None:
        self._column = column

    def _remap(self, remapped: bool) -> None:
        self._restyle(self.look._replace(remapped=remapped))

    def _why_off(self) -> str | None:
        if not self.look.on:
            return "the display is switched off (command AF switches it on)"
        if not self.look.pumped:
            return "the charge pump is off"
        return "the contrast is 0 (command 81 sets it)" if self.look.faded else None

    def _behind_glass(self, cells: Mask) -> Mask:
        return cells.reshape(PAGES, -1)[: -(-self.height // 8), self._left : self._left + self.width]

    def _pixels_of(self, cells: Mask) -> Mask:
        return self._scan((cells * np.uint8(0 if self.look.all_lit else 255)).tobytes()).lit()

    def _draw(self) -> Screen:
        cells = self.ram.cells
        if self._why_off():
            return self._scan(bytes(len(cells)))
        if self.look.all_lit:
            return self._scan(b"\xff" * len(cells))
        return self._scan(bytes(cells.translate(_INVERSE) if self.look.inverted else cells))

    def _scan(self, ram: bytes) -> Screen:
        """The glass, with this in RAM."""
        width, height = self.width, self.height
        rows = ram_rows(height, self._wiring, self.look)
        if rows is None and self.look.remapped and width == self.columns:
            return Screen(width, height, Format.MONO, ram[: width * height // 8])
        pages = np.frombuffer(ram, np.uint8).reshape(PAGES, -1)[:, :: 1 if self.look.remapped else -1]
        pages = pages[:, self._left : self._left + width]
        if rows is None:
            return Screen(width, height, Format.MONO, pages[: height // 8].tobytes())
        return Screen.from_lit(np.unpackbits(pages, axis=0, count=ROWS + 1, bitorder="little")[rows].view(np.bool_))
