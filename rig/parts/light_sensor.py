"""The usual photoresistor module: the resistor goes to ground, below 10 kΩ, so more light gives a lower reading."""

from typing import ClassVar

from rig.circuit import Keys, Part, mask
from rig.core.controls import Control, Controls

_FIXED_KILOHMS = 10


class LightSensor(Part):
    controls: ClassVar[Controls] = {"lux": Control(0.01, 200_000.0, 500.0)}

    def connect(self, keys: Keys) -> None:
        self._digital = keys.optional_pin("digital")  # a comparator's output, which is high in the dark
        self._analog = keys.analog_pins("pin") if self._digital is None or keys.get("pin") is not None else []
        self.drives = mask([*self._analog, self._digital])
        # A photoresistor's datasheet gives these two: its kΩ at 10 lux, and the slope of log(Ω) against log(lux).
        self._rl10 = keys.number("rl10", Control(0.01, 1e5, 50))
        self._gamma = keys.number("gamma", Control(0, 2, 0.7))
        self._threshold = keys.number("threshold", Control(0, 1, 0.5))  # of the supply

    def apply(self) -> None:
        kilohms = self._rl10 * (10 / self.values["lux"]) ** self._gamma
        fraction = kilohms / (kilohms + _FIXED_KILOHMS)
        for pin in self._analog:
            self.wires.set_voltage(pin, fraction)
        if self._digital is not None:
            self.wires.drive(self._digital, fraction > self._threshold)
