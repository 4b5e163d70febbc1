"""The screen of a character LCD: 5x8 dots to a character, and a dark line between characters.

Its text can be read back from the dots, so a golden, a capture and a model's picture need carry nothing else.
"""

from functools import cache

import numpy as np

from rig.core.lcd_font import CHARACTERS, HEIGHT, WIDTH, glyphs
from rig.core.screen import Mask, Screen

UNKNOWN = "▒"  # a character of the firmware's own, or one with the cursor under it


def size(columns: int, rows: int) -> tuple[int, int]:
    return columns * (WIDTH + 1) - 1, rows * (HEIGHT + 1) - 1


def lay_out(dots: Mask) -> Mask:
    """From rows x columns x 8 x 5 dots to the pixels of a screen."""
    rows, columns = dots.shape[:2]
    cells = np.zeros((rows, HEIGHT + 1, columns, WIDTH + 1), bool)
    cells[:, :HEIGHT, :, :WIDTH] = dots.transpose(0, 2, 1, 3)
    return cells.reshape(rows * (HEIGHT + 1), -1)[:-1, :-1]


def read_text(screen: Screen) -> list[str] | None:
    """The rows, if this is the screen of a character LCD."""
    columns, rows = (screen.width + 1) // (WIDTH + 1), (screen.height + 1) // (HEIGHT + 1)
    if size(columns, rows) != (screen.width, screen.height):
        return None
    cells = np.pad(screen.lit(), (0, 1)).reshape(rows, HEIGHT + 1, columns, WIDTH + 1)
    dots = cells[:, :HEIGHT, :, :WIDTH].transpose(0, 2, 1, 3)
    if dots.sum() != cells.sum():
        return None
    return ["".join(_characters().get(cell.tobytes(), UNKNOWN) for cell in row) for row in dots]


def text_difference(expected: Screen, actual: Screen) -> str:
    """Lines to follow a message, with both texts side by side. Empty unless both are a character LCD's."""
    wanted, got = read_text(expected), read_text(actual)
    if wanted is None or got is None or actual.unreadable is not None:
        return ""
    lines = [f"{'expected':{len(wanted[0]) + 5}}got"]
    lines += [f"|{want}|   |{have}|{'  <' * (want != have)}" for want, have in zip(wanted, got, strict=False)]
    return "".join(f"\n  {line}" for line in lines)


@cache
def _characters() -> dict[bytes, str]:
    """Where two codes have the same dots, the lower one's."""
    return {glyphs()[code].tobytes(): CHARACTERS[code] for code in range(255, ord(" ") - 1, -1)}
