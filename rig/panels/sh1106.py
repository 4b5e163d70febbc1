"""The SH1106 (Sino Wealth's datasheet): 132 columns, and page addressing only."""

from rig.panels.oled import Oled


class SH1106(Oled):
    columns = 132

    def data(self, data: bytes) -> None:
        if not self._lost and self._column < self.columns:  # the cursor stops at the end of its page
            self._store(data[: self.columns - self._column])
            self._stale = True

    def reset(self) -> None:
        super().reset()
        self._marked_column = 0

    def room(self) -> int:
        return max(1, self.columns - self._column)

    def _run(self, code: int, arguments: bytes) -> None:
        if code == 0xAD:
            self._pumped = bool(arguments[0] & 1)
        elif code == 0xE0:  # read-modify-write begins
            self._marked_column = self._column
        elif code == 0xEE:
            self._column = self._marked_column
        elif not (0x20 <= code <= 0x33 or code == 0x8D):  # pump voltage, and SSD1306 set-up, which shared drivers send
            super()._run(code, arguments)
