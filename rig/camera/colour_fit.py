"""Explains a picture of a colour panel: the labels, geometry, colours and optics that together would give it."""

import operator
from typing import NamedTuple

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.colour_optics import SLACK, Spread
from rig.camera.geometry import Geometry
from rig.camera.palette import nearest, separations
from rig.camera.raster import Array, blur, enlarge, grow, pool, to_grey
from rig.core.screen import Mask

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
GAIN_ERROR = 0.04  # how wrong a colour's brightness may be, through uneven light
_MODEL_ERROR = 1.0  # levels
_FIRST_NOISE, _MAX_NOISE = 3, 10  # levels: what is assumed at first, and the error past which one is a misfit
_SHADE_BOUNDS = (0.6, 1.6)
_UNCHANGED = 0.5  # of the way to the nearest other colour
_SMOOTH = 31  # panel pixels
_NEAR, _NEAR_IF_BRIGHT = 0.5, 0.15  # the error that haze may explain: of the way to another colour, and of its own
_LEAST_LIGHT = 0.5  # keeps the slope of gamma finite at black
_DAMPING, _HAZE_PRIOR, _SHADE_PRIOR = 1.05, 0.02, 1  # hold haze and shade still where little tells them apart
_GUESSES, _SETTLED = 8, 0.002  # rounds, and the share of relabelled pixels that ends them
_VIEW_BLUR, _VIEW_SHARPER, _LEAST_VIEW_BLUR = 2.4, 0.4, 0.5  # from a blur of pixels to that of a view's samples
_CONTRAST_WINDOW, _LEAST_CONTRAST = np.ones((9, 9), np.uint8), 15  # samples and levels: faint edges count as well
_LOOSER = 3  # times a mono panel's slack in geometry
_NUDGE = SLACK / 10  # the step over which a slope is measured
_TELLING = 0.15  # of the greatest effect that the optics have on a sample

# For speed.
_MAX_SAMPLES = 10_000
_RIM_STRIDE, _NOISE_STRIDE = 9, 7


class Prediction(NamedTuple):
    own: Array  # the light that each pixel adds to black, before it spreads
    black: Array
    light: Array  # on each pixel
    levels: Array  # that the camera would give for it


class ColourFit:
    """Its arrays are replaced, never changed in place, so a prediction is kept for as long as they are the same."""

    def __init__(self, picture: Array, geometry: Geometry, colours: Array, spread: Spread) -> None:
        """`colours` is how the camera renders each of the palette's, as N x 3 levels."""
        self.picture, self.colours, self.spread = picture, colours.astype("f4"), spread
        self.active = geometry.canvas.active
        self._look(geometry)
        self.haze, self.noise = np.zeros_like(self.pixels), _FIRST_NOISE**2 * np.eye(3)  # the noise is a covariance
        self.shade = np.ones_like(self.pixels)  # how evenly the panel is lit
        self.labels = nearest(self.pixels, self.colours)
        self._predicted: tuple[tuple[object, ...], Prediction] | None = None

    def resume(self, earlier: "ColourFit") -> None:
        """Start from the fit of an earlier frame: its glare and shade, and its labels where the picture is the same."""
        self.haze, self.shade, self.noise = earlier.haze, earlier.shade, earlier.noise
        change = cv2.absdiff(self.pixels, earlier.pixels)
        moved = cv2.transform(change * change, np.ones((1, 3))) > (_UNCHANGED * separations(self.colours).min()) ** 2
        self.labels = np.where(grow(moved, 1), self.labels, earlier.labels)

    def _look(self, geometry: Geometry) -> None:
        self.geometry, self.view = geometry, geometry.view(self.picture, grey=False)
        self.pixels = self.spread.levels(pool(self.spread.light(self.view)))
        self._rim = np.median(self.pixels[~self.active][::_RIM_STRIDE], axis=0)

    def predict(self) -> Prediction:
        state = (self.spread, self.colours, self.labels, self.shade, self.haze, self._rim)
        if self._predicted is None or not all(map(operator.is_, state, self._predicted[0])):
            self._predicted = state, self._predict(self.spread)
        return self._predicted[1]

    def _predict(self, spread: Spread) -> Prediction:
        light = spread.light(np.vstack([self.colours, np.minimum(self._rim, self.colours.min(axis=0))]))
        own = (light - light[-1]).take(np.where(self.active, self.labels, -1), axis=0)
        own, black = own * self.shade, cv2.add(self.haze, (*light[-1].tolist(), 0))
        light = spread.scatter(own) + black
        return Prediction(own, black, light, spread.develop(spread.levels(light)))

    def realign(self, least: float = 0) -> float:
        """Improve the geometry, unless it is out by less than `least`. Returns by how much it was, in panel pixels."""
        light = to_grey(self.predict().own + self.predict().black)
        drawn = self.spread.levels(
            blur(enlarge(light), max(_VIEW_BLUR * self.spread.blur - _VIEW_SHARPER, _LEAST_VIEW_BLUR))
        )
        weights = 1 / (cv2.morphologyEx(drawn, cv2.MORPH_GRADIENT, _CONTRAST_WINDOW) + _LEAST_CONTRAST)
        chosen, slopes = registration.edges(drawn, self.geometry.canvas, weights=weights)
        residual = ((to_grey(self.view) - drawn) * weights).ravel()[chosen]
        moved = self.geometry.moved(registration.solve(slopes, residual, _LOOSER * registration.slack()))
        if (distance := moved.distance(self.geometry)) >= least:
            self._look(moved)
        return distance

    def refocus(self) -> None:
        predicted = self.predict().levels
        others = (self._predict(Spread(*(self.spread + step).tolist())).levels for step in np.diag(_NUDGE))
        effects = np.array([(other - predicted).ravel() for other in others])
        telling = np.abs(effects).sum(axis=0) * self.active.repeat(3)
        chosen = np.flatnonzero(telling > _TELLING * telling.max())
        chosen = chosen[:: len(chosen) // _MAX_SAMPLES * 3 + 1]
        slopes = effects[:, chosen] / _NUDGE[:, None]
        self.spread = self.spread.changed(registration.solve(slopes, (self.pixels - predicted).ravel()[chosen], SLACK))

    def guess(self) -> None:
        """Give each pixel the nearest colour, while the haze is felt out from where it is thin."""
        for _ in range(_GUESSES):
            self.dehaze()
            clear = self.spread.levels(self.spread.light(self.pixels) - self.haze)
            before, self.labels = self.labels, nearest(clear, self.colours)
            if (self.labels != before).mean() < _SETTLED:
                break

    def dehaze(self) -> None:
        """Fit the smooth grey veil of glare, the shade and the noise."""
        _, black, light, predicted = self.predict()
        errors, flat = self.pixels - predicted, self.active & ~grow(self.edges(), 1)
        above = np.maximum(to_grey(predicted) - self.colours.min(), 0)
        near = to_grey(np.abs(errors)) < _NEAR * separations(self.colours).min() + _NEAR_IF_BRIGHT * above
        weights = (self.active & near) / (1 + (GAIN_ERROR * above) ** 2)
        by_haze = predicted / (self.spread.gamma * light + _LEAST_LIGHT)
        by_shade = by_haze * (light - black)

        def nearby(one: Array, other: Array) -> Array:
            products = cv2.transform(one * other, np.ones((1, 3))) * weights
            return np.atleast_3d(cv2.blur(cv2.blur(products, (_SMOOTH, _SMOOTH)), (_SMOOTH, _SMOOTH)))

        # Least squares for the two, round each pixel.
        hh, hs, ss = nearby(by_haze, by_haze), nearby(by_haze, by_shade), nearby(by_shade, by_shade)
        hh, ss = _DAMPING * hh + _HAZE_PRIOR, _DAMPING * ss + _SHADE_PRIOR
        he, se = nearby(by_haze, errors), nearby(by_shade, errors)
        self.haze = self.haze + (ss * he - hs * se) / (hh * ss - hs * hs)
        self.shade = np.clip(self.shade * (1 + (hh * se - hs * he) / (hh * ss - hs * hs)), *_SHADE_BOUNDS)
        self._centre()
        plain = errors.reshape(-1, 3)[np.flatnonzero(flat if flat.any() else self.active)[::_NOISE_STRIDE]]
        plain = np.clip(plain - np.median(plain, axis=0), -_MAX_NOISE, _MAX_NOISE)
        self.noise = plain.T @ plain / len(plain) + _MODEL_ERROR**2 * np.eye(3)

    def _centre(self) -> None:
        """Move the mean shade and haze into the colours, or they could drift apart without end."""
        light, shade, haze = self.spread.light(self.colours), self.shade.mean(), self.haze.mean()
        black = np.minimum(self.spread.light(self._rim), light.min(axis=0))
        self.colours = self.spread.levels(black + (light - black) * shade + haze)
        self.shade, self.haze = self.shade / shade, self.haze - haze

    def edges(self) -> Mask:
        labels = np.where(self.active, self.labels, 255).astype(np.uint8)
        return np.asarray(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0)
