"""Small operations on pictures, views and masks. A *view* has FINE x FINE samples to each pixel of a panel."""

from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rig.core.screen import Mask

Array = NDArray[Any]

FINE = 2
TINY = 1e-6  # keeps a divisor from 0


def enlarge(pixels: Array, method: int = cv2.INTER_NEAREST) -> Array:
    """From one value a pixel to a view's samples."""
    return cv2.resize(pixels.astype("f4", copy=False), None, fx=FINE, fy=FINE, interpolation=method)


def pool(view: Array) -> Array:
    """From a view's samples to the mean of each pixel."""
    return cv2.resize(view, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def around(view: Array, reach: int) -> Array:
    """One column for each pixel: its own samples, and `reach` more on every side."""
    side = FINE + 2 * reach
    windows = sliding_window_view(
        cv2.copyMakeBorder(view, reach, reach, reach, reach, cv2.BORDER_REPLICATE), (side, side)
    )
    return windows[::FINE, ::FINE].transpose(2, 3, 0, 1).reshape(side * side, -1)


def grow(mask: Mask, reach: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(np.bool_)


def opened(mask: Mask, side: int) -> Mask:
    """The parts of a mask in which a square of this side fits."""
    square = np.ones((side, side), np.uint8)
    return cv2.dilate(cv2.erode(mask.view(np.uint8), square), square, anchor=((side - 1) // 2,) * 2).view(np.bool_)


def to_grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture


def count_within(mask: Mask, reach: int) -> Array:
    """How many of a mask's pixels lie within so many of each place."""
    return cv2.boxFilter(mask.view(np.uint8), -1, (2 * reach + 1,) * 2, normalize=False)


def islands(mask: Mask) -> tuple[int, Array]:
    """How many labels there are, and each pixel's: 0 outside the mask, and one for each of its connected parts."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    return count, np.asarray(labels, np.intp)
