"""Explains a picture of a colour panel: the labels, geometry, colours and blur that together would give it.

Light adds up and a camera's levels do not, so the two are kept apart: a level is taken as the square root of light.
"""

import cv2
import numpy as np

from rig.camera import align
from rig.camera.geometry import Array, Geometry, blur, enlarge, grow, pool, to_grey
from rig.core.screen import Mask

# The share of a pixel's light in each next one and in a wide halo, and the camera's sharpening.
SPREAD = (0.1, 0.02, 0.1)
_SPREAD_BOUNDS = ((0.005, 0, 0), (0.25, 0.3, 0.8))
_SPILL_ERROR = 0.15  # how wrong the light from neighbours may be
_MODEL_ERROR = 1.5  # levels
_GAIN_ERROR = 0.04  # how wrong a colour's brightness may be, through uneven light
_DOUBTFUL_LEAN = 0.38  # how far towards another colour a pixel may lie
_STRANGE = 6  # how many sigmas it may lie from its own
_DISTINCT = 4  # how many sigmas apart two colours must be


class ColourFit:
    def __init__(self, picture: Array, geometry: Geometry, colours: Array, spread: tuple[float, ...]) -> None:
        """`colours` is how the camera renders each of the palette's, as N x 3 levels."""
        self.picture, self.colours, self.spread = picture, colours.astype("f4"), np.array(spread)
        self.active = geometry.canvas.active
        self._look(geometry)
        self.haze, self.noise = np.zeros_like(self.pixels), 9 * np.eye(3)  # the noise is a covariance
        self.shade = np.ones_like(self.pixels[..., :1])  # how evenly the panel is lit
        self.labels = nearest(self.pixels, self.colours)

    def _look(self, geometry: Geometry) -> None:
        self.geometry, self.view = geometry, geometry.view(self.picture, grey=False)
        self.pixels = _levels(pool(self.view**2))
        self._rim = np.median(self.pixels[~self.active][::9], axis=0)

    def _own(self) -> Array:
        """Each pixel's light before it spreads."""
        light = np.vstack([self.colours, np.minimum(self._rim, self.colours.min(axis=0))]) ** 2
        return np.asarray(light.take(np.where(self.active, self.labels, -1), axis=0) * self.shade)

    def predict(self, spread: Array | None = None) -> tuple[Array, Array]:
        """The light on each pixel, and the levels that the camera would give for it."""
        share, halo, sharpening = self.spread if spread is None else spread
        own, taps = self._own(), np.array([share, 1 - 2 * share, share], "f4")
        light = cv2.addWeighted(cv2.sepFilter2D(own, -1, taps, taps), 1 - halo, blur(own, 1.3), halo, 0) + self.haze
        levels = _levels(light)
        return light, cv2.addWeighted(levels, 1 + sharpening, blur(levels, 0.7), -sharpening, 0)

    def realign(self) -> float:
        """Improve the geometry. Returns how far it moved, in panel pixels."""
        drawn = to_grey(_levels(blur(enlarge(self._own() + self.haze), 0.5 + 3 * self.spread[0])))
        weights = 1 / (cv2.morphologyEx(drawn, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)) + 15)
        chosen, slopes = align.edges(drawn, self.geometry.canvas, weights=weights)
        residual = ((to_grey(self.view) - drawn) * weights).ravel()[chosen]
        before = self.geometry
        self._look(before.moved(align.solve(slopes, residual, 3 * align.slack())))
        return self.geometry.distance(before)

    def refocus(self) -> None:
        predicted = self.predict()[1]
        slopes = np.array([(self.predict(self.spread + step)[1] - predicted).ravel() for step in np.eye(3) / 100]) * 100
        chosen = np.flatnonzero((np.abs(slopes[0]) > 60) & self.active.repeat(3))
        chosen = chosen[:: len(chosen) // 10000 * 3 + 1]
        step = align.solve(slopes[:, chosen], (self.pixels - predicted).ravel()[chosen], np.full(3, 0.2))
        self.spread = np.clip(self.spread + step, *_SPREAD_BOUNDS)

    def measure(self) -> tuple[Array, Array]:
        """The levels that each colour seems to have here, and how far each is to be believed, from 0 to 1."""
        errors, labels = (self.pixels - self.predict()[1])[self.active], self.labels[self.active]
        counts, measured = np.bincount(labels, minlength=len(self.colours)), self.colours.copy()
        for label in np.flatnonzero(counts):
            measured[label] += np.median(errors[labels == label][:: counts[label] // 500 + 1], axis=0)
        return measured, np.minimum(counts, 50)[:, None] / 50 + 1e-3

    def guess(self) -> None:
        """Give each pixel the nearest colour, while the haze is felt out from where it is thin."""
        for _ in range(8):
            self.dehaze()
            before, self.labels = self.labels, nearest(_levels(self.pixels**2 - self.haze), self.colours)
            if (self.labels != before).mean() < 0.002:
                break

    def dehaze(self) -> None:
        """Fit the smooth grey veil of glare by the dark areas, the shade by the bright ones, and the noise."""
        light, predicted = self.predict()
        errors, flat = self.pixels - predicted, self.active & ~grow(self._edges(), 1)
        near = to_grey(np.abs(errors)) < 0.5 * separations(self.colours).min()
        excess, brightness = to_grey(self.pixels**2 - light), to_grey(light) + 1
        dim = 1 / (1 + (brightness / 4000) ** 2)
        self.haze += _smooth(excess, (flat & near) * dim)
        self.shade *= 1 + _smooth(excess / brightness, (flat & (np.abs(excess) < 0.4 * brightness)) * (1 - dim) ** 4)
        plain = errors[flat if flat.any() else self.active][::7]
        plain = np.clip(plain - np.median(plain, axis=0), -10, 10)
        self.noise = plain.T @ plain / len(plain) + _MODEL_ERROR**2 * np.eye(3)

    def decide(self, passes: int = 6) -> int:
        """Relabel the pixels that another colour explains better, where no neighbour gains more. Returns how many."""
        before = self.labels
        for _ in range(passes):
            chosen, errors, changes = self._choices()
            profits = (changes * (2 * errors - changes)).sum(axis=2)
            profit, labels = np.zeros(self.labels.shape, "f4"), self.labels.copy()
            profit.flat[chosen], labels.flat[chosen] = profits.max(axis=0), profits.argmax(axis=0)
            better = (profit > 0.1) & (profit >= 0.5 * cv2.dilate(profit, np.ones((3, 3), np.uint8)))
            if not better.any():
                break
            self.labels = np.where(better, labels, self.labels)
        return int((self.labels != before).sum())

    def doubtful(self) -> Mask:
        chosen, errors, changes = self._choices()
        power = (changes**2).sum(axis=2)
        power[self.labels.ravel()[chosen], np.arange(len(chosen))] = np.inf
        lean = ((changes * errors).sum(axis=2) / (power + 1e-3)).max(axis=0)
        distance, apart = np.linalg.norm(errors, axis=1), np.sqrt(power.min(axis=0))
        strange = distance > np.maximum(_STRANGE, 0.5 * apart)
        doubtful, suspect = np.zeros((2, *self.labels.shape), bool)
        suspect.flat[chosen] = (lean > _DOUBTFUL_LEAN / 2) | (apart < 1.5 * _DISTINCT) | (distance > _STRANGE / 2)
        doubtful.flat[chosen] = (lean > _DOUBTFUL_LEAN) | strange | (apart < _DISTINCT)
        doubtful |= suspect & self._alone()  # it may be dust
        crowded = cv2.blur(doubtful.astype("f4"), (5, 5)) > 0.1
        return np.asarray(doubtful | grow(doubtful, 10) & suspect | grow(crowded, 1) & self._edges())

    def _alone(self) -> Mask:
        sides = [np.roll(self.labels, step, axis) for step in (1, -1) for axis in (0, 1)]
        return np.asarray((np.array(sides) != self.labels).all(axis=0) & (np.ptp(sides, axis=0) == 0))

    def _edges(self) -> Mask:
        labels = np.where(self.active, self.labels, 255).astype(np.uint8)
        return np.asarray(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0)

    def _choices(self) -> tuple[Array, Array, Array]:
        """The pixels not plainly right: their flat indices and, in sigmas, their errors and each colour's effect."""
        light, predicted = self.predict()
        errors = (self.pixels - predicted).reshape(-1, 3)
        off = np.einsum("ij,ij->i", errors, errors) > (0.2 * separations(self.colours).min()) ** 2
        chosen = np.flatnonzero((off | self._edges().ravel()) & self.active.ravel())
        share, halo, sharpening = self.spread.tolist()
        light, options = light.reshape(-1, 3)[chosen], self.colours[:, None] ** 2 * self.shade.reshape(-1, 1)[chosen]
        own, kept = self._own().reshape(-1, 3)[chosen], (1 - 2 * share) ** 2 * (1 - halo)
        levels = _levels(light)
        changes = (_levels(light + kept * (options - own)) - levels) * (1 + 0.67 * sharpening)
        # White that spills from a neighbour is hard to predict, but it leaves a pixel's hue to go by.
        spill = _SPILL_ERROR * (levels - _levels(own + self.haze.reshape(-1, 3)[chosen]))
        loose = spill + np.sign(spill.sum(axis=1, keepdims=True) + 1e-6) * _GAIN_ERROR * (levels - self.colours.min())
        whiten = np.linalg.cholesky(np.linalg.inv(self.noise)).astype("f4")
        loose = loose @ whiten
        size = np.linalg.norm(loose, axis=1, keepdims=True) + 1e-6
        along, shrink = loose / size, 1 - 1 / np.hypot(1, size)

        def in_sigmas(vectors: Array) -> Array:
            return np.asarray(vectors - along * shrink * (vectors * along).sum(axis=-1, keepdims=True))

        return chosen, in_sigmas(errors[chosen] @ whiten), in_sigmas(changes @ whiten)


def nearest(pixels: Array, colours: Array) -> Array:
    """The index of the colour nearest to each pixel."""
    colours = colours.astype("f4")
    return np.asarray(((colours**2).sum(axis=1) - 2 * pixels.astype("f4") @ colours.T).argmin(axis=-1))


def separations(colours: Array) -> Array:
    """How far each colour is from the nearest other."""
    apart = np.linalg.norm(colours[:, None] - colours, axis=2)
    return np.asarray((apart + 255 * np.eye(len(colours))).min(axis=0))


def _levels(light: Array) -> Array:
    return np.asarray(np.sqrt(np.maximum(light, 0)))


def _smooth(values: Array, weights: Array) -> Array:
    """The weighted mean round each pixel, as one channel. It falls to 0 where there is little weight."""
    total, support = (cv2.blur(cv2.blur(each, (31, 31)), (31, 31)) for each in (values * weights, weights))
    return np.asarray(total / (support + 0.02))[..., None]
