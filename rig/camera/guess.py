"""A first look at a view of a mono panel, before any fitting: what is background, what is lit, what is in the way."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.canvas import Canvas
from rig.camera.levels import Levels, backdrop, towards
from rig.camera.raster import Array, enlarge, grow
from rig.core.screen import Mask

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_DIMMEST = 0.6  # of the usual gain, that is assumed where little is lit
_LEAST_GAIN = 4  # grey levels
_BRIGHT = 0.55  # of a lit pixel's grey
_DARK = 0.15
_LONG_STEP = 20  # pixels of a cover's edge
_SOME = 0.1  # of a patch
_GLOW = 3  # pixels, over which a bright thing lights its surroundings
_BACKGROUND_SIDE = 13  # pixels
_NEARBY = np.ones((3, 5), np.uint8)  # the pixels that one is compared with: few rows, because of scan bands
_LEAST_PEAK = 0.8  # of the cut in the panel's gain, where nothing nearby is brighter
_ADDED_DARK = 0.25  # times as many dark pixels, so that there are two classes even if every pixel is lit
_TYPICAL = 0.7  # the rank among the brighter class that stands for it
_BROAD = np.ones((5, 5), np.uint8)
_STEP = 0.17  # the least sharp change of grey, as a share of a lit pixel's


@dataclass(frozen=True)
class Guess:
    above: Array  # each pixel's grey, less the background's
    dark: Array
    gain: Array
    covered: Mask

    @classmethod
    def of(cls, pixels: Array, canvas: Canvas, usual: float) -> "Guess":
        """`usual` is the gain seen in other pictures, or 0."""
        dark = backdrop(pixels, canvas)
        above = pixels - dark
        level = max(_bright(above, canvas.active), _DIMMEST * usual, _LEAST_GAIN)
        background, covered = _smooth_patches(above / level, canvas.active)
        weight = (background & ~covered).astype("f4")
        dark = towards(dark, pixels * weight, weight, _BACKGROUND_SIDE)
        above = pixels - dark
        level = max(_bright(above, canvas.active & ~covered), _DIMMEST * usual, _LEAST_GAIN)
        gain = np.full_like(above, level)
        for part in canvas.sections if canvas.split else ():
            gain[part] = max(_bright(above[part], canvas.active[part]), _DIMMEST * level)
        return cls(above * ~background, dark, gain, covered)

    @property
    def levels(self) -> Levels:
        return Levels(enlarge(self.dark), enlarge(self.gain))

    def lit(self, cut: float) -> Mask:
        """The pixels that reach `cut` of the brightest near them."""
        peaks = np.maximum(cv2.dilate(self.above, _NEARBY), _LEAST_PEAK * cut * self.gain)
        return np.asarray(self.above > cut * peaks)


def _smooth_patches(seen: Array, active: Mask) -> tuple[Mask, Mask]:
    """The background, and whatever covers the panel.

    Pixels have sharp edges and glare has none, so a smooth patch that is dark anywhere is background throughout.
    Pixels end at the panel's edge, so a broad shape that runs on past it is a wire or a finger: if it is bright, or if
    it stands a step above the background with no pixel shining through.
    """
    smooth, bright = _gradient(seen) < _STEP, seen > _BRIGHT
    count, patches = _components(smooth.view(np.uint8))

    def tally(mask: Mask) -> Array:
        return np.bincount(patches[mask & smooth], minlength=count)

    broad = _opened(seen)
    steps = (_gradient(broad) > _STEP) & ~grow(bright | ~active, _GLOW)
    stepped = tally(grow(steps, 1) & (broad > cv2.erode(broad, _BROAD) + _STEP))
    opaque = (stepped > _LONG_STEP) & (tally(grow(bright, _GLOW)) < _SOME * tally(active))
    background = (tally(seen < _DARK) > _SOME * tally(smooth)) & ~opaque
    solid = bright & ~background[patches] | opaque[patches] | (seen > 1)
    count, shapes = _components(_opened(solid.view(np.uint8)))
    from_outside = np.bincount(np.append(shapes[[0, -1]], shapes[:, [0, -1]]), minlength=count) > 0
    return background[patches], grow(from_outside[shapes] & (shapes > 0) & active, _GLOW)


def _components(mask: Array) -> tuple[int, Array]:
    return cv2.connectedComponents(mask, connectivity=4)


def _gradient(image: Array) -> Array:
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def _opened(image: Array) -> Array:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _BROAD)


def _bright(greys: Array, among: Mask) -> float:
    """The typical grey of the brighter of two classes."""
    clipped = np.clip(greys[among], 0, 255).astype(np.uint8)
    with_dark = np.pad(clipped, (0, int(len(clipped) * _ADDED_DARK) + 1))
    cut, _ = cv2.threshold(with_dark, 0, 255, cv2.THRESH_OTSU)
    brighter = np.sort(clipped[clipped > cut])
    return float(brighter[int(len(brighter) * _TYPICAL)]) if len(brighter) else 0.0
