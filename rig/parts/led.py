"""An LED, a relay, or any other output pin that a test wants to read."""

from rig.circuit import Keys, Part, Pins

_SLOWEST_PWM = 0.02  # seconds; an eye sees anything slower as blinking


class Led(Part):
    def connect(self, keys: Keys) -> None:
        self._pin = keys.pin()
        self.watched = 1 << self._pin
        self._lit_by_high = keys.choice("lit", ("high", "low"), "high") == "high"

    def power_on(self) -> None:
        self._lit = False
        self._changes: list[float] = []  # the times of the last few

    def pins_changed(self, changed: Pins) -> None:
        lit = self.wires.is_high(self._pin) if self._lit_by_high else self.wires.is_low(self._pin)
        if lit != self._lit:
            self._lit, self._changes = lit, [*self._changes[-3:], self.wires.now]

    def read(self) -> float:
        """From 0 for dark to 1 for lit. In between, it is being dimmed."""
        if len(self._changes) < 4:
            return float(self._lit)
        _, start, middle, end = self._changes
        if not start < end < start + _SLOWEST_PWM or self.wires.now - end > end - start:
            return float(self._lit)
        first_share = (middle - start) / (end - start)  # of the last period, which began at today's level
        return round(first_share if self._lit else 1 - first_share, 3)


class Probe(Led):
    """Reads a pin's level, whatever drives it."""

    def read(self) -> int:
        return self.wires.levels >> self._pin & 1
