"""Notices when over-exposure may have made every stroke a pixel wider than it is.

Clipped light spreads. Strokes of two pixels then look like strokes of three on a grid that is half a pixel out, and
that reading can fit the picture well. So the thinner reading is fitted too, and must be clearly worse.
"""

from dataclasses import replace

import numpy as np

from rig.camera.fit import Fit
from rig.camera.raster import enlarge
from rig.core.screen import Mask

# Measured on the real photos of docs/camera.md and on simulated ones.
_CLIPPED = 252  # in two channels. A well exposed solid logo has 245, and its thinner reading would fit as well
_BRIGHTER = 75  # the percentile of samples in lit pixels that has that, since a swollen stroke has dim sides
_THIN = 0.3  # the share of strokes one pixel wide that shows them not to be swollen: swollen photos have up to 0.11
_CLEARLY_WORSE = 1.2  # times the misfit: swollen photos have under 1, and those read exactly 1.48 or more

# Set by trial on the same: how the optics start out for the thinner reading.
_MORE_BLUR = 0.15  # panel pixels
_MORE_SATURATION = 2.5  # times
_LEAST_SATURATION = 6
_REFOCUSINGS = 3


def may_be_swollen(fit: Fit) -> bool:
    if not fit.lit.any() or not (fit.optics.saturated or _clipped(fit)):
        return False
    across, down = _thick(fit.lit, axis=1), _thick(fit.lit, axis=0)
    ways = {(across, down), (across, False), (False, down)} - {(False, False)}
    return any(_thinner_fits(fit, *way) for way in ways)


def _clipped(fit: Fit) -> bool:
    samples = np.atleast_3d(fit.geometry.view(fit.picture, grey=False))[enlarge(fit.lit) > 0]
    return bool(np.percentile(np.median(samples, axis=1), _BRIGHTER) >= _CLIPPED)


def _thick(lit: Mask, axis: int) -> bool:
    starts = lit & ~np.roll(lit, 1, axis)
    return bool((starts & ~np.roll(lit, -1, axis)).sum() <= _THIN * starts.sum())


def _thinner_fits(fit: Fit, across: bool, down: bool) -> bool:
    thinner = fit.lit & np.roll(fit.lit, across, axis=1)
    thinner &= np.roll(thinner, down, axis=0)
    optics = replace(
        fit.optics,
        across=fit.optics.across + _MORE_BLUR * across,
        down=fit.optics.down + _MORE_BLUR * down,
        saturation=max(_MORE_SATURATION * fit.optics.saturation, _LEAST_SATURATION),
    )
    rival = Fit.showing(thinner, fit.picture, fit.geometry.shifted(-across / 2, -down / 2), optics, fit.usual)
    for _ in range(_REFOCUSINGS):
        rival.refocus()
    rival.explain()
    stayed_thinner = rival.lit.sum() < (fit.lit.sum() + thinner.sum()) / 2
    return bool(stayed_thinner and rival.misfit < _CLEARLY_WORSE * fit.misfit)
