"""Weighs each pixel of a colour panel against every colour that it might have, and takes the best."""

from typing import NamedTuple

import cv2
import numpy as np

from rig.camera.colour_fit import GAIN_ERROR, ColourFit
from rig.camera.palette import separations
from rig.camera.raster import TINY, Array

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
_SPILL_ERROR = 0.1  # how wrong the light from neighbours may be
_HUE_ERROR, _BLEED_ERROR = 0.1, 0.4  # the share of that which may be in its hue, and more where hues are smeared
_PLAINLY_RIGHT = 0.15  # of the way between the two closest colours
_LEAST_PROFIT = 0.1  # sigmas squared
_NEARLY_BEST = 0.5  # of a neighbour's profit
_PASSES = 6

_ROOM = 8  # pixels round a dot, so that none of its light falls off the edge
_DOT = np.pad(np.ones((1, 1, 3), "f4"), ((_ROOM, _ROOM), (_ROOM, _ROOM), (0, 0)))


class Choices(NamedTuple):
    """The pixels that are not plainly right. Errors and changes are in sigmas."""

    places: Array  # N flat indices
    errors: Array  # N x 3
    changes: Array  # colours x N x 3: the effect of taking each colour


def decide(fit: ColourFit, passes: int = _PASSES) -> int:
    """Relabel the pixels that another colour explains better, where no neighbour gains more. Returns how many."""
    before = fit.labels
    for _ in range(passes):
        places, errors, changes = choices(fit)
        profits = (changes * (2 * errors - changes)).sum(axis=2)
        profit, labels = np.zeros(fit.labels.shape, "f4"), fit.labels.copy()
        profit.flat[places], labels.flat[places] = profits.max(axis=0), profits.argmax(axis=0)
        better = (profit > _LEAST_PROFIT) & (profit >= _NEARLY_BEST * cv2.dilate(profit, np.ones((3, 3), np.uint8)))
        if not better.any():
            break
        fit.labels = np.where(better, labels, fit.labels)
    return int((fit.labels != before).sum())


def choices(fit: ColourFit) -> Choices:
    spread, (own, black, light, predicted) = fit.spread, fit.predict()
    errors = (fit.pixels - predicted).reshape(-1, 3)
    off = np.einsum("ij,ij->i", errors, errors) > (_PLAINLY_RIGHT * separations(fit.colours).min()) ** 2
    places = np.flatnonzero((off | fit.edges().ravel()) & fit.active.ravel())
    light, own, black, shade = (each.reshape(-1, 3).take(places, 0) for each in (light, own, black, fit.shade))
    colours, labels = spread.light(fit.colours), fit.labels.ravel()[places]
    levels, kept = spread.levels(light), spread.scatter(_DOT)[_ROOM, _ROOM, 0]
    changes = spread.levels(light + kept * (colours[:, None] - colours[labels]) * shade) - levels
    changes = changes @ np.array([spread.develop(_DOT * channel)[_ROOM, _ROOM] for channel in np.eye(3, dtype="f4")])
    # White that spills from a neighbour is hard to predict, but it leaves a pixel's hue to go by.
    spill = _SPILL_ERROR * (levels - spread.levels(own + black))
    loose = spill + np.sign(spill.sum(axis=1, keepdims=True) + TINY) * GAIN_ERROR * (levels - fit.colours.min())
    whiten = np.linalg.cholesky(np.linalg.inv(fit.noise)).astype("f4")
    loose = loose @ whiten
    size = np.linalg.norm(loose, axis=1, keepdims=True) + TINY
    across, along = 1 / np.hypot(1, size * (_HUE_ERROR + _BLEED_ERROR * spread.bleed)), 1 / np.hypot(1, size)
    unit = loose / size

    def in_sigmas(levels: Array) -> Array:
        white = levels @ whiten
        return np.asarray(white * across + unit * (along - across) * (white * unit).sum(axis=-1, keepdims=True))

    return Choices(places, in_sigmas(errors[places]), in_sigmas(changes))
