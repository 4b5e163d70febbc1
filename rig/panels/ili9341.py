"""The ILI9341 (Ilitek datasheet 1.11, sections 8 and 9).

The glass is that of the usual modules, which are upright with MADCTL 48.
"""

from enum import IntEnum
from typing import ClassVar

from rig.panels.mipi import Mipi
from rig.panels.mipi_commands import MX, MY, Glass
from rig.panels.mipi_set_up import SetUp
from rig.panels.panel import Table
from rig.panels.signals import Traffic

COLUMNS, ROWS = 240, 320
_NORMALLY_WHITE, _GATES_REVERSED, _SOURCES_REVERSED = 0x80, 0x40, 0x20  # in DISPLAY_FUNCTION's second argument
_REVERSES_MADCTL, _LITTLE_ENDIAN = 0xE8, 0x20  # in INTERFACE's first and third
_GAMMA_BYTES = 15
_ID4 = b"\0\0\x93\x41"


class OwnOp(IntEnum):
    DISPLAY_FUNCTION = 0xB6
    VCOM_OFFSET = 0xC7
    POWER_A = 0xCB
    POWER_B = 0xCF
    ID4 = 0xD3
    INDEX = 0xD9  # not in the datasheet: which byte of ID4 to send on SPI, as Adafruit's library uses it
    INTERFACE = 0xF6


class ILI9341(Mipi):
    usual_size = (COLUMNS, ROWS)
    upright = MX
    identity = bytes(3)  # left for a module's maker to fill in
    questions = Mipi.questions + bytes([OwnOp.ID4])
    arguments: ClassVar = {**Mipi.arguments, OwnOp.DISPLAY_FUNCTION: 2, OwnOp.INTERFACE: 3, OwnOp.INDEX: 1}
    _index = 0

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        set_up = SetUp(traffic)
        has_own = any(code in set_up.sent for code in (OwnOp.POWER_A, OwnOp.POWER_B, OwnOp.VCOM_OFFSET))
        if not (set_up.is_mipi and (has_own or set_up.gamma_bytes == _GAMMA_BYTES)):
            return None
        return set_up.table(cls.upright, set_up.size or cls.usual_size)  # it is sold in one size

    def reply(self) -> bytes:
        return _ID4[self._index :] if self._code == OwnOp.ID4 else super().reply()

    def _usual_glass(self) -> Glass:
        return Glass(COLUMNS, ROWS, (COLUMNS - self.width) // 2, (ROWS - self.height) // 2, bgr=True)

    def _set(self, code: int, data: bytes) -> None:
        if code == OwnOp.DISPLAY_FUNCTION:
            flips = MY * bool(data[1] & _GATES_REVERSED) | MX * bool(data[1] & _SOURCES_REVERSED)
            self._restyle(self.look._replace(flips=flips, reverses_inversion=not data[1] & _NORMALLY_WHITE))
        elif code == OwnOp.INDEX:
            self._index = data[0] & 0x0F
        elif code != OwnOp.INTERFACE or data[0] & _REVERSES_MADCTL or data[2] & _LITTLE_ENDIAN:
            super()._set(code, data)
