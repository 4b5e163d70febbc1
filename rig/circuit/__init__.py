"""The parts on a board's pins and buses. One circuit serves simavr, a host build and RigLink's tap."""

from rig.circuit.circuit import Circuit
from rig.circuit.keys import Keys
from rig.circuit.part import Display, Part
from rig.circuit.wires import Drive, PinModes, Pins, Wires, mask, pins_in

__all__ = ["Circuit", "Display", "Drive", "Keys", "Part", "PinModes", "Pins", "Wires", "mask", "pins_in"]
