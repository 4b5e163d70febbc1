"""The DHT22 and DHT11 thermometers (Aosong's AM2302 and DHT11 manuals, "single-bus communication")."""

from typing import ClassVar

from rig.circuit import Keys, Part, Pins
from rig.core.controls import Control, Controls

# In microseconds. The reply is a low and a high, and then a low and a high for each bit; the high's length is the bit.
_DELAY, _GREETING, _BIT_LOW, _BIT_HIGH = 30, (80, 80), 50, (26, 70)


class Dht22(Part):
    controls: ClassVar[Controls] = {"temperature": Control(-40.0, 80.0, 24.0), "humidity": Control(0.0, 100.0, 40.0)}
    start_seconds: ClassVar = 0.0008  # for which the chip must hold the line low, at least

    def connect(self, keys: Keys) -> None:
        self._pin = keys.pin()
        self.watched = self.urgent = self.pull_ups = 1 << self._pin

    def power_on(self) -> None:
        self._low_since: float | None = None

    def pins_changed(self, changed: Pins) -> None:
        now, since = self.wires.now, self._low_since
        if self.wires.is_low(self._pin):
            self._low_since = now if since is None else since
        elif since is not None:
            self._low_since = None
            if now - since >= self.start_seconds:
                self._reply()

    def encode(self, temperature: float, humidity: float) -> bytes:
        """Tenths, with the temperature's sign in its top bit."""
        return round(humidity * 10).to_bytes(2) + (round(abs(temperature) * 10) | (temperature < 0) << 15).to_bytes(2)

    def _reply(self) -> None:
        data = self.encode(self.values["temperature"], self.values["humidity"])
        bits = f"{int.from_bytes(data) << 8 | sum(data) & 0xFF:040b}"
        at = _DELAY
        for low, high in (_GREETING, *((_BIT_LOW, _BIT_HIGH[int(bit)]) for bit in bits), (_BIT_LOW, 0)):
            self.wires.drive(self._pin, False, at / 1e6)
            self.wires.drive(self._pin, None, (at + low) / 1e6)
            at += low + high


class Dht11(Dht22):
    controls: ClassVar[Controls] = {"temperature": Control(0.0, 60.0, 24.0), "humidity": Control(5.0, 95.0, 40.0)}
    start_seconds: ClassVar = 0.0175  # the manual's 18 ms, less what a delay(18) may fall short by

    def encode(self, temperature: float, humidity: float) -> bytes:
        """Whole percents; degrees and their tenths."""
        return bytes([round(humidity), 0, *divmod(round(temperature * 10), 10)])
