"""The SH1106 (Sino Wealth's datasheet, "Commands"): 132 columns, and page addressing only."""

import re
from enum import IntEnum

from rig.panels.oled import Oled, Op
from rig.panels.panel import Table
from rig.panels.signals import Traffic, commands_in


class OwnOp(IntEnum):
    LAST_PUMP_VOLTAGE = 0x33
    READ_MODIFY_WRITE = 0xE0
    END = 0xEE


_FIRST_SSD1306_OP = 0x20  # drivers that serve both controllers send its set-up, which this one ignores
_OWN_PUMP = bytes([Op.SUPPLY, 0x8B])
# The addressing of the last two pages, from column 2 and from column 0.
_FROM_COLUMN_2, _FROM_COLUMN_0 = (
    re.compile(rb"[\xb6\xb7](%b\x10|\x10%b)|(%b\x10|\x10%b)[\xb6\xb7]" % ((column,) * 4)) for column in (b"\2", b"\0")
)


class SH1106(Oled):
    columns = 132

    @classmethod
    def recognise(cls, traffic: Traffic) -> Table | None:
        commands = commands_in(traffic)
        is_shifted = _FROM_COLUMN_2.search(commands) and not _FROM_COLUMN_0.search(commands)
        return cls.glass_for(commands) if _OWN_PUMP in commands or is_shifted else None

    def data(self, data: bytes) -> None:
        if not self._lost and self._column < self.columns:  # the cursor stops at the end of its page
            data = data[: self.columns - self._column]
            self.ram.store(self._page * self.columns + self._column, data)
            self._column += len(data)
            self._stale = True

    def reset(self) -> None:
        super().reset()
        self._marked_column = 0

    def room(self) -> int:
        return max(1, self.columns - self._column)

    def _run(self, code: int, arguments: bytes) -> None:
        if code == Op.SUPPLY:
            self._restyle(self.look._replace(pumped=bool(arguments[0] & 1)))
        elif code == OwnOp.READ_MODIFY_WRITE:
            self._marked_column = self._column
        elif code == OwnOp.END:
            self._column = self._marked_column
        elif not (_FIRST_SSD1306_OP <= code <= OwnOp.LAST_PUMP_VOLTAGE or code == Op.CHARGE_PUMP):
            super()._run(code, arguments)
