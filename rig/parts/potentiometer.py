"""A knob or slider between ground and the supply, with its wiper on an analog input."""

from typing import ClassVar

from rig.circuit import Keys, Part, mask
from rig.core.controls import Control, Controls


class Potentiometer(Part):
    controls: ClassVar[Controls] = {"position": Control(0.0, 1.0, 0.5)}

    def connect(self, keys: Keys) -> None:
        self._wipers = keys.analog_pins("pin")
        self.drives = mask(self._wipers)
        self._reversed = keys.flag("reversed")  # its ends are wired the other way round

    def apply(self) -> None:
        position = self.values["position"]
        for pin in self._wipers:
            self.wires.set_voltage(pin, 1 - position if self._reversed else position)
