"""The commands that colour TFTs share (MIPI DCS; section 9 of the ST7789VW datasheet, and 8 of the ILI9341's).

RAM is kept as RGB565, so the lowest bit of red and of blue in 18-bit pixels is dropped.
"""

import re
import struct
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput
from rig.core.screen import Format, Screen
from rig.panels.mipi_commands import (
    ARGUMENTS,
    BGR,
    GROUPS,
    MX,
    MY,
    QUARTER_TURNS,
    Depth,
    Glass,
    Look,
    Op,
    Question,
    colours_of,
)
from rig.panels.mipi_ram import WRITES, MipiRam
from rig.panels.ram import Ram

_POWERED, _IDLE, _NORMAL, _ON = 0x90, 0x40, 0x08, 0x04  # bits of the power mode
_SCROLLING, _INVERTED = 0x80, 0x20  # of the image mode
_RANGE = struct.Struct(">HH")  # of columns or rows
_HEALTHY = 0xC0  # the result of the self test
_COLUMNS, _ROWS, _WRITE = Op.COLUMNS, Op.ROWS, Op.WRITE  # text needs them for each pixel, and an enum is slow


class Mipi(MipiRam):
    portrait = True
    format = Format.RGB565
    keys: ClassVar = {"column_offset": range(256), "row_offset": range(256), "bgr": bool, "inverted": bool}
    set_up = re.compile(rb"\x11.*\x3a|\x3a.*\x11", re.DOTALL)
    addressing = re.compile(rb"(\x2a\x2b|\x2b\x2a|[\x2a\x2b]\x2c)\Z")
    arguments: ClassVar[dict[int, int]] = ARGUMENTS
    upright: ClassVar[int]  # MADCTL for a picture that is not turned
    identity: ClassVar[bytes]
    questions = bytes(Question)

    @abstractmethod
    def _usual_glass(self) -> Glass:
        """That of the usual module of this size."""

    def _power_on(self) -> None:
        if self.width > self.height:  # such glass is upright when it is driven a quarter turn round
            self.width, self.height, self._quarter_turns = self.height, self.width, self._quarter_turns + 1
        given = {key: value for key, value in self.spec.options.items() if key in Glass._fields}
        self._glass = glass = self._usual_glass()._replace(**given)
        self._rows = slice(glass.row_offset, glass.row_offset + self.height)
        self._columns = slice(glass.column_offset, glass.column_offset + self.width)
        if min(glass.row_offset, glass.column_offset) < 0 or self._rows.stop > glass.rows:
            raise self._too_large()
        if self._columns.stop > glass.columns:
            raise self._too_large()
        self.ram, self.look = Ram(glass.rows * glass.columns, 2), Look()
        self.reset()

    def _too_large(self) -> BadInput:
        glass, spec = self._glass, self.spec
        return BadInput(
            f"an {self.name} drives {glass.columns}x{glass.rows} pixels, so it cannot show {spec.width}x{spec.height} "
            f"from column {max(glass.column_offset, 0)} and row {max(glass.row_offset, 0)}"
        )

    def reset(self) -> None:
        self._depth = Depth.BITS_18
        self._orient(0)
        self._restart()

    def _restart(self) -> None:
        """A software reset, which spares MADCTL and COLMOD."""
        self._code, self._pending, self._little_endian = 0, b"", False
        self._left = self._top = self._written = 0
        self._height, self._width = self._extent
        self._restyle(Look(bgr=self.look.bgr))

    def _assume_set_up(self) -> None:
        self._depth = Depth.BITS_16
        self._orient(self.upright ^ QUARTER_TURNS[self._quarter_turns % 4] | BGR * self._glass.bgr)
        self._restyle(self.look._replace(awake=True, on=True, inverted=self._glass.inverted))

    def lose_track(self) -> None:
        super().lose_track()
        self._code, self._pending = 0, b""

    def command(self, data: bytes) -> None:
        for code in data:
            self._code, self._pending = code, b""
            if code == _WRITE:
                self._written = 0
            elif code not in self.arguments:
                self._switch(code)

    def data(self, data: bytes) -> None:
        data, code = self._pending + data, self._code
        if code in WRITES:
            whole = len(data) - len(data) % GROUPS[self._depth][0]
            self._write(data[:whole])
            self._pending = data[whole:]
        elif len(data) < self.arguments.get(code, 0):
            self._pending = data
        elif code in self.arguments:
            obey = self._set_window if code in (_COLUMNS, _ROWS) else self._set
            obey(code, data[: self.arguments[code]])
            self._code, self._pending = 0, b""

    def reply(self) -> bytes:
        look = self.look
        is_scrolling = look.scroll_start is not None
        if self._code == Question.IDENTITY:  # after one clock that carries nothing
            return (int.from_bytes(self.identity) << 7).to_bytes(4)
        power = _POWERED * look.awake | _IDLE * look.idle | _NORMAL * (not is_scrolling) | _ON * look.on
        answers: dict[int, int] = {
            Question.POWER_MODE: power,
            Question.MADCTL: self._madctl,
            Question.COLMOD: self._depth,
            Question.IMAGE_MODE: _SCROLLING * is_scrolling | _INVERTED * look.inverted,
            Question.SELF_TEST: _HEALTHY * look.awake,
            **dict(zip((Question.ID1, Question.ID2, Question.ID3), self.identity, strict=True)),
        }
        if self._code not in answers:
            self._report(f"answer to command {self._code:02X}")
        return bytes([answers.get(self._code, 0)])

    def _switch(self, code: int) -> None:
        """Commands with no arguments. The others set voltages, gamma and timing, or are ignored by the chip."""
        if code == Op.RESET:
            self._restart()
        elif code in (Op.SLEEP, Op.WAKE):
            self._restyle(self.look._replace(awake=code == Op.WAKE))
        elif code in (Op.INVERSION_OFF, Op.INVERSION_ON):
            self._restyle(self.look._replace(inverted=code == Op.INVERSION_ON))
        elif code in (Op.DISPLAY_OFF, Op.DISPLAY_ON):
            self._restyle(self.look._replace(on=code == Op.DISPLAY_ON))
        elif code in (Op.IDLE_OFF, Op.IDLE_ON):
            self._restyle(self.look._replace(idle=code == Op.IDLE_ON))
        elif code == Op.NORMAL:
            self._restyle(self.look._replace(scroll_start=None))
        elif code == Op.PARTIAL:
            self._report("partial mode (command 12)")

    def _set_window(self, code: int, data: bytes) -> None:
        first, last = _RANGE.unpack(data)
        if last < first:
            self._report("window that ends before it starts")
        elif code == _COLUMNS:
            self._left, self._width, self._written = first, last + 1 - first, 0
        else:
            self._top, self._height, self._written = first, last + 1 - first, 0

    def _set(self, code: int, data: bytes) -> None:
        first, second = int.from_bytes(data[:2]), int.from_bytes(data[2:4])
        if code == Op.MADCTL:
            self._orient(data[0])
        elif code == Op.COLMOD and data[0] & 7 in GROUPS:
            self._depth = Depth(data[0] & 7)
        elif (
            code == Op.SCROLL_AREA and second and 0 <= first + second + int.from_bytes(data[4:]) - self._glass.rows <= 2
        ):
            self._restyle(self.look._replace(scroll_area=slice(first, first + second), scroll_start=None))
        elif code == Op.SCROLL_START:
            self._restyle(self.look._replace(scroll_start=first))
        else:
            self._report(f"command {code:02X} with {data.hex(' ').upper()}")

    def _why_off(self) -> str | None:
        if not self.look.awake:
            return "the panel is asleep (command 11 wakes it)"
        return None if self.look.on else "the display is switched off (command 29 switches it on)"

    def _pixels_of(self, cells: NDArray[Any]) -> NDArray[Any]:
        memory, look = cells.reshape(self._glass.rows, -1), self.look
        if look.scroll_start is not None:
            memory = memory.copy()
            memory[look.scroll_area] = np.roll(memory[look.scroll_area], look.scroll_area.start - look.scroll_start, 0)
        flips = self.upright ^ look.flips
        return memory[self._rows, self._columns][:: -1 if flips & MY else 1, :: -1 if flips & MX else 1]

    def _draw(self) -> Screen:
        words = self._pixels_of(np.frombuffer(self.ram.cells, ">u2"))
        words = np.zeros_like(words) if self._why_off() else colours_of(words, self.look, self._glass)
        return Screen(self.width, self.height, Format.RGB565, words.astype(">u2", copy=False).tobytes())
