"""The ST7789 (Sitronix ST7789VW datasheet 1.0, sections 8.8, 8.12 and 9).

The glass is that of the usual IPS modules, which show true colours with inversion on.
"""

from enum import IntEnum
from typing import ClassVar

from rig.panels.mipi import Mipi
from rig.panels.mipi_commands import Glass
from rig.panels.mipi_set_up import SetUp
from rig.panels.panel import Table
from rig.panels.signals import Traffic

COLUMNS, ROWS = 240, 320
_XBGR, _XINV, _USUAL_LCMCTRL = 0x20, 0x10, 0x2C  # bits of LCMCTRL, each of which reverses another setting
_OTHER_INTERFACES, _LITTLE_ENDIAN = 0x13, 0x08  # bits of RAMCTRL's two arguments


class OwnOp(IntEnum):
    RAMCTRL = 0xB0
    LCMCTRL = 0xC0
    GATECTRL = 0xE4


class ST7789(Mipi):
    usual_size = (240, 240)
    upright = 0
    identity = b"\x85\x85\x52"
    arguments: ClassVar = {**Mipi.arguments, OwnOp.RAMCTRL: 2, OwnOp.LCMCTRL: 1, OwnOp.GATECTRL: 3}

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        set_up = SetUp(traffic)
        if not set_up.is_mipi:
            return None
        return set_up.table(cls.upright, cls.usual_size) | ({} if set_up.inverted else {"inverted": False})

    def _usual_glass(self) -> Glass:
        top = 0 if self.width == self.height else (ROWS - self.height) // 2
        return Glass(COLUMNS, ROWS, (COLUMNS - self.width) // 2, top, inverted=True)

    def _set(self, code: int, data: bytes) -> None:
        if code == OwnOp.RAMCTRL and not data[0] & _OTHER_INTERFACES:
            self._little_endian = bool(data[1] & _LITTLE_ENDIAN)
        elif code == OwnOp.LCMCTRL and not (changed := data[0] ^ _USUAL_LCMCTRL) & ~(_XBGR | _XINV):
            bgr, inversion = bool(changed & _XBGR), bool(changed & _XINV)
            self._restyle(self.look._replace(reverses_bgr=bgr, reverses_inversion=inversion))
        elif code != OwnOp.GATECTRL or data[1] or data[2] & 5 or 8 * (data[0] + 1) < self._rows.stop:  # unusual gates
            super()._set(code, data)
