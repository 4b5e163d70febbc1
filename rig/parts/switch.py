"""A slide switch, or anything else that holds a pin at one of two levels until it is moved."""

from typing import ClassVar

from rig.circuit import Keys, Part
from rig.core.controls import Control, Controls

_LEVELS = {"low": False, "high": True, "open": None}


class Switch(Part):
    controls: ClassVar[Controls] = {"position": Control(0, 1, 0)}

    def connect(self, keys: Keys) -> None:
        self._pin = keys.pin()
        self.inputs = 1 << self._pin
        self._levels = _LEVELS[keys.choice("off", _LEVELS, "low")], _LEVELS[keys.choice("on", _LEVELS, "high")]
        resistor = keys.choice("resistor", ("none", "up", "down"), "none")
        self.pull_ups, self.pull_downs = (self.inputs if resistor == way else 0 for way in ("up", "down"))

    def apply(self) -> None:
        self.wires.drive(self._pin, self._levels[int(self.values["position"])])
