"""A character LCD behind a PCF8574, whose eight pins follow each byte written to it (NXP PCF8574 datasheet 5, 8.1)."""

from enum import IntEnum

from rig.circuit import Keys
from rig.panels.signals import Signal
from rig.panels.transports.strobed import Lines, Strobed


class Port(IntEnum):
    """How the usual backpacks are wired."""

    RS = 0x01
    RW = 0x02
    ENABLE = 0x04
    BACKLIGHT = 0x08
    DATA = 0xF0


_LINES = [Lines(bool(at & Port.ENABLE), bool(at & Port.RS), bool(at & Port.RW), at | 0x0F) for at in range(256)]


class Backpack(Strobed):
    def connect(self, keys: Keys) -> None:
        self.bus, self.address = keys.bus("i2c"), self.spec.address

    def power_on(self) -> None:
        super().power_on()
        self._port = 0xFF
        self.lines = _LINES[self._port]

    def i2c_write(self, data: bytes, more: bool) -> None:
        for port in data:
            if (port ^ self._port) & Port.BACKLIGHT:
                self.send(Signal.BACKLIGHT, bytes([bool(port & Port.BACKLIGHT)]))
            self._port = port
            self.set_lines(_LINES[port])

    def i2c_read(self, first: bool) -> int:
        """A high pin is only pulled up, so the LCD can pull it down, and the backlight's transistor always does."""
        output = self.output()
        return self._port & ~Port.BACKLIGHT & (0xFF if output is None else output | ~Port.DATA)
