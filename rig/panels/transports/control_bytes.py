"""I2C, where a control byte says what follows (SSD1306 datasheet 1.1, section 8.1.5.2)."""

from collections.abc import Iterator

from rig.circuit import Keys
from rig.panels.signals import COMMAND, DATA, Signal
from rig.panels.transports.resettable import Resettable

_ONE_BYTE, _IS_DATA = 0x80, 0x40  # the Co and D/C# bits


class ControlBytes(Resettable):
    def connect(self, keys: Keys) -> None:
        super().connect(keys)
        self.bus, self.address = keys.bus("i2c"), self.spec.address
        keys.get("cs")  # a module that has both buses keeps these pins on I2C, where they carry nothing
        keys.get("dc")

    def power_on(self) -> None:
        super().power_on()
        self._last_write = b""

    def i2c_write(self, data: bytes, more: bool) -> None:
        self._last_write = write = _control_in_force(self._last_write) + data if more else data
        if len(write) > 1 and write[0] < _ONE_BYTE:  # by far the commonest, so it takes the short way
            self.send(DATA if write[0] & _IS_DATA else COMMAND, write[1:])
            return
        for signal, piece in signals_in(write):
            self.send(signal, piece)


def signals_in(write: bytes) -> Iterator[tuple[Signal, bytes]]:
    """The commands and data in one write, after its address byte."""
    for at in range(0, len(write) - 1, 2):
        signal = DATA if write[at] & _IS_DATA else COMMAND
        if not write[at] & _ONE_BYTE:
            yield signal, write[at + 1 :]
            return
        yield signal, write[at + 1 : at + 2]


def _control_in_force(write: bytes) -> bytes:
    """The control byte, if any, that applies to what comes next in a write that has got this far."""
    at = 0
    while at + 1 < len(write) and write[at] & _ONE_BYTE:
        at += 2
    return write[at : at + 1]
