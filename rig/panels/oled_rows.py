"""Which row of an OLED's RAM each row of its glass shows (SSD1306 datasheet 1.1, sections 10.1.6 to 10.1.18)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PAGES, ROWS = 8, 64
SEQUENTIAL, ALTERNATE, SWAPPED = 0x00, 0x10, 0x20  # bits of the COM pins command


class Look(NamedTuple):
    """The defaults are those after a reset."""

    on: bool = False
    pumped: bool = True
    faded: bool = False  # too faint to see
    all_lit: bool = False
    inverted: bool = False
    remapped: bool = False
    scans_up: bool = False
    zoomed: bool = False
    start_line: int = 0
    offset: int = 0
    multiplex: int = ROWS
    com_pins: int = ALTERNATE
    scroll_area: range = range(ROWS)
    scrolled: int = 0  # rows, upwards


@lru_cache(maxsize=256)
def ram_rows(height: int, wiring: int, look: Look) -> NDArray[np.intp] | None:
    """The RAM row on each row of the glass, or ROWS where none is driven. None if whole pages are shown in order."""
    line = np.argsort(_pins(look.com_pins))[_pins(wiring)[height - 1 :: -1]]
    scanned = ((look.multiplex - 1 - line if look.scans_up else line) + look.offset) % ROWS
    row = scanned // 2 if look.zoomed else scanned
    if area := look.scroll_area:
        inside = (row >= area.start) & (row < area.stop)
        row = np.where(inside, area.start + (row - area.start + look.scrolled) % len(area), row)
    rows = np.where(scanned < look.multiplex, (row + look.start_line) % ROWS, ROWS)
    return None if height % 8 == 0 and np.array_equal(rows, np.arange(height)) else rows


def _pins(layout: int) -> NDArray[np.intp]:
    """The COM pin of each of the 64 lines."""
    line = np.arange(ROWS)
    pins = line // 2 + line % 2 * 32 if layout & ALTERNATE else line
    return pins ^ 32 if layout & SWAPPED else pins
