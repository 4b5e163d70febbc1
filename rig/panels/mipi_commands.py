"""The codes, settings and pixel formats of the MIPI command set."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MY, MX, MV, BGR = 0x80, 0x40, 0x20, 0x08  # bits of MADCTL
QUARTER_TURNS = (0, MV | MX, MX | MY, MV | MY)  # what each changes in MADCTL


class Op(IntEnum):
    """ST7789VW datasheet 1.0, table 9.1. The last is not MIPI's, but all three controllers have it."""

    RESET = 0x01
    SLEEP = 0x10
    WAKE = 0x11
    PARTIAL = 0x12
    NORMAL = 0x13
    INVERSION_OFF = 0x20
    INVERSION_ON = 0x21
    DISPLAY_OFF = 0x28
    DISPLAY_ON = 0x29
    COLUMNS = 0x2A
    ROWS = 0x2B
    WRITE = 0x2C
    SCROLL_AREA = 0x33
    MADCTL = 0x36
    SCROLL_START = 0x37
    IDLE_OFF = 0x38
    IDLE_ON = 0x39
    COLMOD = 0x3A
    WRITE_MORE = 0x3C
    GAMMA = 0xE0


class Question(IntEnum):
    """The commands that are answered."""

    IDENTITY = 0x04
    STATUS = 0x09
    POWER_MODE = 0x0A
    MADCTL = 0x0B
    COLMOD = 0x0C
    IMAGE_MODE = 0x0D
    SELF_TEST = 0x0F
    RAM = 0x2E
    ID1 = 0xDA
    ID2 = 0xDB
    ID3 = 0xDC


class Depth(IntEnum):
    """The low bits of COLMOD."""

    BITS_12 = 3
    BITS_16 = 5
    BITS_18 = 6


ARGUMENTS: dict[int, int] = {
    Op.COLUMNS: 4,
    Op.ROWS: 4,
    Op.SCROLL_AREA: 6,
    Op.MADCTL: 1,
    Op.SCROLL_START: 2,
    Op.COLMOD: 1,
}
GROUPS: dict[int, tuple[int, int]] = {
    Depth.BITS_12: (3, 2),
    Depth.BITS_16: (2, 1),
    Depth.BITS_18: (3, 1),
}  # bytes, pixels


class Glass(NamedTuple):
    """How a module is built."""

    columns: int  # of RAM
    rows: int
    column_offset: int  # of the glass in RAM
    row_offset: int
    bgr: bool = False  # it shows true colours with MADCTL's BGR bit
    inverted: bool = False  # it shows them with inversion on


class Look(NamedTuple):
    """The defaults are those after a reset."""

    awake: bool = False
    on: bool = False
    inverted: bool = False
    idle: bool = False
    bgr: bool = False
    scroll_area: slice = slice(0, None)
    scroll_start: int | None = None
    # What a maker's own commands have reversed.
    flips: int = 0  # MX and MY
    reverses_bgr: bool = False
    reverses_inversion: bool = False


def pixels_of(data: bytes, depth: Depth, little_endian: bool) -> NDArray[np.uint16]:
    if depth == Depth.BITS_16:
        return np.frombuffer(data, "<u2" if little_endian else ">u2")
    levels = np.frombuffer(data, np.uint8).astype(np.uint16)
    if depth == Depth.BITS_12:
        levels = np.stack([levels >> 4, levels & 15], axis=1) * np.uint16(17)
    red, green, blue = levels.reshape(-1, 3).T
    return np.asarray(red >> 3 << 11 | green >> 2 << 5 | blue >> 3)


def colours_of(words: NDArray[Any], look: Look, glass: Glass) -> NDArray[Any]:
    """What the glass makes of these words of RAM."""
    if look.bgr ^ look.reverses_bgr != glass.bgr:
        words = words << 11 | words & 0x07E0 | words >> 11
    if look.inverted ^ look.reverses_inversion != glass.inverted:
        words = ~words
    if look.idle:  # eight colours, from the top bit of each
        words = (words >> 15) * 0xF800 | (words >> 10 & 1) * 0x07E0 | (words >> 4 & 1) * 0x001F
    return words
