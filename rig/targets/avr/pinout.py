"""Turns a board's pins, which go by Arduino number, into the bridge's, which go by port and bit, and back."""

from collections.abc import Iterable
from functools import lru_cache

from rig.boards import Board
from rig.circuit import Pins, mask, pins_in

PORTS = "ABCDEFGHIJKL"


def pin_number(name: str) -> int:
    """The bridge's number for "PC4" or "C4"."""
    return 8 * PORTS.index(name[-2]) + int(name[-1])


class Pinout:
    def __init__(self, board: Board) -> None:
        self.numbers = {pin: pin_number(name) for pin, name in enumerate(board.pins) if name}
        self.of_bytes = lru_cache(1024)(self._look_up)  # as `on_board`, and quicker

    def by_port(self, pins: Pins) -> bytes:
        bits = mask(self.numbers.get(pin) for pin in pins_in(pins))
        return bits.to_bytes(len(PORTS), "little")

    def on_board(self, by_port: Iterable[int]) -> Pins:
        return self.of_bytes(bytes(by_port))

    def _look_up(self, by_port: bytes) -> Pins:
        bits = int.from_bytes(by_port, "little")
        return mask(pin for pin, number in self.numbers.items() if bits >> number & 1)
