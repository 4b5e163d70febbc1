"""Finds buttons that a run pressed and the firmware never read."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from rig.circuit.circuit import Circuit
from rig.circuit.wires import Pins, mask, pins_in


class Unread(NamedTuple):
    message: str
    miswired: bool  # rather than perhaps read only at other times, such as once a game has begun


def unread_buttons(
    circuit: Circuit, pressed: Set[str], used: Pins, singled_out: Pins, pulled_up: Pins
) -> Iterator[Unread]:
    """`used` are the pins that the firmware may have read, and `singled_out` those that it surely has."""

    def names(pins: Pins) -> str:
        return ", ".join(map(circuit.wires.board.pin_name, pins_in(pins)))

    parts = circuit.parts
    wired = mask(pin for part in parts for pin in (*part.pins.values(), *(part.bus[1:] if part.bus else ())))
    loose = singled_out & ~wired
    for part in parts:
        pins = part.inputs or mask(part.pins.values())
        if (buttons := sorted(pressed & set(part.buttons))) and pins and not pins & used:
            message = f"the button {buttons[0]!r} was pressed, but the firmware never read {names(pins)}"
            if loose:
                message += f". It reads {names(loose)}, where rig.toml has nothing"
            needs_pull_up = part.inputs and not part.pull_ups | part.pull_downs
            yield Unread(message, not pins & pulled_up and bool(needs_pull_up or loose))
