"""The grey of a dark pixel and of a lit one, all over a panel that is unevenly lit."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.canvas import Canvas, grid
from rig.camera.raster import Array, enlarge, pool

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_OUTLIER = 0.25  # of full light: a greater misfit hardly counts
_DIMMEST = 0.3  # of the panel's gain, that a patch may have
_ABOVE = 0.15  # the weight of a grey above the backdrop, against one below it
_STRIDE = 13  # pixels, for speed
_DARKEST = 0.1  # the share of pixels that the backdrop starts from
_SLIGHT = np.float32(1e-3)  # the weight of the others, and of a level plane
_PRESSINGS = 5
_NOISE, _FALL_OFF = 4, 1.5  # grey levels, and the power by which a grey further from the backdrop counts for less
_DARK_SIDES = (25, 7)  # pixels, over which the dark level is fitted in turn
_LEAST_SUPPORT = 0.05  # the share of telling pixels nearby, under which a level stays much as it was
_LEAST_ROOM = 0.05  # of the gain
_WHOLE_ROW = None
# The windows over which the gain is fitted in turn, in pixels, and how many lit pixels the gain so far counts as.
# A scan band dims whole rows, and so does a row's own load; the rest varies smoothly.
_GAIN_WINDOWS = ((21, 21, 8.0), (_WHOLE_ROW, 1, 0.5), (15, 3, 6.0), (7, 1, 3.0))


@dataclass(frozen=True)
class Levels:
    dark: Array  # one value for each sample of a view
    gain: Array  # what full light adds to it


def backdrop(pixels: Array, canvas: Canvas) -> Array:
    """A first guess at the dark level: a plane pressed up under the pixels' greys."""
    x, y = grid(canvas, 1).reshape(-1, 2).T
    terms = np.array([np.ones_like(x), x, y])
    few, greys = np.ascontiguousarray(terms[:, ::_STRIDE]), pixels.ravel()[::_STRIDE].copy()
    weights = (greys <= np.sort(greys)[int(len(greys) * _DARKEST)]) + _SLIGHT
    stiffness = np.diag([0, 1, 1]) * _SLIGHT
    for _ in range(_PRESSINGS):
        weighted = few * (weights / weights.sum())
        surface = np.linalg.solve(weighted @ few.T + stiffness, weighted @ greys).astype("f4")
        above = greys - surface @ few
        weights = np.where(above > 0, _ABOVE, 1) / (np.abs(above) + _NOISE) ** _FALL_OFF
    return np.asarray((surface @ terms).reshape(pixels.shape))


def fit_levels(view: Array, grey: Array, old: Levels, canvas: Canvas, usual: float, clear: Array) -> Levels:
    """Levels such that `dark + gain * grey` is the view. `usual` is the gain to assume where little is lit."""
    misfit = (view - old.dark) / old.gain - grey
    trust = enlarge(clear) / (1 + (misfit * np.float32(1 / _OUTLIER)) ** 2) ** 2
    unlit = np.maximum(1 - 2 * grey, 0) ** 2 * trust
    total, weight = pool(unlit * (view - old.gain * grey)), pool(unlit)
    dark = pool(old.dark)
    for side in _DARK_SIDES:
        dark = towards(dark, total, weight, side)
    room = _room(dark, float(old.gain.mean()))
    dark = enlarge(dark, cv2.INTER_LINEAR)

    lit = grey * enlarge(clear)
    total, weight = pool(lit * (view - dark)), pool(lit * grey) * room
    gain = np.full_like(total, (total.sum() + usual) / (weight.sum() + 1))
    for part in canvas.sections:
        gain[part] = (total[part].sum() + gain[part] * 2) / (weight[part].sum() + 2)
    floor = _DIMMEST * gain
    for across, down, prior in _GAIN_WINDOWS:
        seen, expected = (_sum(each, (across or canvas.width * 2, down)) for each in (total, weight * gain))
        gain = np.maximum(gain * (seen + prior * gain) / (expected + prior * gain), floor)
    # A row with nothing lit has only its neighbours' light. A higher gain than theirs could hide that it is lit.
    unlit_rows = pool(grey).max(axis=1, keepdims=True) < 0.5
    gain = np.where(unlit_rows, np.minimum(gain, cv2.dilate(gain, np.array([[1], [0], [1]], np.uint8))), gain)
    return Levels(dark, enlarge(np.maximum(gain * room, 1)))


def _room(dark: Array, gain: float) -> Array:
    """How much of the usual gain is left where glare raises the dark level, given a camera's gamma of about 2."""
    base = max(float(dark.mean()), 0)
    lit = np.sqrt(np.maximum(dark, 0) ** 2 + (gain + base) ** 2 - base**2)
    return np.asarray(np.clip((np.minimum(lit, max(gain + base, 255)) - dark) / gain, _LEAST_ROOM, 1))


def _sum(image: Array, window: tuple[int, int]) -> Array:
    return cv2.boxFilter(image, -1, window, normalize=False, borderType=cv2.BORDER_CONSTANT)


def towards(prior: Array, total: Array, weight: Array, side: int) -> Array:
    """A prior, corrected by the weighted mean of its errors nearby."""
    error, support = (cv2.blur(cv2.blur(each, (side, side)), (side, side)) for each in (total - weight * prior, weight))
    return np.asarray(prior + error / (support + _LEAST_SUPPORT))
