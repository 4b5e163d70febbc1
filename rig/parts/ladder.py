"""An analog input of `[analog]`: a fixed reading or the seed, and any buttons that change it."""

from rig.circuit import Keys, Part
from rig.core.trace import Held

STEPS = 1024  # of the readings in rig.toml


class Ladder(Part):
    def connect(self, keys: Keys) -> None:
        self._pin = keys.analog_pin()
        self._at_rest: int | str = keys.get("at_rest")
        self._readings: dict[str, int] = keys.get("readings")  # by button; the first that is held wins
        self.buttons = tuple(self._readings)

    def press(self, held: Held) -> None:
        at_rest = self.wires.seed % STEPS if isinstance(self._at_rest, str) else self._at_rest
        reading = next((reading for button, reading in self._readings.items() if button in held), at_rest)
        self.wires.set_voltage(self._pin, fraction_for(reading))


def fraction_for(reading: int) -> float:
    """The fraction of the supply in the middle of those that give this 10-bit reading."""
    return (reading + 0.5) / STEPS
