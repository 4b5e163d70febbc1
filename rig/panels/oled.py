"""What the SSD1306 and the SH1106 have in common.

The glass is that of the usual modules: upright with segment remap A1 and scan direction C8, and lit by the
controller's own charge pump.
"""

import re
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput
from rig.core.screen import Format, Mask, Screen
from rig.panels.panel import EARLIER, FRESH, NEVER, Panel, noise
from rig.panels.spec import PanelSpec

PAGES, ROWS = 8, 64
SEQUENTIAL, ALTERNATE, SWAPPED = 0x00, 0x10, 0x20  # bits of the COM pins command

_FRESH = bytes([FRESH])
_AGED = bytes.maketrans(_FRESH, bytes([EARLIER]))


class Oled(Panel):
    """The commands that both controllers have."""

    set_up = re.compile(rb"\x8d[\x10\x14]|\xa8[\x0f-\x3f]|\xad\x8b")
    addressing = re.compile(
        rb"(\x21..\x22..|\x22..\x21.."  # a window
        rb"|[\xb0-\xb7][\0-\x1f]{2}|[\0-\x1f]{2}[\xb0-\xb7]"  # a page and a column
        rb"|\x8d\x14.*\xaf)[\x40\xe3]?\Z",  # nothing but the set-up
        re.DOTALL,
    )
    columns: ClassVar[int]
    arguments: ClassVar[dict[int, int]] = dict.fromkeys((0x81, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)

    def __init__(self, spec: PanelSpec) -> None:
        super().__init__(spec)
        strip = spec.width >= 96 and spec.height <= 32  # 128x32 and 96x16 glass
        self._wiring = SEQUENTIAL if strip else ALTERNATE
        usual = 0 if strip and self.columns == 128 else (self.columns - spec.width) // 2
        self._left = usual if spec.column_offset is None else spec.column_offset
        if spec.height > ROWS or not 0 <= self._left <= self.columns - spec.width:
            raise BadInput(
                f"an {spec.type.upper()} drives {self.columns}x{ROWS} pixels, "
                f"so it cannot show {spec.width}x{spec.height} from column {max(self._left, 0)}"
            )
        self._ram = noise(PAGES * self.columns)
        self._stamps = bytearray(len(self._ram))
        self._remapped = False
        self.reset()

    def reset(self) -> None:
        self._pending = b""
        self._on = self._all_lit = self._inverted = self._scans_up = False
        self._pumped = True
        self._start_line = self._offset = 0
        self._multiplex, self._com_pins = ROWS, ALTERNATE
        self._page = self._column = 0
        self._lost = False  # whether data goes to a place that we cannot know
        self._remap(False)
        self._stale = True

    def _assume_set_up(self) -> None:
        self.command(bytes([0xA1, 0xC8, 0xA8, self.spec.height - 1, 0xDA, self._wiring, 0xAF]))
        self._pumped = True

    def lose_track(self) -> None:
        self._stamps = bytearray(len(self._ram))
        self._pending, self._lost, self._stale = b"", True, True

    def command(self, data: bytes) -> None:
        data, at, arguments = self._pending + data, 0, self.arguments
        while at < len(data) and (end := at + 1 + arguments.get(data[at], 0)) <= len(data):
            self._run(data[at], data[at + 1 : end])
            at = end
        self._pending = data[at:]
        self._stale = True

    def why_dark(self) -> str | None:
        if not self._on:
            return "the display is switched off (command AF switches it on)"
        return None if self._pumped else "the charge pump is off"

    def _unknown(self) -> Mask:
        never = np.frombuffer(self._stamps, np.uint8) == NEVER
        if self.why_dark() or self._all_lit or NEVER not in self._stamps:
            return np.zeros((self.spec.height, self.spec.width), bool)
        return self._scan((never * np.uint8(255)).tobytes()).lit()

    def cursor(self) -> tuple[int, int] | None:
        return None if self._lost else (self._page, self._column)

    def fresh(self) -> Mask:
        stamps = np.frombuffer(self._stamps, np.uint8).reshape(PAGES, -1)
        return np.asarray(stamps[: -(-self.spec.height // 8), self._left : self._left + self.spec.width] == FRESH)

    def age(self) -> None:
        self._stamps = self._stamps.translate(_AGED)

    def _run(self, code: int, arguments: bytes) -> None:
        if code < 0x10:
            self._set_column(self._column & 0xF0 | code)
        elif code < 0x20:
            self._set_column(self._column & 0x0F | code << 4 & 0xF0)
        elif 0xB0 <= code <= 0xB7:
            self._page, self._lost = code & 7, False
        elif 0x40 <= code <= 0x7F:
            self._start_line = code & 63
        elif code in (0xA0, 0xA1):
            self._remap(code == 0xA1)
        elif code in (0xA4, 0xA5):
            self._all_lit = code == 0xA5
        elif code in (0xA6, 0xA7):
            self._inverted = code == 0xA7
        elif code in (0xAE, 0xAF):
            self._on = code == 0xAF
        elif 0xC0 <= code <= 0xCF:
            self._scans_up = bool(code & 8)
        elif code == 0xA8:
            self._multiplex = (arguments[0] & 63) + 1
        elif code == 0xD3:
            self._offset = arguments[0] & 63
        elif code == 0xDA:
            self._com_pins = arguments[0] & (ALTERNATE | SWAPPED)
        elif code not in self.arguments and code != 0xE3:  # the rest set brightness and timing; E3 does nothing
            self._report(f"command {code:02X}, which is not in its datasheet,")

    def _set_column(self, column: int) -> None:
        self._column = column

    def _remap(self, remapped: bool) -> None:
        self._remapped = remapped

    def _store(self, data: bytes) -> None:
        """Write along the current page."""
        start = self._page * self.columns + self._column
        self._column += len(data)
        self._ram[start : start + len(data)] = data
        self._stamps[start : start + len(data)] = _FRESH * len(data)

    def _draw(self) -> Screen:
        if self.why_dark():
            return self._scan(bytes(len(self._ram)))
        if self._all_lit:
            return self._scan(b"\xff" * len(self._ram))
        return self._scan(np.invert(memoryview(self._ram)).tobytes() if self._inverted else bytes(self._ram))

    def _scan(self, ram: bytes) -> Screen:
        """The glass, with this in RAM."""
        width, height = self.spec.width, self.spec.height
        rows = _ram_rows(
            height, self._wiring, self._com_pins, self._multiplex, self._scans_up, self._offset, self._start_line
        )
        if rows is None and self._remapped and width == self.columns:
            return Screen(width, height, Format.MONO, ram[: width * height // 8])
        pages = np.frombuffer(ram, np.uint8).reshape(PAGES, -1)[:, :: 1 if self._remapped else -1]
        pages = pages[:, self._left : self._left + width]
        if rows is None:
            return Screen(width, height, Format.MONO, pages[: height // 8].tobytes())
        return Screen.from_lit(np.unpackbits(pages, axis=0, count=ROWS + 1, bitorder="little")[rows].view(np.bool_))


def _pins(layout: int) -> NDArray[np.intp]:
    """The COM pin of each of the 64 lines."""
    line = np.arange(ROWS)
    pins = line // 2 + line % 2 * 32 if layout & ALTERNATE else line
    return pins ^ 32 if layout & SWAPPED else pins


@lru_cache(maxsize=256)
def _ram_rows(
    height: int, wiring: int, com_pins: int, multiplex: int, scans_up: bool, offset: int, start_line: int
) -> NDArray[np.intp] | None:
    """The RAM row on each row of the glass, or ROWS where none is driven. None if whole pages are shown in order."""
    line = np.argsort(_pins(com_pins))[_pins(wiring)[height - 1 :: -1]]
    scanned = ((multiplex - 1 - line if scans_up else line) + offset) % ROWS
    rows = np.where(scanned < multiplex, (scanned + start_line) % ROWS, ROWS)
    return None if height % 8 == 0 and np.array_equal(rows, np.arange(height)) else rows
