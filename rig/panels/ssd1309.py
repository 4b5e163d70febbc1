"""The SSD1309 (Solomon Systech datasheet 1.1, section 9): an SSD1306 whose modules bring their own supply."""

from enum import IntEnum
from typing import ClassVar

from rig.panels.oled import Op
from rig.panels.panel import Table
from rig.panels.scrolling import Scrolling, ScrollOp
from rig.panels.signals import Traffic, commands_in

_LOCKED = 0x04


class OwnOp(IntEnum):
    GPIO = 0xDC
    LOCK = 0xFD


# Drivers unlock it, run its clock faster, or are an SSD1306's that leave the pump off.
_SIGNS = (bytes([OwnOp.LOCK, 0x12]), bytes([Op.CLOCK, 0xA0]), bytes([Op.CHARGE_PUMP, 0x10]))
_PUMP_ON = bytes([Op.CHARGE_PUMP, 0x14])


class SSD1309(Scrolling):
    arguments: ClassVar = {
        **Scrolling.arguments,
        **dict.fromkeys(OwnOp, 1),
        **{code: 7 for code in ScrollOp if code < ScrollOp.STOP},
        ScrollOp.AREA: 2,
    }
    frames_a_step = (5, 64, 128, 256, 2, 3, 4, 1)

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        commands = commands_in(traffic)
        if commands.startswith(bytes([Op.DISPLAY | 1])) and not cls.set_up.search(commands):
            return {"turn": 180}  # with no pump to start, it needs no set-up but to be switched on
        is_mine = _PUMP_ON not in commands and any(sign in commands for sign in _SIGNS)
        return cls.glass_for(commands) if is_mine else None

    def reset(self) -> None:
        super().reset()
        self._locked = False

    def data(self, data: bytes) -> None:
        if not self._locked:
            super().data(data)

    def _run(self, code: int, arguments: bytes) -> None:
        if code == OwnOp.LOCK:
            self._locked = bool(arguments[0] & _LOCKED)
        elif not self._locked and code != Op.CHARGE_PUMP:  # it has no pump, so it takes the argument for a command
            super()._run(code, arguments)

    def _also_sideways(self, arguments: bytes) -> bool:
        return bool(arguments[0] & 1)
