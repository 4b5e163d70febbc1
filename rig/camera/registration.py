"""Least-squares steps that bring a view into line with a picture of what it should hold."""

import cv2
import numpy as np

from rig.camera.canvas import MOTIONS, Canvas, motions
from rig.camera.raster import FINE, Array

# Set by trial on the real photos of docs/camera.md and on simulated ones.
# How much of each motion is plausible in one step, in panel pixels. It holds still what sparse content leaves free.
_SLACK = np.array([1, 1, 1, 1, 1, 1, 0.5, 0.5, 0.2, 0.2, 0.2, 0.5])
_MAX_EDGES = 5000
_EDGE = 0.01  # of the steepest slope squared
_SPREAD = 1.5  # times the mean residual
_LEAST_SPREAD = 1e-3
_OUTLIER = 2  # spreads
_CLUMP = 2 * FINE  # samples: errors come in clumps this wide, so a sample counts for less than one


def edges(predicted: Array, canvas: Canvas, count: int = MOTIONS, weights: Array | None = None) -> tuple[Array, Array]:
    """The flat indices of samples on a view's edges, and how each of the first `count` motions would change them."""
    fine = predicted.shape[1] // canvas.shape[1]
    across = cv2.Sobel(predicted, cv2.CV_32F, 1, 0, ksize=1, scale=fine / 2).ravel()
    down = cv2.Sobel(predicted, cv2.CV_32F, 0, 1, ksize=1, scale=fine / 2).ravel()
    if weights is not None:
        across, down = across * weights.ravel(), down * weights.ravel()
    strength = across * across + down * down
    chosen = np.flatnonzero(strength > _EDGE * strength.max())
    chosen = chosen[:: len(chosen) // _MAX_EDGES + 1]
    fields = motions(canvas, fine)[:count].reshape(count, -1, 2).take(chosen, axis=1)
    return chosen, -(fields[..., 0] * across[chosen] + fields[..., 1] * down[chosen])


def solve(slopes: Array, residual: Array, slack: Array) -> Array:
    """The step that best explains a residual, ignoring outliers. Each unknown is held to about its `slack`."""
    spread = _SPREAD * float(np.abs(residual).mean()) + _LEAST_SPREAD if len(residual) else 1.0
    weighted = slopes / (1 + (residual / (_OUTLIER * spread)) ** 2)
    stiffness = (_CLUMP * spread / slack) ** 2
    normal = weighted @ slopes.T + np.diag(stiffness)
    return np.asarray(np.linalg.solve(normal, weighted @ residual))


def slack(count: int = MOTIONS) -> Array:
    return _SLACK[:count]
