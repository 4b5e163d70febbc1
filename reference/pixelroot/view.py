"""How the PixelRoot snake is drawn. A screen has one RGB332 byte to a pixel."""

from collections.abc import Mapping
from functools import cache

from reference.font import GLYPH_PITCH
from reference.pixelroot.font import FONT
from reference.players import Cell

SIDE = 240
PITCH, SQUARE = 10, 9
BACKGROUND, BORDER, BODY, HEAD, FOOD, TEXT = 0x04, 0x08, 0x08, 0x4D, 0x94, 0xFF


class View:
    """Keeps the last picture, less its game-over text, and repaints only what differs from it."""

    def __init__(self) -> None:
        self._picture = _backdrop()
        self._squares: set[tuple[Cell, int]] = set()
        self._score: int | None = None

    def draw(self, colours: Mapping[Cell, int], score: int, over: bool) -> bytes:
        pixels, squares, backdrop = bytearray(self._picture), set(colours.items()), _backdrop()
        for cell, _ in self._squares - squares:
            for row in _rows(cell):
                pixels[row] = backdrop[row]
        for cell, colour in squares - self._squares:
            paint = bytes([colour]) * SQUARE
            for row in _rows(cell):
                pixels[row] = paint
        if score != self._score:
            pixels[: 2 * PITCH * SIDE] = backdrop[: 2 * PITCH * SIDE]
            _write(pixels, 2, 2, f"SCORE: {score}")
        self._picture, self._squares, self._score = bytes(pixels), squares, score
        if not over:
            return self._picture
        _write(pixels, 93, 20, "GAME OVER")
        _write(pixels, 84, 40, "PRESS ACTION")
        return bytes(pixels)


def colours_at(screen: bytes, cells: list[Cell]) -> set[int]:
    """The colours of these cells, each read at a pixel that neither the border nor any text reaches."""
    return {screen[(y * PITCH + 7) * SIDE + x * PITCH + 4] for x, y in cells}


@cache
def _backdrop() -> bytes:
    left, top, right, bottom = 0, 20, 238, 238
    pixels = bytearray([BACKGROUND]) * SIDE * SIDE
    for y in (top, bottom):
        pixels[y * SIDE + left : y * SIDE + right + 1] = [BORDER] * (right + 1 - left)
    for y in range(top, bottom):
        pixels[y * SIDE + left] = pixels[y * SIDE + right] = BORDER
    return bytes(pixels)


@cache
def _rows(cell: Cell) -> list[slice]:
    corner = (cell[1] * SIDE + cell[0]) * PITCH
    return [slice(start, start + SQUARE) for start in range(corner, corner + SQUARE * SIDE, SIDE)]


def _write(pixels: bytearray, x: int, y: int, text: str) -> None:
    for index, character in enumerate(text):
        corner = y * SIDE + x + index * GLYPH_PITCH
        for offset in _dots(character):
            pixels[corner + offset] = TEXT


@cache
def _dots(character: str) -> list[int]:
    rows = enumerate(FONT[character].split())
    return [down * SIDE + across for down, row in rows for across, mark in enumerate(row) if mark == "#"]
