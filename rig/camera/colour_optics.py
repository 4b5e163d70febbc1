"""How light spreads from a colour panel's pixel, and how a camera turns it into levels.

Light adds up and a camera's levels do not, so the two are kept apart. Both run from 0 to 255.
"""

from typing import NamedTuple

import cv2
import numpy as np

from rig.camera.raster import Array, blur

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
# The bounds and the slack are in the order of the fields.
_BOUNDS = (0.3, 0, 0, 1.8, 0), (1.2, 0.3, 0.8, 2.4, 1)
SLACK = np.array([0.1, 0.05, 0.1, 0.2, 0.5])  # how much of a change is plausible in one step
_HALO_SIGMA = 1.5  # panel pixels
_SHARPENING_SIGMA = 0.7  # panel pixels

_LUMA = np.array([0.114, 0.587, 0.299], "f4")  # ITU-R BT.601, as in JPEG


class Spread(NamedTuple):
    """What the glass and the camera do to a pixel. Lengths are sigmas, in panel pixels."""

    blur: float = 0.5
    halo: float = 0.02  # the share of light that spreads far
    sharpening: float = 0.1
    gamma: float = 2.0
    bleed: float = 0.1  # the share of a hue that compression smears

    def changed(self, step: Array) -> "Spread":
        return Spread(*np.clip(self + step, *_BOUNDS).tolist())

    def light(self, levels: Array) -> Array:
        return _power(levels, self.gamma)

    def levels(self, light: Array) -> Array:
        return _power(light, 1 / self.gamma)

    def scatter(self, light: Array) -> Array:
        return cv2.addWeighted(blur(light, self.blur), 1 - self.halo, blur(light, _HALO_SIGMA), self.halo, 0)

    def develop(self, levels: Array) -> Array:
        """What the camera makes of its sensor's levels."""
        soft = blur(levels, _SHARPENING_SIGMA)
        lost = soft - levels
        hue = lost - cv2.transform(lost, np.tile(_LUMA, (3, 1)))
        return np.asarray(levels - self.sharpening * lost + self.bleed * hue)


def _power(values: Array, exponent: float) -> Array:
    scale = np.float32(255 ** (1 - exponent))
    return np.asarray(cv2.pow(np.maximum(values, 0, dtype="f4"), exponent).reshape(values.shape) * scale)
