"""The HD44780 of character LCDs (Hitachi datasheet ADE-207-272, "Instructions"). A dark dot counts as lit."""

import re
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rig.core import lcd_text
from rig.core.errors import BadInput
from rig.core.lcd_font import CHARACTERS, HEIGHT, WIDTH, glyphs
from rig.core.screen import Mask, Screen
from rig.panels.hd44780_instructions import (
    BLINK,
    BUSY,
    CELLS,
    CUSTOM_BYTES,
    CUSTOM_CODES,
    EIGHT_BITS,
    HALF_BLINK,
    LINE,
    ON,
    QUICK,
    RIGHT,
    RIGHTWARDS,
    SCROLLS,
    SECOND_LINE,
    SLOW,
    SURELY_CLEARING,
    TWO_LINES,
    UNDERLINE,
    WHOLE_DISPLAY,
    Look,
    Op,
)
from rig.panels.panel import Cursor, Panel, Table
from rig.panels.ram import EVER, Ram
from rig.panels.signals import DATA, Framing, Signal, Traffic, commands_in


class HD44780(Panel):
    sized_in_pixels = False
    buses: ClassVar = {"i2c": Framing.BACKPACK, "parallel": Framing.PARALLEL}
    addresses = (0x27, 0x3F)
    pins = ("rs", "rw", "enable", *(f"d{bit}" for bit in range(8)), "clock", "data")
    keys: ClassVar = {"columns": range(8, 41), "rows": range(1, 5), "needs_backlight": bool}
    set_up = re.compile(rb"[\x20-\x3f]{2}.*[\x08-\x0f]", re.DOTALL)
    look: Look

    @classmethod
    def size(cls, options: Mapping[str, Any]) -> tuple[int, int]:
        columns, rows = options.get("columns", 16), options.get("rows", 2)
        if columns * -(-rows // 2) > LINE:
            raise BadInput(f"one HD44780 drives {CELLS} characters, so it cannot show {rows} rows of {columns}")
        return lcd_text.size(columns, rows)

    @classmethod
    def usual_bus(cls, pins: Collection[str]) -> str:
        return "parallel" if set(pins) - {"clock", "data"} else "i2c"

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        """Its size is not sent. It has four rows if the cursor is put where only a 20x4 shows it."""
        commands = commands_in(traffic)
        if not (cls.set_up.search(commands) and re.search(rb"[\x0c-\x0f]", commands)):
            return None
        table: Table = {}
        if re.search(rb"[\x94-\xa7\xd4-\xe7]", commands) and not re.search(rb"[\x18\x1c\x05\x07]", commands):
            table = {"columns": 20, "rows": 4}
        lights = [data[0] for signal, data in traffic if signal is Signal.BACKLIGHT]
        if lights and not lights[-1] and any(signal is DATA for signal, _ in traffic):
            table["needs_backlight"] = False
        return table

    def _power_on(self) -> None:
        self._columns, self._rows = self.spec.options.get("columns", 16), self.spec.options.get("rows", 2)
        self.ram = Ram(CELLS)
        self._custom = bytes(Ram(CUSTOM_BYTES).cells)
        self._unseen: frozenset[int] = frozenset()  # custom characters that were defined while we were not listening
        self.reset()

    def reset(self) -> None:
        self._restyle(Look())
        self.four_bits = self._scrolls = False
        self._run(Op.CLEAR)
        self._busy_until = self.deaf_until = self._blinking_since = 0.0

    def _assume_set_up(self) -> None:
        self._run(Op.FUNCTION | (TWO_LINES if self._rows > 1 else 0))
        self._run(Op.DISPLAY | ON)

    def lose_track(self) -> None:
        super().lose_track()
        self._lost, self._unseen = True, frozenset(range(CUSTOM_CODES))

    def take(self, signal: Signal, data: bytes = b"") -> None:
        if signal is Signal.BACKLIGHT:
            self._restyle(self.look._replace(backlit=bool(data[0])))
        elif signal is Signal.READ:
            self._move(self._step)
        else:
            super().take(signal, data)

    def advance(self, now: float) -> None:
        shown = self._block_is_shown()
        self.now = now
        self._stale = self._stale or shown != self._block_is_shown()

    def command(self, data: bytes) -> None:
        for code in filter(None, data):
            self._busy_until = self.now + (SLOW if code < Op.ENTRY_MODE else QUICK)
            self._run(code)

    def data(self, data: bytes) -> None:
        self._busy_until = self.now + QUICK
        for byte in b"" if self._lost else data:
            if self._in_custom:
                self._custom = self._custom[: self._at] + bytes([byte]) + self._custom[self._at + 1 :]
                self._unseen = frozenset(code for code in self._unseen if code * HEIGHT % CUSTOM_BYTES != self._at)
            else:
                self.ram.store(self._at, bytes([byte]))
                if byte in self._unseen:
                    self.ram.stamps[self._at] &= ~EVER
            if self._scrolls and not self._in_custom:
                self._shift(self._step)
            self._move(self._step)

    def read_status(self) -> int:
        is_second = self.look.two_lines and not self._in_custom and self._at >= LINE
        return self._at + (SECOND_LINE - LINE) * is_second | BUSY * (self.now < self._busy_until)

    def read_data(self) -> int:
        return (self._custom if self._in_custom else self.ram.cells)[self._at]

    def text(self) -> list[str]:
        codes = self._on_glass(np.frombuffer(self.ram.cells, np.uint8), ord(" "))
        return ["".join(" " if self._why_off() else CHARACTERS[code] for code in row) for row in codes.tolist()]

    def cursor(self) -> Cursor | None:
        return None if self._lost or self._in_custom else divmod(self._at, LINE)

    def cursor_cell(self) -> int:
        return self._at

    def wipes(self, command: bytes) -> bool:
        return Op.CLEAR in command

    def _run(self, code: int) -> None:
        op, self._stale = 1 << code.bit_length() - 1, True
        if op == Op.DDRAM_ADDRESS:
            self._go_to(code - op)
        elif op == Op.CGRAM_ADDRESS:
            self._at, self._in_custom, self._lost = code - op, True, False
        elif op == Op.FUNCTION:
            self.four_bits = not code & EIGHT_BITS
            self._restyle(self.look._replace(two_lines=bool(code & TWO_LINES)))
        elif op == Op.SHIFT and code & WHOLE_DISPLAY:
            self._shift(-1 if code & RIGHT else 1)
        elif op == Op.SHIFT:
            self._move(1 if code & RIGHT else -1)
        elif op == Op.DISPLAY:
            on, underline, self.animated = bool(code & ON), bool(code & UNDERLINE), bool(code & BLINK)
            self._blinking_since = self._blinking_since if self.look.blink else self.now
            self._restyle(self.look._replace(on=on, underline=underline, blink=self.animated))
        elif op == Op.ENTRY_MODE:
            self._step, self._scrolls = 1 if code & RIGHTWARDS else -1, bool(code & SCROLLS)
        else:
            self._go_to(0)
            self._restyle(self.look._replace(shift=0))
        if op == Op.CLEAR:
            self.ram.store(0, b" " * CELLS)
            self._step, self.deaf_until = 1, self.now + SURELY_CLEARING

    def _go_to(self, address: int) -> None:
        """An address past the end of a line is the start of the next."""
        line, column = divmod(address, SECOND_LINE)
        self._at = (line * LINE + min(column, LINE) if self.look.two_lines else min(address, CELLS)) % CELLS
        self._in_custom = self._lost = False

    def _move(self, by: int) -> None:
        self._at, self._stale = (self._at + by) % (CUSTOM_BYTES if self._in_custom else CELLS), True

    def _shift(self, by: int) -> None:
        self._restyle(self.look._replace(shift=(self.look.shift + by) % (LINE if self.look.two_lines else CELLS)))

    def _block_is_shown(self) -> bool:
        return self.animated and (self.now - self._blinking_since) // HALF_BLINK % 2 == 0

    def _why_off(self) -> str | None:
        if not self.look.on:
            return "the display is switched off (command 0C switches it on)"
        if not self.look.backlit and self.spec.options.get("needs_backlight", True):
            return "the backlight is off (if your LCD can be read without, say needs_backlight = false under [panel])"
        return None

    def _on_glass(self, cells: NDArray[Any], undriven: int) -> NDArray[Any]:
        """DDRAM as it lies on the glass. The third and fourth rows carry on the first and second."""
        row, column = np.ogrid[: self._rows, : self._columns]
        along = column + row // 2 * self._columns + self.look.shift
        if self.look.two_lines:
            return np.asarray(cells[row % 2 * LINE + along % LINE])
        return np.asarray(np.where(row % 2, cells.dtype.type(undriven), cells[along % CELLS]))

    def _behind_glass(self, cells: Mask) -> Mask:
        return self._on_glass(cells, False)

    def _pixels_of(self, cells: Mask) -> Mask:
        return lcd_text.lay_out(np.ones((HEIGHT, WIDTH), bool) & self._behind_glass(cells)[..., None, None])

    def _draw(self) -> Screen:
        codes = self._on_glass(np.frombuffer(self.ram.cells, np.uint8), ord(" "))
        rows = np.frombuffer(self._custom, np.uint8).reshape(-1, HEIGHT, 1)
        custom = np.unpackbits(rows, axis=2)[..., -WIDTH:].view(np.bool_)
        dots = np.where((codes < CUSTOM_CODES)[..., None, None], custom[codes % len(custom)], glyphs()[codes])
        if (self.look.underline or self._block_is_shown()) and not self._in_custom:
            at_cursor = self._on_glass(np.arange(CELLS) == self._at, False)
            dots[at_cursor, 0 if self._block_is_shown() else -1 :] = True
        return Screen.from_lit(lcd_text.lay_out(dots & (self._why_off() is None)))
