"""A thumb stick: two potentiometers that rest in the middle, and a button that has the part's own name."""

from typing import ClassVar

from rig.circuit import Keys, mask
from rig.core.controls import Control, Controls
from rig.parts.button import Button


class Joystick(Button):
    controls: ClassVar[Controls] = {"x": Control(-1.0, 1.0, 0.0), "y": Control(-1.0, 1.0, 0.0)}

    def connect(self, keys: Keys) -> None:
        axes = {"x": "horizontal", "y": "vertical"}
        self._axes = {axis: keys.analog_pin(key) for axis, key in axes.items() if keys.get(key) is not None}
        self.drives = mask(self._axes.values())
        self.connect_contact(keys, keys.optional_pin("button"))

    def apply(self) -> None:
        for axis, pin in self._axes.items():
            self.wires.set_voltage(pin, (self.values[axis] + 1) / 2)
