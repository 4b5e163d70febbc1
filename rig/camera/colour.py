"""Reads a colour panel: each pixel is the nearest of the game's colours, or unreadable if none is clearly nearest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera import align, reading
from rig.camera.geometry import Array, Geometry, blur, enlarge, grow, pool, to_grey
from rig.camera.reading import Reading
from rig.core.screen import Mask, Screen

MAX_COLOURS = 32
_GAMMA = 2.2
_DOUBTFUL_LEAN = 0.4  # how far towards another colour a pixel may lie
_STRANGE = 0.75  # how far from its own it may lie in any direction, as a share of the way to the nearest other


def palette_of(screens: Sequence[Screen]) -> Array:
    """The screens' commonest colours, as N x 3 BGR."""
    words = np.concatenate([screen.rgb().reshape(-1, 3) @ (1 << 16, 1 << 8, 1) for screen in screens])
    colours, counts = np.unique(words, return_counts=True)
    return np.asarray(colours[np.argsort(-counts)[:MAX_COLOURS], None] >> (0, 8, 16) & 255, np.uint8)


@dataclass(frozen=True, eq=False)
class ColourReader:
    palette: Array  # N x 3: the colours that the panel can be showing
    seen: Array | None = None  # N x 3: how the camera renders each
    spread: tuple[float, ...] = (0.1, 0.0)  # the share of a pixel's light in each next one, and the sharpening
    coloured = True

    @property
    def step(self) -> float:
        colours = self.palette.astype("f4") if self.seen is None else self.seen
        return float(0.7 * _separations(colours).min())

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        fit = _Fit(self, picture, geometry)
        fit.labels = _distances(fit.pixels, fit.colours).argmin(axis=0)
        for _ in range(1 if quick else 6):
            moved = fit.refocus()
            if not fit.decide() + fit.decide() and moved < 0.05:
                break
        unreadable = geometry.canvas.pick(fit.doubtful() | ~geometry.in_frame(picture))
        rgb = self.palette[geometry.canvas.pick(fit.labels), ::-1]
        screen = Screen.from_rgb(np.where(unreadable[..., None], np.uint8(0), rgb), unreadable)
        misfit = float(np.abs(fit.pixels - fit.predict()[1])[geometry.canvas.active].mean())
        advice, refused = fit.advice() if unreadable.any() else "", bool(unreadable.mean() > 1 / 3)
        if self.seen is None and len(np.unique(geometry.canvas.pick(fit.labels)[~unreadable])) < 2:
            advice, refused = reading.ABSENT, True
        return Reading(screen, fit.geometry, self if advice else fit.reader, misfit, advice, refused)

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[ColourReader, Geometry]:
        fit = _Fit(self, picture, geometry)
        fit.labels = _distances(geometry.canvas.place(shown.rgb()[..., ::-1]), self.palette).argmin(axis=0)
        for _ in range(5):
            fit.refocus()
        return fit.reader, fit.geometry


class _Fit:
    """The labels, geometry, colours and blur that would give a picture. All in the camera's levels, a value a pixel."""

    labels: Array

    def __init__(self, reader: ColourReader, picture: Array, geometry: Geometry) -> None:
        self.palette, self.spread, self.picture = reader.palette.astype("f4"), np.array(reader.spread), picture
        self.active = geometry.canvas.active
        self._look(geometry)
        self.haze = np.zeros_like(self.pixels)
        if reader.seen is not None:
            self.colours = reader.seen
        else:
            brightest = np.percentile(self.pixels[self.active], 99.9)
            self.colours = self.palette * np.float32(brightest / max(self.palette.max(), 1))

    @property
    def reader(self) -> ColourReader:
        return ColourReader(self.palette.astype(np.uint8), self.colours, tuple(self.spread.tolist()))

    def _look(self, geometry: Geometry) -> None:
        self.geometry, self.view = geometry, geometry.view(self.picture, grey=False)
        self.pixels = pool(self.view)

    def _own(self) -> Array:
        """Each pixel's light before it spreads. Outside the panel, that is what is seen there."""
        own = _light(self.colours)[self.labels]
        own[~self.active] = np.minimum(_light(self.pixels[~self.active]), _light(self.colours).min(axis=0))
        return own

    def predict(self, spread: Array | None = None) -> tuple[Array, Array]:
        """The light on each pixel, and the levels that the camera would give for it."""
        share, sharpening = self.spread if spread is None else spread
        taps = np.array([share, 1 - 2 * share, share], "f4")
        light = cv2.sepFilter2D(self._own(), -1, taps, taps)
        levels = _levels(light + self.haze)
        return light, cv2.addWeighted(levels, 1 + sharpening, blur(levels, 0.8), -sharpening, 0)

    def refocus(self) -> float:
        """Improve everything but the labels. Returns how far the geometry moved, in panel pixels."""
        predicted = self.predict()[1]
        drawn = to_grey(_levels(blur(enlarge(self._own()), 0.5 + 3 * self.spread[0]))) / 100
        chosen, slopes = align.edges(drawn, self.geometry.canvas)
        step = align.solve(slopes, (to_grey(self.view) / 100 - drawn).ravel()[chosen], align.slack())
        before = self.geometry
        self._look(before.moved(step))
        self._recolour(predicted)
        predicted = self.predict()[1]
        slopes = np.array(
            [(self.predict(self.spread + nudge)[1] - predicted).ravel() / 0.02 for nudge in np.eye(2) / 50]
        )
        chosen = np.flatnonzero((np.abs(slopes[0]) > 30) & self.active.repeat(3))
        step = align.solve(slopes[:, chosen], (self.pixels - predicted).ravel()[chosen], np.array([0.1, 0.1]))
        self.spread = np.clip(self.spread + step, (0.005, 0), (0.25, 0.6))
        return self.geometry.distance(before)

    def _recolour(self, predicted: Array) -> None:
        """Fit each colour, held near one white balance for all; then the haze that glare and uneven light leave."""
        error, labels = (self.pixels - predicted)[self.active], self.labels[self.active]
        counts = np.bincount(labels, minlength=len(self.palette))
        errors = [np.median(error[labels == label][:: count // 500 + 1], axis=0) if count else np.zeros(3)
                  for label, count in enumerate(counts)]  # fmt: skip
        measured, weights = self.colours + errors, np.minimum(counts, 50)[:, None] / 50 + 1e-3
        terms = np.column_stack([self.palette, np.full(len(counts), 255)])
        gain = float((weights * measured * self.palette).sum() / ((weights * self.palette**2).sum() + 1))
        plain, stiffness = gain * np.eye(4, 3), np.diag([1000, 1000, 1000, 300])
        balance = plain + np.linalg.solve(
            terms.T @ (weights * terms) + stiffness, terms.T @ (weights * (measured - terms @ plain))
        )
        expected = terms @ balance
        room = 0.25 * _separations(expected)[:, None]
        self.colours = np.asarray(expected + np.clip(weights * (measured - expected), -room, room), "f4").clip(0, 255)
        light, predicted = self.predict()
        least = float(_separations(self.colours).min())
        trust = (np.abs(self.pixels - predicted).max(axis=2) < 0.4 * least) & self.active & ~grow(self._edges(), 1)
        weight = cv2.merge([trust.astype("f4")] * 3) / (1 + light * 30)
        total = (_light(self.pixels) - light) * weight
        self.haze = _smooth(total) / (_smooth(weight) + 0.01)

    def _edges(self) -> Mask:
        labels = np.where(self.active, self.labels, MAX_COLOURS).astype(np.uint8)
        return np.asarray(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0)

    def _choices(self) -> tuple[Array, Array, Array]:
        """The pixels not plainly right: their flat indices, their errors, and what each colour would change."""
        light, predicted = self.predict()
        errors = (self.pixels - predicted).reshape(-1, 3)
        off = np.einsum("ij,ij->i", errors, errors) > (0.15 * _separations(self.colours).min()) ** 2
        chosen = np.flatnonzero((off | self._edges().ravel()) & self.active.ravel())
        here, own = (light + self.haze).reshape(-1, 3)[chosen], _light(self.colours)
        swapped = here + (1 - 2 * self.spread[0]) ** 2 * (own[:, None] - own[self.labels.ravel()[chosen]])
        return chosen, errors[chosen], (_levels(swapped) - _levels(here)) * (1 + 0.75 * self.spread[1])

    def decide(self) -> int:
        """Relabel the pixels that another colour explains better, where no neighbour gains more. Returns how many."""
        before = self.labels.copy()
        for _ in range(3):
            chosen, errors, changes = self._choices()
            profits = (changes * (2 * errors - changes)).sum(axis=2)
            profit, labels = np.zeros(self.labels.shape, "f4"), self.labels.copy()
            profit.flat[chosen], labels.flat[chosen] = profits.max(axis=0), profits.argmax(axis=0)
            better = (profit > 1) & (profit >= 0.5 * cv2.dilate(profit, np.ones((3, 3), np.uint8)))
            if not better.any():
                break
            self.labels = np.where(better, labels, self.labels)
        return int((self.labels != before).sum())

    def doubtful(self) -> Mask:
        chosen, errors, changes = self._choices()
        power = (changes**2).sum(axis=2)
        power[self.labels.ravel()[chosen], np.arange(len(chosen))] = np.inf
        lean = ((changes * errors).sum(axis=2) / (power + 1e-3)).max(axis=0)
        distance, nearest = np.linalg.norm(errors, axis=1), np.sqrt(power.min(axis=0))
        doubtful = np.zeros(self.labels.shape, bool)
        doubtful.flat[chosen] = (lean > _DOUBTFUL_LEAN) | (distance > _STRANGE * nearest) | (nearest < 6)
        crowded = cv2.blur(doubtful.astype("f4"), (5, 5)) > 0.1
        return np.asarray(doubtful | grow(crowded, 1) & self._edges())

    def advice(self) -> str:
        if not self.geometry.in_frame(self.picture)[self.active].all():
            return reading.CROPPED
        if (self.pixels[self.active].min(axis=1) > 250).mean() > 0.2:
            return reading.OVER_EXPOSED
        if self.geometry.scale < reading.ADVISED_SCALE:
            return reading.too_small(self.geometry)
        return reading.BLURRED if self.spread[0] > 0.16 else reading.COVERED


def _light(levels: Array) -> Array:
    return np.asarray(np.maximum(levels / np.float32(255), 0) ** np.float32(_GAMMA))


def _levels(light: Array) -> Array:
    return np.asarray(np.maximum(light, 0, dtype="f4") ** np.float32(1 / _GAMMA) * np.float32(255))


def _smooth(image: Array) -> Array:
    return cv2.blur(cv2.blur(image, (31, 31)), (31, 31))


def _distances(pixels: Array, colours: Array) -> Array:
    """The squared distance of every pixel from each colour, less a part that is the same for all colours."""
    colours = colours.astype("f4")
    return np.asarray(np.moveaxis((colours**2).sum(axis=1) - 2 * pixels.astype("f4") @ colours.T, -1, 0))


def _separations(colours: Array) -> Array:
    """How far each colour is from the nearest other."""
    apart = np.linalg.norm(colours[:, None] - colours, axis=2)
    return np.asarray((apart + 255 * np.eye(len(colours))).min(axis=0))
