"""SPI into a chain of 16-bit shift registers, which act when LOAD rises (MAX7219 datasheet, "Serial-Addressing")."""

from collections.abc import Iterator

from rig.circuit import Keys, Pins, mask
from rig.panels.display import PanelPart
from rig.panels.max7219 import REGISTER_BITS, Register, modules_of
from rig.panels.signals import COMMAND, DATA, Signal


class Latch(PanelPart):
    def connect(self, keys: Keys) -> None:
        self._load = keys.pin("cs")
        self.bus = keys.bus("spi")
        self.selects = self.watched = mask([self._load])

    def power_on(self) -> None:
        super().power_on()
        self._shifted = bytes(2 * modules_of(self.spec.options))  # the last two bytes are in the first module
        self._was_low = False

    def spi_write(self, data: bytes) -> None:
        """Bytes are shifted in whatever the level of LOAD."""
        self._shifted = (self._shifted + data)[-len(self._shifted) :]
        self._was_low = self.wires.is_low(self._load)

    def pins_changed(self, changed: Pins) -> None:
        if self._was_low and self.wires.is_high(self._load):
            for signal, data in signals_in(self._shifted):
                self.send(signal, data)
        self._was_low = self.wires.is_low(self._load)


def signals_in(shifted: bytes) -> Iterator[tuple[Signal, bytes]]:
    """What each module does with the word that it holds."""
    for module, (register, value) in enumerate(zip(shifted[-2::-2], shifted[::-2], strict=True)):
        if register & REGISTER_BITS != Register.NO_OP:
            yield COMMAND, bytes([module, register & REGISTER_BITS])
            yield DATA, bytes([value])
