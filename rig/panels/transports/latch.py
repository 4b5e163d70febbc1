"""SPI into a chain of 16-bit shift registers, which act when LOAD rises (MAX7219 datasheet, "Serial-Addressing")."""

from rig.circuit import Keys, Pins, mask
from rig.panels.display import PanelPart
from rig.panels.max7219 import REGISTER_BITS, Register, modules_of
from rig.panels.panel import COMMAND, DATA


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
            words = zip(self._shifted[-2::-2], self._shifted[::-2], strict=True)
            for module, (register, value) in enumerate(words):
                if register & REGISTER_BITS != Register.NO_OP:
                    self.send(COMMAND, bytes([module, register & REGISTER_BITS]))
                    self.send(DATA, bytes([value]))
        self._was_low = self.wires.is_low(self._load)
