"""Finds buttons that a run pressed and the firmware never read."""

from collections.abc import Iterator
from typing import NamedTuple

from rig.circuit import Pins, mask, pins_in
from rig.targets.avr.board import EmulatedBoard


class Unread(NamedTuple):
    message: str
    miswired: bool  # rather than perhaps read only at other times, such as once a game has begun


class Presses:
    """One run's, through its reboots."""

    def __init__(self, board: EmulatedBoard) -> None:
        self._board = board
        self.pressed: set[str] = set()
        self._used = self._singled_out = self._pulled_up = 0

    def gather(self) -> None:
        """Call before the chip is reset, which forgets how its pins were used."""
        pins, on_board = self._board.chip.shared.pins, self._board.pinout.on_board
        analog = mask(
            pin for pin, channel in self._board.config.board.analog.items() if pins.analog_read >> channel & 1
        )
        self._used |= on_board(pins.used) | analog
        self._singled_out |= on_board(pins.read) | on_board(pins.interrupting)
        self._pulled_up |= on_board(pins.pulled_up)

    def unread(self) -> Iterator[Unread]:
        if not self.pressed:
            return
        self._board.chip.rewire()  # which notes the pins that have interrupts now
        self.gather()
        parts = self._board.circuit.parts
        wired = mask(pin for part in parts for pin in (*part.pins.values(), *(part.bus[1:] if part.bus else ())))
        loose = self._singled_out & ~wired
        for part in parts:
            pins = part.inputs or mask(part.pins.values())
            if (names := sorted(self.pressed.intersection(part.buttons))) and pins and not pins & self._used:
                message = f"the button {names[0]!r} was pressed, but the firmware never read {self._names(pins)}"
                if loose:
                    message += f". It reads {self._names(loose)}, where rig.toml has nothing"
                needs_pull_up = part.inputs and not part.pull_ups | part.pull_downs
                yield Unread(message, not pins & self._pulled_up and bool(needs_pull_up or loose))

    def _names(self, pins: Pins) -> str:
        return ", ".join(map(self._board.config.board.pin_name, pins_in(pins)))
