"""How the canvas snake is drawn."""

from copy import copy

import numpy as np

from reference.canvas.field import SIDE, SQUARE, Point, on_canvas

_PAGE, _BLACK, _RED = (
    np.full((SQUARE, SQUARE, 3), colour, np.uint8) for colour in ((238, 238, 238), (0, 0, 0), (255, 0, 0))
)


class View:
    """Draws black segments, and red dots over them, repainting only what has changed."""

    def __init__(self) -> None:
        self._pixels = np.full((SIDE, SIDE, 3), _PAGE[0, 0, 0])
        self._segments: set[Point] = set()
        self._dots: set[Point] = set()

    def copy(self) -> "View":
        twin = copy(self)
        twin._pixels = self._pixels.copy()
        return twin

    def draw(self, body: list[Point], dots: list[Point]) -> bytes:
        segments, eaten = set(body), self._dots.difference(dots)
        self._paint(self._segments - segments | eaten, _PAGE)
        self._paint(segments if eaten else segments - self._segments, _BLACK)
        self._segments, self._dots = segments, set(dots)
        self._paint(self._dots, _RED)
        return self._pixels.tobytes()

    def _paint(self, points: set[Point], square: np.ndarray) -> None:
        for x, y in points:
            if on_canvas((x, y)):
                self._pixels[y : y + SQUARE, x : x + SQUARE] = square[: SIDE - y, : SIDE - x]


def shows_square(screen: bytes, point: Point) -> bool:
    """Whether anything is drawn at this point of a screen."""
    x, y = point
    return on_canvas(point) and screen[(y * SIDE + x) * 3] != _PAGE[0, 0, 0]
