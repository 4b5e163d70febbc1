"""Follows a hand-held camera by the panel's surroundings, which stay the same whatever the screen shows."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.canvas import RIGID, Canvas, grid
from rig.camera.geometry import Closeup, Geometry
from rig.camera.raster import Array, blur, grow

# Set by trial on simulated video: no real one has been tried.
_WIDTH = 80  # samples across the surroundings
_BEYOND = 0.6  # how far they reach past each edge, in half widths of the panel
_GLOW = 0.1  # how far the panel's own light does
_MIN_TEXTURE = 1.0  # grey levels
_MIN_LIKENESS = 0.7  # a correlation
_CONTRAST = 50  # grey levels, that stand for full light
_DETAIL = (0.8, 3)  # samples: the sizes between which detail is kept
_STEPS = 6
_STILL = 0.1  # samples
_FLAT = 1e-3  # keeps the spread of a blank picture from 0
_NO_WEIGHT = 1e-4


@dataclass(frozen=True, eq=False)
class Surroundings:
    """A small straightened picture of what lies round a panel."""

    greys: Array  # not a number where the picture ended

    @classmethod
    def of(cls, picture: Array, geometry: Geometry) -> Surroundings:
        wide = _wide(geometry)
        return cls(np.where(wide.in_frame(picture), wide.view(picture, 1), np.float32(np.nan)))

    def follow(self, picture: Array, guess: Geometry) -> Geometry | None:
        """Where the panel has gone in another picture, or None if the surroundings do not tell."""
        wide = _wide(guess)
        mask = (np.abs(grid(wide.canvas, 1)) * (1 + _BEYOND) > guess.canvas.outline[2] + _GLOW).any(axis=2)
        mask &= np.isfinite(self.greys)
        closeup = Closeup(picture, wide, 1)
        wanted, seen = (_detail(each, mask) for each in (np.nan_to_num(self.greys), closeup.view(wide)))
        if min(wanted.std(), seen.std()) < _MIN_TEXTURE:
            return None
        window = cv2.createHanningWindow(wanted.shape[::-1], cv2.CV_32F) ** 0.5
        shift, _ = cv2.phaseCorrelate(wanted * window, seen * window)
        for start in (shift, (0, 0)):
            framed = wide.shifted(*start).in_frame(picture)
            found, likeness = _settle(closeup, wide.shifted(*start), wanted * framed, mask & framed)
            if likeness > _MIN_LIKENESS:
                return guess.carried(found.homography @ np.linalg.inv(wide.homography))
        return None


def _settle(closeup: Closeup, wide: Geometry, wanted: Array, mask: Array) -> tuple[Geometry, float]:
    chosen, slopes = registration.edges(wanted / _CONTRAST, wide.canvas, RIGID, weights=~grow(~mask, 1))
    for _ in range(_STEPS):
        seen = _detail(closeup.view(wide), mask)
        seen *= wanted.std() / (seen.std() + _FLAT)
        step = registration.solve(slopes, (seen - wanted).ravel()[chosen] / _CONTRAST, registration.slack(RIGID))
        wide = wide.moved(step)
        if np.abs(step).max() < _STILL:
            break
    return wide, float((seen * wanted).mean() / (wanted.var() + _FLAT))


def _wide(geometry: Geometry) -> Geometry:
    height = (geometry.canvas.outline[2, 1] + _BEYOND) / (1 + _BEYOND)
    return Geometry(Canvas(_WIDTH, round(_WIDTH * height)), geometry.homography @ np.diag([1 + _BEYOND] * 2 + [1]))


def _detail(greys: Array, mask: Array) -> Array:
    weight = mask.astype("f4")
    fine, coarse = (blur(greys * weight, sigma) / (blur(weight, sigma) + _NO_WEIGHT) for sigma in _DETAIL)
    return np.asarray((fine - coarse) * weight)
