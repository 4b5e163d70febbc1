"""How the Uno snake is drawn."""

from functools import cache, lru_cache

from reference.bitmap import Bitmap
from reference.board import Cell

WIDTH, HEIGHT = 128, 64
MARGIN = 2  # between the map and its border's outer edge


class View:
    """Composes screens for one map from layers, each of them a Bitmap's bits. A shallow copy is independent."""

    def __init__(self, columns: int, rows: int, cell: int) -> None:
        self._cell = cell
        self._left = WIDTH - cell * columns - MARGIN
        border = Bitmap(WIDTH, HEIGHT)
        border.outline(self._left - MARGIN, 0, cell * columns + 2 * MARGIN, cell * rows + 2 * MARGIN)
        self._border = border.bits
        self._squares = cache(self._square)
        self._fruits = cache(self._fruit)
        self._drawn: set[Cell] = set()
        self._snake = 0

    def draw(self, phase: str, body: list[Cell], fruit: Cell, score: int) -> bytes:
        # A move changes two squares of the snake's layer, so only those are redrawn. Squares never overlap.
        cells = set(body)
        for cell in cells ^ self._drawn:
            self._snake ^= self._squares(cell)
        self._drawn = cells
        under, over = _text(phase, score)
        return bytes(Bitmap(WIDTH, HEIGHT, under ^ self._fruits(fruit) | self._border | self._snake | over))

    def shows_square(self, screen: bytes, cell: Cell) -> bool:
        """Whether a cell is wholly lit on a screen, as a segment is."""
        square = self._squares(cell)
        return Bitmap.from_bytes(screen).bits & square == square

    def _corner(self, cell: Cell) -> tuple[int, int]:
        return self._left + cell[0] * self._cell, MARGIN + cell[1] * self._cell

    def _square(self, cell: Cell) -> int:
        layer = Bitmap(WIDTH, HEIGHT)
        layer.fill(*self._corner(cell), self._cell, self._cell)
        return layer.bits

    def _fruit(self, cell: Cell) -> int:
        """Each side inverts what is beneath, so the corners, which lie on two sides, cancel."""
        layer, (x, y), size = Bitmap(WIDTH, HEIGHT), self._corner(cell), self._cell
        for side in ((x, y, size, 1), (x, y + size - 1, size, 1), (x, y, 1, size), (x + size - 1, y, 1, size)):
            layer.fill(*side, lit=None)
        return layer.bits


@lru_cache(maxsize=1024)
def _text(phase: str, score: int) -> tuple[int, int]:
    """The text that is drawn before the fruit, and the text that is drawn after it."""
    under, over = Bitmap(WIDTH, HEIGHT), Bitmap(WIDTH, HEIGHT)
    over.text(2, 2, f"Score:{score}")
    if phase == "start":
        over.text(2, 20, "\n ".join(("Press a", "button to", "start the", "game!")))
    elif phase == "gameover":
        under.text(2, 50, "GAMEOVER")
    return under.bits, over.bits
