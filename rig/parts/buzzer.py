"""A piezo buzzer or a speaker. Each tone is an event, such as "buzzer 440 Hz", and so is its end: "buzzer off"."""

from statistics import median

from rig.circuit import Keys, Part, Pins

_SAME_PITCH = 0.04  # the share by which periods may differ: more than an interrupt's delay, and under a semitone
_LEAST_PERIODS, _LEAST_SECONDS = 3, 0.005  # of a tone; anything shorter is a click
_LONGEST_PERIOD = 1 / 20  # that an ear hears as a tone
_SILENT_PERIODS = 3  # with no edge, after which a tone has ended


class Buzzer(Part):
    def connect(self, keys: Keys) -> None:
        self._pin = keys.pin()
        self.watched = 1 << self._pin

    def power_on(self) -> None:
        self._high, self._last_rise = False, float("-inf")
        self._periods: list[float] = []  # the latest, which are all alike and unlike the tone's
        self._hz = 0

    def pins_changed(self, changed: Pins) -> None:
        was_high, self._high = self._high, self.wires.is_high(self._pin)
        if self._high and not was_high:
            self.advance()
            period, self._last_rise = self.wires.now - self._last_rise, self.wires.now
            self._hear(period)

    def advance(self) -> None:
        if self._hz and self.wires.now - self._last_rise > max(_SILENT_PERIODS / self._hz, _LEAST_SECONDS * 2):
            self.sound(0)

    def sound(self, hz: int) -> None:
        """A tone of this pitch begins, or with 0 silence."""
        if hz != self._hz:
            self._hz = hz
            self.wires.announce(f"{self.name} {hz} Hz" if hz else f"{self.name} off")

    def read(self) -> int:
        """The pitch in hertz, or 0."""
        return self._hz

    def _hear(self, period: float) -> None:
        periods = self._periods
        if not 0 < period <= _LONGEST_PERIOD or abs(period * self._hz - 1) < _SAME_PITCH:
            periods.clear()
            return
        if periods and abs(period / periods[0] - 1) > _SAME_PITCH:
            periods.clear()
        periods.append(period)
        if len(periods) >= _LEAST_PERIODS and len(periods) * period >= _LEAST_SECONDS:
            self.sound(round(1 / median(periods)))
            periods.clear()
