"""A 1-bit picture to draw a model's screen on."""

from collections.abc import Mapping
from functools import lru_cache

from reference.font import FONT, GLYPH_PITCH, LINE_PITCH


class Bitmap:
    """A dark picture of the given size. Everything is clipped at its edges, and `bytes(bitmap)` is a mono screen.

    Drawing lights pixels; with `lit=False` it darkens them, and with `lit=None` it inverts them.

    >>> picture = Bitmap(128, 64)
    >>> picture.outline(0, 0, 10, 10)
    >>> picture[0, 5], picture[5, 5]
    (True, False)
    """

    __slots__ = ("bits", "height", "width")

    def __init__(self, width: int = 128, height: int = 64, bits: int = 0) -> None:
        self.width, self.height = width, height
        self.bits = bits  # the screen's bytes as one little-endian number, so that pictures combine with | & ^

    @classmethod
    def from_bytes(cls, data: bytes, width: int = 128, height: int = 64) -> "Bitmap":
        return cls(width, height, int.from_bytes(data, "little"))

    def __bytes__(self) -> bytes:
        return self.bits.to_bytes(self.width * -(-self.height // 8), "little")

    def __getitem__(self, xy: tuple[int, int]) -> bool:
        return bool(self.bits & _block(self.width, self.height, *xy, 1, 1))

    def pixel(self, x: int, y: int, lit: bool | None = True) -> None:
        """Draw one pixel; (0, 0) is at the top left."""
        self.fill(x, y, 1, 1, lit)

    def fill(self, x: int, y: int, width: int, height: int, lit: bool | None = True) -> None:
        """Draw a solid rectangle with its top left at (x, y)."""
        self._paint(_block(self.width, self.height, x, y, width, height), lit)

    def outline(self, x: int, y: int, width: int, height: int, lit: bool | None = True) -> None:
        """Draw the outermost pixels of that rectangle."""
        inside = _block(self.width, self.height, x + 1, y + 1, width - 2, height - 2)
        self._paint(_block(self.width, self.height, x, y, width, height) ^ inside, lit)

    def sprite(self, x: int, y: int, rows: str, lit: bool | None = True, scale: int = 1) -> None:
        """Draw each `#` of a picture such as ".#. ### .#.", whose rows are separated by white space."""
        self._paint(_sprite(self.width, self.height, x, y, rows, scale), lit)

    def text(
        self, x: int, y: int, text: str, lit: bool | None = True, scale: int = 1, font: Mapping[str, str] = FONT
    ) -> None:
        """Write with the top left at (x, y). As in Adafruit GFX, a new line starts at the screen's left edge.

        A character takes 6 by 8 pixels, times `scale`. Raises ValueError for one that `font` lacks.
        """
        for line in text.split("\n"):
            for index, character in enumerate(line):
                if character not in font:
                    raise ValueError(f"the font has no {character!r}; pass font={{**FONT, {character!r}: rows}}")
                self.sprite(x + index * GLYPH_PITCH * scale, y, font[character], lit, scale)
            x, y = 0, y + LINE_PITCH * scale

    def _paint(self, mask: int, lit: bool | None) -> None:
        self.bits = self.bits ^ mask if lit is None else self.bits | mask if lit else self.bits & ~mask


@lru_cache(maxsize=8192)
def _block(screen_width: int, screen_height: int, x: int, y: int, width: int, height: int) -> int:
    left, right = max(x, 0), min(x + width, screen_width)
    top_row = int.from_bytes(b"\1" * (right - left), "little") << 8 * left
    rows = range(max(y, 0), min(y + height, screen_height))
    return sum(top_row << (row // 8 * screen_width * 8 + row % 8) for row in rows)


@lru_cache(maxsize=4096)
def _sprite(screen_width: int, screen_height: int, x: int, y: int, rows: str, scale: int) -> int:
    return sum(
        _block(screen_width, screen_height, x + across * scale, y + down * scale, scale, scale)
        for down, row in enumerate(rows.split())
        for across, mark in enumerate(row)
        if mark == "#"
    )
