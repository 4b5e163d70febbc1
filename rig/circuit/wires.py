"""What passes between the chip and the parts. Pins go by their Arduino numbers, and time is in the board's seconds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rig.boards import Board

Pins = int  # a set of pins, with a bit for each


class Drive(NamedTuple):
    """From this time on, a part holds this pin at this level, or with None lets go of it."""

    time: float
    pin: int
    level: bool | None


class PinModes(NamedTuple):
    """How the firmware has set up the pins that it relies on: those that it has read, or takes interrupts from."""

    used: Pins
    outputs: Pins
    pulled_up: Pins
    pulled_down: Pins = 0


class Wires:
    """A part's way to the chip. The target carries out what is noted here."""

    def __init__(self, board: Board, seed: int) -> None:
        self.board, self.seed = board, seed
        self.now = 0.0
        self.sent_until = 0.0  # when the last byte of the latest write left, if the target knows; `now` is its first
        self.levels: Pins = 0  # the watched pins that are high
        self.outputs: Pins = 0  # the watched pins that the chip drives
        self.drives: list[Drive] = []
        self.reply: tuple[bytes, Pins] | None = None  # for the next bytes on SPI, for as long as these pins are low
        self.switches: set[tuple[int, int]] = set()
        self.analog: dict[int, float] = {}
        self.events: list[str] = []

    def is_low(self, pin: int | None) -> bool:
        """Whether the chip is pulling this watched pin down."""
        return pin is not None and bool((self.outputs & ~self.levels) >> pin & 1)

    def is_high(self, pin: int | None) -> bool:
        """Whether the chip is driving this watched pin high."""
        return pin is not None and bool((self.outputs & self.levels) >> pin & 1)

    def drive(self, pin: int, level: bool | None, after: float = 0) -> None:
        """Hold a pin high or low, or let go of it, now or so many seconds from now."""
        self.drives.append(Drive(self.now + after, pin, level))

    def switch(self, pin: int, other: int, *, closed: bool) -> None:
        """Join two pins, or part them."""
        if closed:
            self.switches.add((pin, other))
        else:
            self.switches.discard((pin, other))

    def set_voltage(self, pin: int, fraction: float) -> None:
        """Put this fraction of the supply on an analog input."""
        self.analog[self.board.analog[pin]] = fraction

    def announce(self, event: str) -> None:
        """Add to this tick's events, as a buzzer does with its tones."""
        self.events.append(event)


def mask(pins: Iterable[int | None]) -> Pins:
    return sum({1 << pin for pin in pins if pin is not None})


def pins_in(pins: Pins) -> Iterator[int]:
    return (pin for pin in range(pins.bit_length()) if pins >> pin & 1)
