"""A character LCD that is wired straight to the chip's pins."""

from rig.circuit import Keys, Pins, mask
from rig.panels.signals import Signal
from rig.panels.transports.strobed import Lines, Strobed


class Parallel(Strobed):
    def connect(self, keys: Keys) -> None:
        self._rs, self._enable, self._rw = keys.pin("rs"), keys.pin("enable"), keys.optional_pin("rw")
        is_wide = any(f"d{bit}" in self.spec.pins for bit in range(4))
        self._data = {bit: keys.pin(f"d{bit}") for bit in range(0 if is_wide else 4, 8)}
        self.watched = mask(keys.pins.values())
        self.urgent = 0 if self._rw is None else mask([self._enable])

    def power_on(self) -> None:
        super().power_on()
        self._driving, self._lost_bytes = False, 0

    def pins_changed(self, changed: Pins) -> None:
        wires = self.wires
        enable = wires.is_high(self._enable)
        if not (enable or self.lines.enable):
            return
        low = wires.outputs & ~wires.levels
        data = 0xFF ^ sum((low >> pin & 1) << bit for bit, pin in self._data.items())
        self.set_lines(Lines(enable, not wires.is_low(self._rs), wires.is_high(self._rw), data))
        output = self.output()
        if output is not None or self._driving:
            self._driving = output is not None
            for bit, pin in self._data.items():
                wires.drive(pin, None if output is None else bool(output >> bit & 1))

    def notes(self) -> list[str]:
        lost = f"the LCD lost {self._lost_bytes} bytes that were sent while it was clearing; wait 2 ms after a clear"
        return super().notes() + ([lost] if self._lost_bytes else [])

    def _write(self, signal: Signal, byte: int) -> None:
        """Only here is the time of each byte known well enough to tell that it came too soon."""
        if self.wires.now < self.panel.deaf_until:
            self._lost_bytes += 1
        else:
            super()._write(signal, byte)
