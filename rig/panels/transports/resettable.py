"""The reset pin, which most modules bring out whatever their bus."""

from rig.circuit import Keys, Pins, mask
from rig.panels.display import PanelPart
from rig.panels.signals import Signal


class Resettable(PanelPart):
    def connect(self, keys: Keys) -> None:
        self._reset_pin = keys.optional_pin("reset")
        self.watched = mask([self._reset_pin])

    def pins_changed(self, changed: Pins) -> None:
        if not self.answers():
            self.send(Signal.RESET)

    def answers(self) -> bool:
        return self._reset_pin is None or not self.wires.is_low(self._reset_pin)
