"""The HD44780's own bus, 4 or 8 bits wide ("Interfacing to the MPU" in its datasheet), on any wires."""

from typing import NamedTuple

from rig.panels.display import PanelPart
from rig.panels.hd44780 import HD44780
from rig.panels.signals import COMMAND, DATA, Signal


class Lines(NamedTuple):
    enable: bool = False
    rs: bool = False
    reading: bool = False
    data: int = 0xFF  # the controller pulls up those that are not wired


class Strobed(PanelPart):
    panel: HD44780

    def power_on(self) -> None:
        super().power_on()
        self.lines = Lines()
        self._first_half: int | None = None
        self._in_step = True  # whether we know which half of a byte comes next
        self._last_rs: bool | None = None

    def lose_track(self) -> None:
        super().lose_track()
        self._first_half, self._in_step, self._last_rs = None, False, None

    def set_lines(self, lines: Lines) -> None:
        """The controller takes what was on the lines just before E falls."""
        before, self.lines = self.lines, lines
        if not before.enable or lines.enable:
            return
        self._in_step = self._in_step or self._last_rs not in (None, before.rs)  # RS changes only between bytes
        self._last_rs, byte = before.rs, before.data
        if not self._in_step:
            return
        if self.panel.four_bits and self._first_half is None:
            self._first_half = byte & 0xF0
            return
        if self._first_half is not None:
            byte, self._first_half = self._first_half | byte >> 4, None
        if not before.reading:
            self._write(DATA if before.rs else COMMAND, byte)
        elif before.rs:
            self.send(Signal.READ)

    def output(self) -> int | None:
        """What the controller puts on the data lines now, if it drives them."""
        if not (self.lines.enable and self.lines.reading):
            return None
        self.panel.advance(self.wires.now)
        byte = self.panel.read_data() if self.lines.rs else self.panel.read_status()
        return byte if self._first_half is None else byte << 4 & 0xF0

    def _write(self, signal: Signal, byte: int) -> None:
        self.send(signal, bytes([byte]))
