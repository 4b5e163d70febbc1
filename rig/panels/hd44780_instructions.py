"""The HD44780's memories, times and instructions (Hitachi datasheet ADE-207-272)."""

from enum import IntEnum
from typing import NamedTuple

CELLS, LINE = 80, 40  # of DDRAM, and of each line when there are two
SECOND_LINE = 0x40  # its first address
CUSTOM_BYTES, CUSTOM_CODES = 64, 16  # eight characters, each of which has two codes
BUSY = 0x80
# Times in seconds, with the usual oscillator of 270 kHz.
QUICK, SLOW, HALF_BLINK = 37e-6, 1.52e-3, 0.379
SURELY_CLEARING = 1e-3  # even with the fastest oscillator that the datasheet allows


class Op(IntEnum):
    """Table 6. An instruction is known by its highest bit, and carries its values in those below."""

    CLEAR = 0x01
    HOME = 0x02
    ENTRY_MODE = 0x04
    DISPLAY = 0x08
    SHIFT = 0x10
    FUNCTION = 0x20
    CGRAM_ADDRESS = 0x40
    DDRAM_ADDRESS = 0x80


RIGHTWARDS, SCROLLS = 0x02, 0x01  # bits of ENTRY_MODE
ON, UNDERLINE, BLINK = 0x04, 0x02, 0x01  # of DISPLAY
WHOLE_DISPLAY, RIGHT = 0x08, 0x04  # of SHIFT
EIGHT_BITS, TWO_LINES = 0x10, 0x08  # of FUNCTION


class Look(NamedTuple):
    """The defaults are those at power-on."""

    on: bool = False
    underline: bool = False
    blink: bool = False
    two_lines: bool = False
    shift: int = 0  # to the left
    backlit: bool = True
