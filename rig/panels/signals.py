"""What passes from a transport to a controller."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto


class Framing(Enum):
    """How a bus tells commands from data. Each has a transport."""

    CONTROL_BYTES = auto()
    DATA_COMMAND_PIN = auto()
    LATCH = auto()
    PARALLEL = auto()
    BACKPACK = auto()


class Signal(IntEnum):
    """What a transport hands to a controller, with some bytes."""

    COMMAND = auto()
    DATA = auto()
    RESET = auto()  # a pulse on the reset pin. As on the chips, RAM survives it
    BACKLIGHT = auto()  # one byte: whether it is on
    READ = auto()  # a byte of RAM has been read, which moves the cursor


COMMAND, DATA = Signal.COMMAND, Signal.DATA
Traffic = Sequence[tuple[Signal, bytes]]


def commands_in(traffic: Traffic) -> bytes:
    return b"".join(data for signal, data in traffic if signal is COMMAND)
