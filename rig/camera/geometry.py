"""Where each panel pixel lies in a picture, and the *view* that follows: the picture resampled onto the canvas."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from rig.camera.canvas import MARGIN, MOTIONS, RIGID, Canvas, grid, motions, motions_at
from rig.camera.raster import FINE, Array, to_grey
from rig.core.screen import Mask

# Far outside what can be read, so that they only stop a search that has gone astray.
_MIN_PITCH, _MAX_PITCH = 0.3, 250  # the picture's pixels to a panel pixel
_MAX_SLANT = 3.5  # the longest pitch over the shortest

# Set by trial on simulated photos. A spacing is the picture's pixels between two samples of a view.
_HALVED_ABOVE, _BLURRED_ABOVE, _WIDELY_ABOVE = 4, 1.5, 3  # spacings: a wider one would alias
_BLUR = 0.4  # of the spacing
_NARROW_TAPS, _WIDE_TAPS = (3, 3), (5, 5)
_LINEAR_ABOVE = 1.25  # the spacing above which cubic interpolation adds nothing
_BORDER = 4  # the picture's pixels, that interpolation reaches
_MAX_POINTS = 100  # at which a distance is measured


@dataclass(frozen=True, eq=False)
class Geometry:
    """Maps the panel's own units to a picture's pixels: first the lens's bend, then perspective."""

    canvas: Canvas
    homography: Array
    bend: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # radial, its centre's x and y, and extra gap
    detail: float = 1  # the camera pixels to each of the picture's, where that is a view and not the camera's own

    @classmethod
    def from_corners(cls, canvas: Canvas, corners: ArrayLike) -> Geometry:
        """From the outer corners: top left, then clockwise."""
        return cls(canvas, cv2.getPerspectiveTransform(canvas.outline.astype("f4"), np.array(corners, "f4")))

    @classmethod
    def of_view(cls, canvas: Canvas, across: float = FINE, down: float = FINE) -> Geometry:
        """The geometry of a picture that is itself a view, with so many samples to a pixel."""
        (rows, columns), unit = canvas.shape, canvas.width / 2
        matrix = [[unit * across, 0, (columns * across - 1) / 2], [0, unit * down, (rows * down - 1) / 2], [0, 0, 1]]
        return cls(canvas, np.array(matrix))

    @cached_property
    def corners(self) -> Array:
        return cv2.perspectiveTransform(_bent_outline(self.canvas, self.bend), self.homography).reshape(-1, 2)

    @cached_property
    def scale(self) -> float:
        """The picture's pixels to a panel pixel."""
        area = abs(cv2.contourArea(self.corners.astype("f4")))
        return float(np.sqrt(area / (self.canvas.width * self.canvas.rows)))

    @property
    def resolution(self) -> float:
        """Camera pixels to a panel pixel."""
        return self.scale * self.detail

    @property
    def plausible(self) -> bool:
        """Whether a camera could see a panel so: from the front, not edge on, and neither minute nor vast."""
        sides = np.roll(self.corners, -1, axis=0) - self.corners
        following = np.roll(sides, -1, axis=0)
        pitches = np.hypot(*sides.T) / ((self.canvas.width, self.canvas.rows) * 2)
        turns = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
        shortest, longest = pitches.min(), pitches.max()
        return bool((turns > 0).all() and shortest > _MIN_PITCH and longest < min(_MAX_SLANT * shortest, _MAX_PITCH))

    def project(self, points: Array) -> Array:
        """Where N x 2 points in the panel's own units lie in the picture."""
        return cv2.perspectiveTransform(_bent(self.canvas, self.bend, points), self.homography).reshape(-1, 2)

    def distance(self, other: Geometry, among: Mask | None = None) -> float:
        """The mean distance from another geometry in panel pixels: at the corners, or `among` some of a screen's."""
        if among is None:
            return float(np.hypot(*(self.corners - other.corners).T).sum()) / 4 / self.scale
        places = np.argwhere(among)[:: among.sum() // _MAX_POINTS + 1, ::-1]
        if not len(places):
            return 0
        points = ((places + 0.5) / among.shape[::-1] * 2 - 1) * self.canvas.outline[2]
        return float(np.linalg.norm(self.project(points) - other.project(points), axis=1).mean()) / self.scale

    def moved(self, step: Array) -> Geometry:
        """This geometry after so much of each motion. A unit moves the panel's ends by about one of its pixels."""
        change = np.zeros(MOTIONS)
        change[: len(step)] = step * 2 / self.canvas.width
        homography = self.homography @ (np.eye(3) + np.append(change[:RIGID], 0).reshape(3, 3))
        return replace(self, homography=homography, bend=tuple((self.bend + change[RIGID:]).tolist()))

    def shifted(self, across: float, down: float) -> Geometry:
        return self.moved(np.array([0, 0, across, 0, 0, down]))

    def carried(self, transform: Array) -> Geometry:
        """The same place in a picture that has been transformed by a 3 x 3 matrix."""
        return replace(self, homography=transform @ self.homography)

    def corrected(self, within: Geometry) -> Geometry:
        """This geometry, put right by where the panel turned out to lie within one of its views."""
        change = np.linalg.inv(Geometry.of_view(self.canvas).homography) @ within.homography
        return Geometry(self.canvas, self.homography @ change, tuple(np.add(self.bend, within.bend).tolist()))

    def view(self, picture: Array, fine: int = FINE, *, grey: bool = True) -> Array:
        """The panel straightened, as float32. Each sample is about the mean of the area that it stands for."""
        if picture.dtype == np.float32 and self._is_of_view(picture, fine):
            return to_grey(picture) if grey else picture
        return Closeup(picture, self, fine, grey=grey).view(self)

    def _is_of_view(self, picture: Array, fine: int) -> bool:
        same_size = picture.shape[:2] == tuple(side * fine for side in self.canvas.shape)
        unmoved = np.array_equal(self.homography, Geometry.of_view(self.canvas, fine, fine).homography)
        return same_size and unmoved and not any(self.bend)

    def in_frame(self, picture: Array) -> Mask:
        """Which places on the canvas the picture holds."""
        places = cv2.perspectiveTransform(_bent_grid(self.canvas, self.bend, 1), self.homography)
        x, y = places[..., 0], places[..., 1]
        return np.asarray((x >= 0) & (y >= 0) & (x <= picture.shape[1] - 1) & (y <= picture.shape[0] - 1))


class Closeup:
    """The part of a picture round a panel, made ready for views from geometries that differ a little."""

    def __init__(self, picture: Array, near: Geometry, fine: int = FINE, *, grey: bool = True) -> None:
        size, slack = np.array(picture.shape[1::-1]), 2 * MARGIN * near.scale + _BORDER
        left, top = np.clip(near.corners.min(axis=0) - slack, 0, size - 1).astype(int)
        right, bottom = np.clip(near.corners.max(axis=0) + slack, (left + 1, top + 1), size).astype(int)
        part = to_grey(picture[top:bottom, left:right]) if grey else picture[top:bottom, left:right]
        spacing = near.scale / fine
        halved = np.eye(3)
        while spacing > _HALVED_ABOVE and min(part.shape[:2]) > 1:
            part, spacing, halved = cv2.pyrDown(part), spacing / 2, halved @ np.diag([0.5, 0.5, 1])
        if spacing > _BLURRED_ABOVE:
            taps = _NARROW_TAPS if spacing < _WIDELY_ABOVE else _WIDE_TAPS
            part = cv2.GaussianBlur(part, taps, _BLUR * np.sqrt(spacing**2 - _BLURRED_ABOVE))
        self._part, self._fine = part, fine
        self._inwards = halved @ np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
        self._method = cv2.INTER_LINEAR if spacing > _LINEAR_ABOVE else cv2.INTER_CUBIC

    def view(self, geometry: Geometry) -> Array:
        points = _bent_grid(geometry.canvas, geometry.bend, self._fine)
        places = cv2.perspectiveTransform(points, self._inwards @ geometry.homography)
        return cv2.remap(self._part, places, None, self._method, borderMode=cv2.BORDER_REPLICATE).astype("f4")


def _bent(canvas: Canvas, bend: tuple[float, ...], points: Array) -> Array:
    return np.asarray(points + np.tensordot(bend, motions_at(canvas, points)[RIGID:], 1))[None]


@lru_cache(maxsize=8)
def _bent_outline(canvas: Canvas, bend: tuple[float, ...]) -> Array:
    return _bent(canvas, bend, canvas.outline)


@lru_cache(maxsize=8)
def _bent_grid(canvas: Canvas, bend: tuple[float, ...], fine: int) -> Array:
    return np.asarray(grid(canvas, fine) + np.tensordot(np.array(bend, "f4"), motions(canvas, fine)[RIGID:], 1))
