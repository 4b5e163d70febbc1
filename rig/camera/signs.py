"""Measures how far each bright mark is from being a lit pixel, in brightness, in shape and in colour.

The yardstick is the lit pixels of the same picture, so a sharp photo is held to a finer standard than a poor one.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.fit import Fit
from rig.camera.hues import Hues
from rig.camera.raster import TINY, Array, grow, opened, pool
from rig.core.screen import Mask

# Measured on the real photos of docs/camera.md, with marks drawn on them, against their usual lit pixel.
DIM = 0.75  # brightness: 99% of lit pixels, stained ones apart, are above 0.78
FAINT = 0.5  # dimmer than a scan band and uneven light together leave a pixel, which is 0.6
OFF_GRID = 4.0  # misshape: 99% of lit pixels are under 2 to 3.5, by photo, and the median mark is at 3.4 to 11
ON_GRID = 2.0
_LEAST_SHORTFALL = 0.035  # the sigma of brightness in the cleanest photos
_LEAST_LEAN = 0.04  # and that of lean

# Set by trial on the same, and on simulated photos.
SOLID = 4  # pixels: nothing as wide as this is a speck or an edge
_USUAL = 60  # the percentile of brightness that stands for a lit pixel: over 50, since marks and bands only dim
_IN_BAND = 10  # the percentile of rows that lies within a scan band, if there is one
_LEAST_EXPOSURE = 0.8  # of the gain in other frames, that is assumed where only marks may be lit
_LEAST_SECTION = 0.6  # of the brighter colour's light, that the other gives on a two-colour panel

_SIGMAS_PER_MEDIAN = 1.48  # of the size of a normal error


@dataclass(frozen=True, eq=False)
class Signs:
    brightness: Array  # as a share of a lit pixel's
    dimness: Array  # in sigmas, allowing for scan bands
    misshape: Array  # how badly its shape fits the grid, as a multiple of a lit pixel's
    hues: Hues

    @classmethod
    def of(cls, marks: Mask, fit: Fit, known: Mask) -> Signs:
        """`known` is where there was debris in another frame of the same video."""
        gains, misfit = _shapes(marks, fit)
        brightness, lean = _brightness(gains, fit), fit.evidence()[0]
        edges = fit.lit & grow(~marks, 1) & fit.clear & ~known
        typical = edges & (brightness >= DIM)
        misshape = misfit / (np.median(misfit[typical]) + TINY if typical.any() else 1)
        rows = _row_levels(brightness, fit.lit, sound=fit.lit & ~known & (misshape < ON_GRID))
        shortfall = 1 - brightness / np.where(misshape < OFF_GRID, rows, 1)
        dimness = np.maximum(_in_sigmas(shortfall, typical, _LEAST_SHORTFALL), _in_sigmas(lean, typical, _LEAST_LEAN))
        return cls(brightness, dimness, misshape, Hues.of(marks, edges & (shortfall <= 1 - DIM), fit))


def _in_sigmas(errors: Array, typical: Mask, least: float) -> Array:
    sigma = _SIGMAS_PER_MEDIAN * float(np.median(np.abs(errors[typical]))) if typical.any() else np.inf
    return np.asarray(np.maximum(errors, 0) / max(sigma, least))


def _shapes(marks: Mask, fit: Fit) -> tuple[Array, Array]:
    """The gain that would make each mark a lit pixel, and how far its shape is from that of pixels on the grid."""
    seen, drawn = fit.seen, fit.optics.grey(marks)
    both, drawn_only, seen_only = (pool(each) + TINY for each in (seen * drawn, drawn * drawn, seen * seen))
    gains = both / drawn_only * pool(fit.levels.gain)  # the fitted gain follows scan bands, but dim marks too
    near = [cv2.blur(each, (3, 3)) for each in (both, drawn_only, seen_only)]
    misfit = np.sqrt(np.maximum(1 - near[0] ** 2 / (near[1] * near[2]), 0))  # 0 if the two correlate perfectly
    return gains, misfit


def _brightness(gains: Array, fit: Fit) -> Array:
    sections, edges = fit.geometry.canvas.sections, fit.lit & grow(~fit.lit, 1)
    usual = [np.percentile(gains[part][edges[part]], _USUAL) if edges[part].any() else 0 for part in sections]
    least = max(_LEAST_SECTION * max(usual), _LEAST_EXPOSURE * fit.usual, 1)
    return np.vstack([gains[part] / max(own, least) for part, own in zip(sections, usual, strict=True)])


def _row_levels(brightness: Array, lit: Mask, sound: Mask) -> Array:
    """The brightness that a lit pixel should have in each row, since a scan band dims a whole row alike.

    A row with one thin stroke has nothing to bear that stroke out. It is allowed what bands do to the other rows.
    """
    strokes = (sound[:, 1:] & ~lit[:, :-1]).sum(axis=1)
    borne_out = (strokes > 1) | (opened(lit, SOLID) & sound).any(axis=1)
    ranked = np.sort(np.where(lit, -brightness, np.inf), axis=1)
    medians = -ranked[np.arange(len(lit)), np.maximum(lit.sum(axis=1) - 1, 0) // 2]
    otherwise = np.percentile(medians[borne_out], _IN_BAND) if borne_out.any() else 1
    return np.asarray(np.clip(np.where(borne_out, medians, otherwise), FAINT, 1)[:, None])
