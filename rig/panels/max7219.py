"""A chain of MAX7219s (Maxim datasheet 19-4452, tables 2 to 10), each with an 8x8 matrix or eight 7-segment digits.

The first module of the chain is at the right, as the usual boards are built. A command here is two bytes, a module's
place in the chain and one of its registers. The byte of data that follows is the register's value.
"""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput
from rig.core.screen import Mask, Screen
from rig.panels import seven_segments
from rig.panels.panel import Cursor, Panel, Table
from rig.panels.ram import Ram
from rig.panels.signals import Framing, Traffic

DIGITS = 8
REGISTER_BITS = 0x0F


class Register(IntEnum):
    NO_OP = 0x0
    FIRST_DIGIT = 0x1
    DECODE = 0x9
    INTENSITY = 0xA
    SCAN_LIMIT = 0xB
    AWAKE = 0xC
    TEST = 0xF


class Layout(NamedTuple):
    """How a matrix is wired. With none of these, digit 0 is the top row and its highest bit is at the left."""

    digits_are_columns: bool = False
    upside_down: bool = False
    mirrored: bool = False


# Named as in the MD_MAX72XX library and in Wokwi.
LAYOUTS = {
    "fc16": Layout(),
    "parola": Layout(mirrored=True),
    "generic": Layout(digits_are_columns=True, mirrored=True),
    "icstation": Layout(upside_down=True, mirrored=True),
}
SEVEN_SEGMENTS = "digits"
_CODE_B = "0123456789-EHLP "


class Module(NamedTuple):
    """The defaults are those at power-on."""

    awake: bool = False
    testing: bool = False
    decoded: int = 0  # a bit for each digit
    last_digit: int = 0


def modules_of(options: Mapping[str, Any]) -> int:
    return int(options.get("chain", 1))


def is_latched(run: bytes) -> bool:
    """Whether these bytes look like a word for each module of a chain."""
    return len(run) % 2 == 0 and 0 < max(run[::2], default=0) <= REGISTER_BITS


class MAX7219(Panel):
    sized_in_pixels = False
    buses: ClassVar = {"spi": Framing.LATCH}
    pins = ("cs", "clock", "data")
    keys: ClassVar = {"chain": range(1, 65), "rows": range(1, 65), "layout": (*LAYOUTS, SEVEN_SEGMENTS)}
    set_up = re.compile(rb"\A(..)*?.\x0b", re.DOTALL)
    look: tuple[Module, ...]

    @classmethod
    def size(cls, options: Mapping[str, Any]) -> tuple[int, int]:
        chain, rows = modules_of(options), options.get("rows", 1)
        if chain % rows:
            raise BadInput(f"a chain of {chain} modules cannot be laid out in {rows} rows")
        is_digits = options.get("layout") == SEVEN_SEGMENTS
        width, height = (DIGITS * seven_segments.WIDTH, seven_segments.HEIGHT) if is_digits else (DIGITS, DIGITS)
        return chain // rows * width, rows * height

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        """The chain is as long as the last module that is woken. How a matrix is wired can only be guessed."""
        writes = [(*place, value[0]) for (_, place), (_, value) in zip(traffic[::2], traffic[1::2], strict=False)]
        woken = [module for module, register, value in writes if register == Register.AWAKE and value == 1]
        if not (woken and any(register == Register.SCAN_LIMIT and value < DIGITS for _, register, value in writes)):
            return None
        decodes = any(register == Register.DECODE and value for _, register, value in writes)
        drawn = {value for _, register, value in writes if register < Register.DECODE} - {0}
        looks_like_digits = len(drawn) > 2 and all(seven_segments.read(value)[0].isdigit() for value in drawn)
        table: Table = {"chain": max(woken) + 1}
        if decodes or looks_like_digits:
            return table | {"layout": SEVEN_SEGMENTS}
        digits = [register for module, register, _ in writes if module == 0 and register < Register.DECODE]
        is_from_last = digits[:DIGITS] == list(range(DIGITS, 0, -1))  # as only Max72xxPanel sends them
        return table | ({"layout": "generic", "turn": 180} if is_from_last else {})

    def _power_on(self) -> None:
        self._chain, self._rows = modules_of(self.spec.options), self.spec.options.get("rows", 1)
        self._layout = LAYOUTS.get(self.spec.options.get("layout", "fc16"))
        self.ram = Ram(DIGITS * self._chain)
        self.reset()

    def reset(self) -> None:
        self._place = b"\0\0"
        self._restyle((Module(),) * self._chain)

    def _assume_set_up(self) -> None:
        self._restyle((Module(awake=True, last_digit=DIGITS - 1),) * self._chain)

    def command(self, data: bytes) -> None:
        self._place = (self._place + data)[-2:]

    def data(self, data: bytes) -> None:
        (at, register), value = self._place, data[-1]
        if (cell := self.cursor_cell()) is not None:
            # Many sketches send the same rows again and again.
            self._stale |= self._joined or self.ram.cells[cell] != value
            self.ram.store(cell, data[-1:])
            return
        module = self.look[at]
        if register == Register.DECODE:
            module = module._replace(decoded=value)
        elif register == Register.SCAN_LIMIT:
            module = module._replace(last_digit=value % DIGITS)
        elif register == Register.AWAKE:
            module = module._replace(awake=bool(value & 1))
        elif register == Register.TEST:
            module = module._replace(testing=bool(value & 1))
        self._restyle((*self.look[:at], module, *self.look[at + 1 :]))

    def cursor(self) -> Cursor | None:
        module, register = self._place
        return (register - Register.FIRST_DIGIT, module) if Register.FIRST_DIGIT <= register <= DIGITS else None

    def cursor_cell(self) -> int | None:
        cursor = self.cursor()
        return cursor and cursor[0] * self._chain + cursor[1]

    def text(self) -> list[str] | None:
        if self._layout:
            return None
        rows = self._segments().reshape(self._rows, -1)[:, ::-1]
        return ["".join(map(seven_segments.read, row.tolist())) for row in rows]

    def _why_off(self) -> str | None:
        is_lit = any(module.awake or module.testing for module in self.look)
        return None if is_lit else "it is shut down (writing 1 to register 0C wakes it)"

    def _behind_glass(self, cells: Mask) -> Mask:
        return cells.reshape(DIGITS, self._chain)

    def _pixels_of(self, cells: Mask) -> Mask:
        scanned = [[digit <= module.last_digit for digit in range(DIGITS)] for module in self.look]
        return self._lay_out((self._behind_glass(cells).T & np.array(scanned)) * np.uint8(0xFF))

    def _draw(self) -> Screen:
        return Screen.from_lit(self._lay_out(self._segments()))

    def _segments(self) -> NDArray[np.uint8]:
        """For each module and digit, the outputs that are on."""
        segments = np.zeros((self._chain, DIGITS), np.uint8)
        for at, module in enumerate(self.look):
            if module.testing:
                segments[at] = 0xFF
            elif module.awake:
                values = self.ram.cells[at :: self._chain][: module.last_digit + 1]
                segments[at, : len(values)] = [
                    _decoded(value) if module.decoded >> digit & 1 else value for digit, value in enumerate(values)
                ]
        return segments

    def _lay_out(self, segments: NDArray[np.uint8]) -> Mask:
        if layout := self._layout:
            tiles = np.unpackbits(segments[..., None], axis=2).view(np.bool_)
            tiles = tiles.transpose(0, 2, 1) if layout.digits_are_columns else tiles
            tiles = tiles[:, :: -1 if layout.upside_down else 1, :: -1 if layout.mirrored else 1]
        else:
            tiles = seven_segments.dots()[segments.ravel()]
        rows = tiles.reshape(self._rows, -1, *tiles.shape[1:])[:, ::-1]
        return rows.transpose(0, 2, 1, 3).reshape(self.height, self.width)


def _decoded(value: int) -> int:
    return seven_segments.SEGMENTS[_CODE_B[value & 0x0F]] | value & seven_segments.POINT
