"""The colours that a colour panel can be showing, as N x 3 BGR."""

from collections.abc import Sequence

import numpy as np

from rig.camera.raster import Array
from rig.core.screen import Screen

MAX_COLOURS = 32
# With no screen to take a palette from: every mix of each primary off, at a half and at full strength.
PLAIN_PALETTE = np.array(np.meshgrid(*[(0, 128, 255)] * 3), np.uint8).reshape(3, -1).T


def palette_of(screens: Sequence[Screen]) -> Array:
    """The screens' commonest colours."""
    words = np.concatenate([screen.rgb().reshape(-1, 3) @ (1 << 16, 1 << 8, 1) for screen in screens])
    colours, counts = np.unique(words, return_counts=True)
    return np.asarray(colours[np.argsort(-counts)[:MAX_COLOURS], None] >> (0, 8, 16) & 255, np.uint8)


def nearest(pixels: Array, colours: Array) -> Array:
    """The index of the colour nearest to each pixel."""
    colours = colours.astype("f4")
    return np.asarray(((colours**2).sum(axis=1) - 2 * pixels.astype("f4") @ colours.T).argmin(axis=-1))


def separations(colours: Array) -> Array:
    """How far each colour is from the nearest other."""
    apart = np.linalg.norm(colours[:, None] - colours, axis=2)
    return np.asarray((apart + 255 * np.eye(len(colours))).min(axis=0))
