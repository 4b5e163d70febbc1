"""The SSD1306 (Solomon Systech datasheet 1.1, sections 8 to 10, with its notes on the charge pump, fading and zoom)."""

from enum import IntEnum
from typing import ClassVar

from rig.panels.oled import Op
from rig.panels.panel import Table
from rig.panels.scrolling import Scrolling, ScrollOp
from rig.panels.signals import Traffic, commands_in

_PUMP_ON, _FADING = 0x04, 0x20


class EffectOp(IntEnum):
    FADE = 0x23
    ZOOM = 0xD6


class SSD1306(Scrolling):
    arguments: ClassVar = {
        **Scrolling.arguments,
        **dict.fromkeys((Op.CHARGE_PUMP, *EffectOp), 1),
        **dict.fromkeys((ScrollOp.RIGHT, ScrollOp.LEFT, ScrollOp.ONCE_RIGHT, ScrollOp.ONCE_LEFT), 6),
        **dict.fromkeys((ScrollOp.UP_AND_RIGHT, ScrollOp.UP_AND_LEFT), 5),
        ScrollOp.AREA: 2,
    }
    frames_a_step = (5, 64, 128, 256, 3, 4, 25, 2)

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        return cls.glass_for(commands_in(traffic))

    def reset(self) -> None:
        super().reset()
        self._restyle(self.look._replace(pumped=False))

    def _run(self, code: int, arguments: bytes) -> None:
        if not arguments:
            super()._run(code, arguments)
        elif code == Op.CHARGE_PUMP:
            self._restyle(self.look._replace(pumped=bool(arguments[0] & _PUMP_ON)))
        elif code == EffectOp.ZOOM:
            self._restyle(self.look._replace(zoomed=bool(arguments[0] & 1)))
        elif code == EffectOp.FADE and arguments[0] & _FADING:  # the datasheet does not say how long a fade takes
            self._report("fading and blinking (command 23)")
        else:
            super()._run(code, arguments)

    def _also_sideways(self, arguments: bytes) -> bool:
        return True
