"""A *canvas* is a panel's grid of pixels with a dark margin round it and, on a two-colour panel, its dead rows."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rig.camera.raster import FINE, Array
from rig.core.screen import Mask

MARGIN = 4  # pixels: room for the glow of those at the edge
TOP_ROWS = 16  # the yellow rows of a two-colour panel
DEAD_ROWS = 2  # about this many lie between them and the blue ones
MOTIONS = 12  # the ways in which a geometry can change: 8 of perspective, 3 of the lens, and the gap
RIGID = 8


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    split: bool = False  # whether it has dead rows

    @property
    def rows(self) -> int:
        return self.height + DEAD_ROWS * self.split

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows + 2 * MARGIN, self.width + 2 * MARGIN

    @property
    def outline(self) -> Array:
        """The panel's outer corners in its own units: from its centre, in half widths."""
        return np.asarray(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (1, self.rows / self.width))

    @cached_property
    def active(self) -> Mask:
        """Which places on the canvas hold a pixel."""
        return self.place(np.ones((self.height, self.width), bool))

    @property
    def sections(self) -> list[slice]:
        """The runs of the canvas's rows that glow in one colour."""
        middle = MARGIN + TOP_ROWS + DEAD_ROWS // 2
        return [slice(middle), slice(middle, None)] if self.split else [slice(None)]

    def place(self, pixels: Array) -> Array:
        """A screen's pixels on an empty canvas."""
        placed = np.zeros(self.shape + pixels.shape[2:], pixels.dtype)
        placed[self._rows, MARGIN:-MARGIN] = pixels
        return placed

    def pick(self, placed: Array) -> Array:
        """The inverse of `place`."""
        return placed[self._rows, MARGIN:-MARGIN]

    @property
    def _rows(self) -> Array:
        rows = np.arange(self.height)
        return np.asarray(rows + MARGIN + (rows >= TOP_ROWS) * DEAD_ROWS * self.split)


@lru_cache(maxsize=8)
def grid(canvas: Canvas, fine: int) -> Array:
    """The place of each sample of a view, in the panel's own units."""
    down, across = (((np.arange(side * fine) + 0.5) / fine * 2 - side) / canvas.width for side in canvas.shape)
    return np.dstack(np.meshgrid(across, down)).astype("f4")


def motions_at(canvas: Canvas, points: Array) -> Array:
    """MOTIONS x ... x 2: how each motion displaces these points."""
    x, y = points[..., 0], points[..., 1]
    zero, one, far = np.zeros_like(x), np.ones_like(x), x * x + y * y
    top = np.where(y < (2 * TOP_ROWS + DEAD_ROWS - canvas.rows) / canvas.width, one * canvas.split, zero)
    across = (x, y, one, zero, zero, zero, -x * x, -x * y, far * x, far, zero, zero)
    down = (zero, zero, zero, x, y, one, -x * y, -y * y, far * y, zero, far, -top)
    return np.stack([across, down], axis=-1)


@lru_cache(maxsize=8)
def motions(canvas: Canvas, fine: int = FINE) -> Array:
    return motions_at(canvas, grid(canvas, fine))
