"""Measures how much of the panel's own colour each bright mark has."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rig.camera.fit import Fit
from rig.camera.raster import TINY, Array, blur, grow, pool, to_grey
from rig.camera.reading import NYQUIST_SCALE
from rig.core.screen import Mask

# Measured on the real photos of docs/camera.md, with marks drawn on them.
_NEUTRAL = 0.3  # the saturation allowed to dust under a warm lamp
_DUST = (-0.1, 0.1)  # its usual blue and red, less green, as shares of its grey
_VIVID = 0.5  # the saturation of light so coloured that no lit pixel loses it to compression
_AMBER = 1.5  # times as much red as blue: dust under a warm lamp has 1.3, and the one stain seen has up to 6
_YELLOW = 0.2  # red less blue, as a share of grey, in a panel whose own light is amber
_THROUGH = 0.2  # of full light, that comes through a stain at the least
_WHITE = 235  # the grey above which a channel is clipped, so that any light looks pale
_LEAST_NOISE = 0.008  # in hue, as a share of full light

# Set by trial on the same.
_SIGMAS = 4  # by which a colour must stand out from the noise, for its absence to count
_HUE_BLUR = 0.6  # panel pixels: JPEG and video keep colour at half the resolution
_BACKGROUND_BLUR = 3  # panel pixels: wider than a speck, narrower than glare
_SOME_BACKGROUND = 0.05  # the share of it nearby, without which its colour is a guess, as in a dense pattern
_FRINGE, _GLOW = 0.8, 2  # panel pixels, over which a lit pixel tints its neighbours strongly and faintly
_ENOUGH_TO_LEARN = 10  # lit pixels
_OUTLIER = 3.5  # sigmas
_REWEIGHTINGS = 4
_RIDGE = 0.05


@dataclass(frozen=True, eq=False)
class Hues:
    tint: Array  # how much of the panel's colour a mark has, from 0 to 1; not a number where that tells nothing
    pallor: Array  # how far its colour lies from the panel's towards that of dust, in sigmas
    vivid: Mask  # where the panel's colour is strong
    neutral: Mask  # marks with no third colour, as dust has none
    amber: Mask  # where the panel's light may come through a stain

    @classmethod
    def of(cls, marks: Mask, typical: Mask, fit: Fit) -> Hues:
        """`typical` are the lit pixels to compare with."""
        tint, pallor, vivid = np.full(marks.shape, np.nan, "f4"), np.zeros(marks.shape, "f4"), np.zeros_like(marks)
        if fit.picture.ndim < 3 or not typical.any():
            return cls(tint, pallor, vivid, ~vivid, vivid)
        colours, clear = pool(fit.geometry.view(fit.picture, grey=False)), ~grow(marks, 1)
        share = blur(clear.astype("f4"), _BACKGROUND_BLUR)
        sharp = colours - blur(colours * clear[..., None], _BACKGROUND_BLUR) / (share[..., None] + TINY)
        light = blur(sharp, _HUE_BLUR)
        grey, hue = np.maximum(to_grey(light), 1), light - to_grey(light)[..., None]
        strength = np.sqrt(np.einsum("ijk,ijk->ij", hue, hue))
        noise = np.median(strength[clear]) if clear.any() else np.inf
        amber = colours[..., 2] > _AMBER * colours[..., 0]
        amber &= to_grey(colours) > fit.levels.dark.mean() + _THROUGH * fit.gain
        for part in fit.geometry.canvas.sections:
            if typical[part].any():
                usual = np.median(hue[part][typical[part]] / grey[part][typical[part], None], axis=0)
                saturation = np.linalg.norm(usual) + TINY
                telling = (saturation * grey[part] > _SIGMAS * noise) & (share[part] > _SOME_BACKGROUND)
                tint[part] = np.where(telling, hue[part] @ usual / saturation**2 / grey[part], np.nan)
                vivid[part] = saturation > _VIVID and fit.geometry.resolution >= NYQUIST_SCALE
                amber[part] &= usual[2] - usual[0] < _YELLOW
            if typical[part].sum() >= _ENOUGH_TO_LEARN:
                pallor[part] = _pallor(to_grey(sharp[part]) / fit.gain, hue[part] / fit.gain, typical[part])
        neutral = (strength < _NEUTRAL * grey + _SIGMAS * noise) | (tint > 0)
        pallor *= (to_grey(colours) < _WHITE) & grow(~marks, 1)  # it was learnt on edges
        return cls(tint, pallor, vivid, neutral, amber)


def _pallor(grey: Array, hue: Array, typical: Mask) -> Array:
    """A lit pixel's hue depends on its brightness and on its neighbours', so that is learnt from the typical ones."""
    terms = np.dstack([grey, grey * grey, blur(grey, _FRINGE), blur(grey * grey, _FRINGE), blur(grey, _GLOW)])
    hues = hue[..., ::2] - hue[..., 1:2]  # blue and red, less green
    known, answers, weights = terms[typical], hues[typical], np.ones(typical.sum())
    for _ in range(_REWEIGHTINGS):
        weighted = known.T * weights
        taps = np.linalg.solve(weighted @ known + _RIDGE * np.eye(len(weighted)), weighted @ answers)
        errors = answers - known @ taps
        covariance = (errors.T * weights) @ errors / weights.sum() + _LEAST_NOISE**2 * np.eye(2)
        whiten = np.linalg.cholesky(np.linalg.inv(covariance))
        weights = 1 / (1 + (np.linalg.norm(errors @ whiten, axis=1) / _OUTLIER) ** 4)
    strayed, to_dust = ((each - terms @ taps) @ whiten for each in (hues, grey[..., None] * _DUST))
    return np.asarray(np.maximum((strayed * to_dust).sum(axis=2), 0) / (np.linalg.norm(to_dust, axis=2) + TINY))
