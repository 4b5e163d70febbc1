"""What an emulated chip and a host build have in common: a circuit on their pins, and a serial port."""

from abc import ABC, abstractmethod

from rig.circuit import Circuit
from rig.core.target import Sight
from rig.core.trace import Held


class WiredBoard(ABC):
    circuit: Circuit  # made anew at each power-on

    def __init__(self) -> None:
        self.serial = bytearray()  # what its serial port has sent; the reader takes from it
        self.is_still = False  # whether the parts have nothing new to show or to check. Clear it if they were touched
        self._sight = Sight({})

    @property
    @abstractmethod
    def seconds(self) -> float:
        """The board's own clock."""

    def press(self, held: Held) -> None:
        self.circuit.advance(self.seconds)
        self.circuit.press(held)

    def set(self, name: str, value: float) -> None:
        self.circuit.advance(self.seconds)
        self.circuit.set(name, value)

    def read(self, name: str) -> object:
        return self.circuit.part(name).read()

    def text(self) -> list[str] | None:
        return self.circuit.text()

    def end_tick(self) -> Sight:
        """What there is to see. Most ticks send nothing to any part, and then cost next to nothing."""
        circuit = self.circuit
        if self.is_still:
            circuit.advance(self.seconds)
            if not circuit.wires.events:
                return self._sight
        self._sight = sight = circuit.end_tick(self.seconds)
        self.is_still = not (sight.events or sight.flicker) and all(part.is_still() for part in circuit.displays)
        return sight
