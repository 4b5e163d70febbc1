"""The ST7735 (Sitronix ST7735S datasheet 1.1, sections 9.9 to 9.11 and 10).

Its modules are upright with MADCTL C0. They differ in colour order, and in how much RAM their GM pins select. Makers
tell them apart by the colour of the tab on the protective film.
"""

from typing import ClassVar

from rig.panels.mipi import Mipi
from rig.panels.mipi_commands import BGR, MX, MY, Glass
from rig.panels.mipi_set_up import SetUp
from rig.panels.panel import Table
from rig.panels.signals import Traffic

COLUMNS, ROWS = 132, 162  # all of RAM
_SQUARE, _STRIP = (128, 128), (80, 160)
_SHIFTS = (1, 2, 3, 26)  # where a window starts on glass that lies in the middle of all of RAM
_GAMMA_BYTES = 16
_FRAME_RATE, _FRAME_RATE_BYTES = 0xB1, 3  # FRMCTR1, which has two arguments on an ILI9341


class ST7735(Mipi):
    usual_size = (128, 160)
    upright = MX | MY
    identity = b"\x7c\x89\xf0"
    keys: ClassVar = {**Mipi.keys, "tab": ("black", "red", "green")}

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        set_up = SetUp(traffic)
        has_own = set_up.gamma_bytes == _GAMMA_BYTES or len(set_up.sent.get(_FRAME_RATE, b"")) == _FRAME_RATE_BYTES
        if not (set_up.is_mipi and (has_own or _SQUARE[0] - 1 <= set_up.reach < ROWS)):
            return None
        is_bgr, is_shifted = bool(set_up.madctl & BGR), set_up.offset in _SHIFTS
        if set_up.size not in (_SQUARE, _STRIP):
            set_up.size = None
        table = set_up.table(cls.upright, cls.usual_size)
        table["tab"] = "green" if is_shifted else "red" if is_bgr else "black"
        return table | ({"bgr": False} if is_shifted and not is_bgr else {})

    def _usual_glass(self) -> Glass:
        size = (self.width, self.height)
        tab = self.spec.options.get("tab", "green" if size == _SQUARE else "black")
        columns, rows = (COLUMNS, ROWS) if tab == "green" else self.usual_size
        left, top = (columns - self.width) // 2, (rows - self.height) // 2
        if size == _SQUARE:
            rows, top = (COLUMNS, 1) if tab == "green" else (self.height, 0)
        return Glass(columns, rows, left, top, bgr=tab != "black", inverted=tab == "green" and size == _STRIP)
