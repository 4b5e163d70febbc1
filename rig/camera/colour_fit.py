"""Explains a picture of a colour panel: the labels, geometry, colours and optics that together would give it.

Light adds up and a camera's levels do not, so the two are kept apart. Both run from 0 to 255.
"""

import operator
from typing import NamedTuple

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.geometry import Geometry
from rig.camera.raster import Array, blur, enlarge, grow, pool, to_grey
from rig.core.screen import Mask

_SPILL_ERROR = 0.1  # how wrong the light from neighbours may be
_HUE_ERROR, _BLEED_ERROR = 0.1, 0.4  # the share of that which may be in its hue, and more where hues are smeared
_MODEL_ERROR = 1.0  # levels
_GAIN_ERROR = 0.04  # how wrong a colour's brightness may be, through uneven light
_SHADE_BOUNDS = (0.6, 1.6)
_UNCHANGED = 0.5  # of the way to the nearest other colour
_SMOOTH = 31  # panel pixels
_LUMA = np.array([0.114, 0.587, 0.299], "f4")


class Spread(NamedTuple):
    """What the glass and the camera do to a pixel. Lengths are sigmas, in panel pixels."""

    blur: float = 0.5
    halo: float = 0.02  # the share of light that spreads far
    sharpening: float = 0.1
    gamma: float = 2.0
    bleed: float = 0.1  # the share of a hue that compression smears

    def changed(self, step: Array) -> "Spread":
        return Spread(*np.clip(self + step, (0.3, 0, 0, 1.8, 0), (1.2, 0.3, 0.8, 2.4, 1)).tolist())

    def light(self, levels: Array) -> Array:
        return _power(levels, self.gamma)

    def levels(self, light: Array) -> Array:
        return _power(light, 1 / self.gamma)

    def scatter(self, light: Array) -> Array:
        return cv2.addWeighted(blur(light, self.blur), 1 - self.halo, blur(light, 1.5), self.halo, 0)

    def develop(self, levels: Array) -> Array:
        """What the camera makes of its sensor's levels."""
        soft = blur(levels, 0.7)
        lost = soft - levels
        hue = lost - cv2.transform(lost, np.tile(_LUMA, (3, 1)))
        return np.asarray(levels - self.sharpening * lost + self.bleed * hue)


_SLACK = np.array([0.1, 0.05, 0.1, 0.2, 0.5])  # how much of a change in each of its fields is plausible in one step
_DOT = np.pad(np.ones((1, 1, 3), "f4"), ((8, 8), (8, 8), (0, 0)))


class Choices(NamedTuple):
    """The pixels that are not plainly right. Errors and changes are in sigmas."""

    places: Array  # N flat indices
    errors: Array  # N x 3
    changes: Array  # colours x N x 3: the effect of taking each colour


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
        self.haze, self.noise = np.zeros_like(self.pixels), 9 * np.eye(3)  # the noise is a covariance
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
        self._rim = np.median(self.pixels[~self.active][::9], axis=0)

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
        drawn = self.spread.levels(blur(enlarge(light), max(2.4 * self.spread.blur - 0.4, 0.5)))
        weights = 1 / (cv2.morphologyEx(drawn, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)) + 15)
        chosen, slopes = registration.edges(drawn, self.geometry.canvas, weights=weights)
        residual = ((to_grey(self.view) - drawn) * weights).ravel()[chosen]
        moved = self.geometry.moved(registration.solve(slopes, residual, 3 * registration.slack()))
        if (distance := moved.distance(self.geometry)) >= least:
            self._look(moved)
        return distance

    def refocus(self) -> None:
        predicted = self.predict().levels
        others = (self._predict(Spread(*(self.spread + step).tolist())).levels for step in np.diag(_SLACK / 10))
        effects = np.array([(other - predicted).ravel() for other in others])
        telling = np.abs(effects).sum(axis=0) * self.active.repeat(3)
        chosen = np.flatnonzero(telling > 0.15 * telling.max())
        chosen = chosen[:: len(chosen) // 10000 * 3 + 1]
        slopes = effects[:, chosen] / (_SLACK[:, None] / 10)
        self.spread = self.spread.changed(registration.solve(slopes, (self.pixels - predicted).ravel()[chosen], _SLACK))

    def measure(self) -> tuple[Array, Array]:
        """The levels that each colour seems to have here, and how far each is to be believed, from 0 to 1."""
        pick = self.geometry.canvas.pick
        errors, labels = pick(self.pixels - self.predict().levels).reshape(-1, 3), pick(self.labels).ravel()
        inside = ~pick(self.edges()).ravel()
        counts, measured = np.bincount(labels, minlength=len(self.colours)), self.colours.copy()
        for label in np.flatnonzero(counts):
            own = labels == label
            samples = np.flatnonzero(own & inside if np.count_nonzero(own & inside) >= 20 else own)
            measured[label] += np.median(errors[samples[:: len(samples) // 500 + 1]], axis=0)
        return measured, np.minimum(counts, 50)[:, None] / 50 + 1e-3

    def guess(self) -> None:
        """Give each pixel the nearest colour, while the haze is felt out from where it is thin."""
        for _ in range(8):
            self.dehaze()
            clear = self.spread.levels(self.spread.light(self.pixels) - self.haze)
            before, self.labels = self.labels, nearest(clear, self.colours)
            if (self.labels != before).mean() < 0.002:
                break

    def dehaze(self) -> None:
        """Fit the smooth grey veil of glare, the shade and the noise."""
        _, black, light, predicted = self.predict()
        errors, flat = self.pixels - predicted, self.active & ~grow(self.edges(), 1)
        above = np.maximum(to_grey(predicted) - self.colours.min(), 0)
        near = to_grey(np.abs(errors)) < 0.5 * separations(self.colours).min() + 0.15 * above
        weights = (self.active & near) / (1 + (_GAIN_ERROR * above) ** 2)
        by_haze = predicted / (self.spread.gamma * light + 0.5)
        by_shade = by_haze * (light - black)

        def nearby(one: Array, other: Array) -> Array:
            products = cv2.transform(one * other, np.ones((1, 3))) * weights
            return np.atleast_3d(cv2.blur(cv2.blur(products, (_SMOOTH, _SMOOTH)), (_SMOOTH, _SMOOTH)))

        # Least squares for the two, round each pixel. The constants hold them still where little tells them apart.
        hh, hs, ss = nearby(by_haze, by_haze), nearby(by_haze, by_shade), nearby(by_shade, by_shade)
        hh, ss = 1.05 * hh + 0.02, 1.05 * ss + 1
        he, se = nearby(by_haze, errors), nearby(by_shade, errors)
        self.haze = self.haze + (ss * he - hs * se) / (hh * ss - hs * hs)
        self.shade = np.clip(self.shade * (1 + (hh * se - hs * he) / (hh * ss - hs * hs)), *_SHADE_BOUNDS)
        self._centre()
        plain = errors.reshape(-1, 3)[np.flatnonzero(flat if flat.any() else self.active)[::7]]
        plain = np.clip(plain - np.median(plain, axis=0), -10, 10)
        self.noise = plain.T @ plain / len(plain) + _MODEL_ERROR**2 * np.eye(3)

    def _centre(self) -> None:
        """Move the mean shade and haze into the colours, or they could drift apart without end."""
        light, shade, haze = self.spread.light(self.colours), self.shade.mean(), self.haze.mean()
        black = np.minimum(self.spread.light(self._rim), light.min(axis=0))
        self.colours = self.spread.levels(black + (light - black) * shade + haze)
        self.shade, self.haze = self.shade / shade, self.haze - haze

    def decide(self, passes: int = 6) -> int:
        """Relabel the pixels that another colour explains better, where no neighbour gains more. Returns how many."""
        before = self.labels
        for _ in range(passes):
            places, errors, changes = self.choices()
            profits = (changes * (2 * errors - changes)).sum(axis=2)
            profit, labels = np.zeros(self.labels.shape, "f4"), self.labels.copy()
            profit.flat[places], labels.flat[places] = profits.max(axis=0), profits.argmax(axis=0)
            better = (profit > 0.1) & (profit >= 0.5 * cv2.dilate(profit, np.ones((3, 3), np.uint8)))
            if not better.any():
                break
            self.labels = np.where(better, labels, self.labels)
        return int((self.labels != before).sum())

    def edges(self) -> Mask:
        labels = np.where(self.active, self.labels, 255).astype(np.uint8)
        return np.asarray(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0)

    def choices(self) -> Choices:
        spread, (own, black, light, predicted) = self.spread, self.predict()
        errors = (self.pixels - predicted).reshape(-1, 3)
        off = np.einsum("ij,ij->i", errors, errors) > (0.15 * separations(self.colours).min()) ** 2
        places = np.flatnonzero((off | self.edges().ravel()) & self.active.ravel())
        light, own, black, shade = (each.reshape(-1, 3).take(places, 0) for each in (light, own, black, self.shade))
        colours, labels = spread.light(self.colours), self.labels.ravel()[places]
        levels, kept = spread.levels(light), spread.scatter(_DOT)[8, 8, 0]
        changes = spread.levels(light + kept * (colours[:, None] - colours[labels]) * shade) - levels
        changes = changes @ np.array([spread.develop(_DOT * channel)[8, 8] for channel in np.eye(3, dtype="f4")])
        # White that spills from a neighbour is hard to predict, but it leaves a pixel's hue to go by.
        spill = _SPILL_ERROR * (levels - spread.levels(own + black))
        loose = spill + np.sign(spill.sum(axis=1, keepdims=True) + 1e-6) * _GAIN_ERROR * (levels - self.colours.min())
        whiten = np.linalg.cholesky(np.linalg.inv(self.noise)).astype("f4")
        loose = loose @ whiten
        size = np.linalg.norm(loose, axis=1, keepdims=True) + 1e-6
        across, along = 1 / np.hypot(1, size * (_HUE_ERROR + _BLEED_ERROR * spread.bleed)), 1 / np.hypot(1, size)
        unit = loose / size

        def in_sigmas(levels: Array) -> Array:
            white = levels @ whiten
            return np.asarray(white * across + unit * (along - across) * (white * unit).sum(axis=-1, keepdims=True))

        return Choices(places, in_sigmas(errors[places]), in_sigmas(changes))


def nearest(pixels: Array, colours: Array) -> Array:
    """The index of the colour nearest to each pixel."""
    colours = colours.astype("f4")
    return np.asarray(((colours**2).sum(axis=1) - 2 * pixels.astype("f4") @ colours.T).argmin(axis=-1))


def separations(colours: Array) -> Array:
    """How far each colour is from the nearest other."""
    apart = np.linalg.norm(colours[:, None] - colours, axis=2)
    return np.asarray((apart + 255 * np.eye(len(colours))).min(axis=0))


def _power(values: Array, exponent: float) -> Array:
    scale = np.float32(255 ** (1 - exponent))
    return np.asarray(cv2.pow(np.maximum(values, 0, dtype="f4"), exponent).reshape(values.shape) * scale)
