"""Gathers which pins the firmware has read, to find buttons that it never did."""

from collections.abc import Iterator

from rig.circuit import mask
from rig.circuit.presses import Unread, unread_buttons
from rig.targets.avr.board import EmulatedBoard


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
        yield from unread_buttons(self._board.circuit, self.pressed, self._used, self._singled_out, self._pulled_up)
