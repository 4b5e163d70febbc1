"""Tells dust, scratches and the edge of a protective film from lit pixels.

They only reflect the room, so they are dimmer than the panel's light, lack its colour, and lie anywhere rather than on
its grid. Each sign is measured against the lit pixels of the same picture, and no sign by itself makes a pixel dark.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.fit import Fit
from rig.camera.geometry import Array, blur, grow, opened, pool, to_grey
from rig.camera.reading import CLIPPED, NYQUIST_SCALE
from rig.core.screen import Mask

# Measured on the real photos of docs/camera.md, with marks drawn on them, against their usual lit pixel.
_DIM = 0.75  # brightness: 99% of lit pixels, burnt ones apart, are above 0.78
_FAINT = 0.5  # dimmer than a scan band and uneven light together leave a pixel, which is 0.6
_PALE = 0.3  # colour: 90% of lit pixels are above 0.34
_WASHED = 0.45  # where it is vivid, all are above this
_COLOURLESS = 0.12  # specks on a blue panel are near 0
_TRUE_COLOUR = 0.7  # no speck has this much, unless it lies in a lit pixel's glow
_OFF_GRID = 4.0  # misfit of shape: 99% of lit pixels are under 2 to 5, by photo, and the median speck at 2 to 10
_NEUTRAL = 0.3  # the saturation allowed to dust under a warm lamp. Burnt, yellow pixels have more
_VIVID = 0.5  # the saturation of light so coloured that no lit pixel loses it to compression

_SIGMAS = 4  # by which a colour must stand out from the noise, for its absence to count
_SAME = 0.15  # the change of grey within which a speck stands still. A pixel that lights under it adds about 0.5
_BURNT = 0.1  # of a square of 5 pixels a side: three of a third colour, on the grid, are a burnt patch
_SOLID = 4  # pixels: nothing as wide as this is a speck or an edge
_HUE_BLUR = 0.6  # panel pixels: JPEG and video keep colour at half the resolution
_BACKGROUND_BLUR = 3  # panel pixels: wider than a speck, narrower than glare
_LEAST_EXPOSURE = 0.8  # of the gain in other frames, that is assumed where only marks may be lit
_LEAST_SECTION = 0.6  # of the brighter colour's light, that the other gives on a two-colour panel


@dataclass(frozen=True, eq=False)
class Debris:
    certain: Mask  # marks under which the pixel is dark
    suspected: Mask  # lit pixels that may be only marks
    levels: Array  # the mean grey round each pixel, above the dark level; 0 beside a lit one

    @classmethod
    def among(cls, marks: Mask, fit: Fit, earlier: Debris | None = None) -> Debris:
        """`marks` are the pixels that are lit, or nearly. `earlier` is what another frame of the same video showed."""
        gains, misfit = _shapes(marks, fit)
        brightness, levels = _brightness(gains, fit), cv2.blur(pool(fit.view - fit.levels.dark), (3, 3))
        typical = fit.lit & grow(~marks, 1) & (brightness >= _DIM)  # the pixels to compare with
        if earlier is not None:
            typical &= ~grow(earlier.certain | earlier.suspected, 1)
        dim, off_grid = brightness < _DIM, misfit > _OFF_GRID * (np.median(misfit[typical]) if typical.any() else 1)
        tint, vivid, neutral = _tints(marks, typical, fit)
        pale, colourless = tint < _PALE, tint < _COLOURLESS

        burnt = grow(cv2.blur((fit.lit & ~neutral & ~off_grid).astype("f4"), (5, 5)) > _BURNT, 2)
        burnt |= _with_their_islands(burnt & fit.lit & dim, fit.lit & dim)  # its rim only fades
        thin = marks & neutral & ~burnt & ~opened(fit.lit, _SOLID)
        certain = thin & colourless & (dim & off_grid | vivid & (dim | off_grid))
        certain |= _with_their_islands(certain & fit.lit, fit.lit) & thin & colourless & vivid
        doubtful = dim & (pale | off_grid) | vivid & neutral & (tint < _WASHED) | (brightness < _FAINT)
        if earlier is not None:
            same = (np.abs(levels - earlier.levels) < _SAME * earlier.levels) & (pool(fit.view) < CLIPPED)
            standing = thin & same & ~(tint > _PALE)
            certain |= standing & grow(earlier.certain, 1)  # with little lit, the grid may settle a little apart
            doubtful |= standing & grow(earlier.suspected, 1) & dim
        glowing = (tint > _TRUE_COLOUR) & (fit.geometry.resolution >= NYQUIST_SCALE)  # or it may be a neighbour's hue
        suspected = _with_their_islands(fit.lit & doubtful & ~burnt & ~glowing, fit.lit)
        return cls(certain, suspected & ~certain, levels * ~grow(fit.lit & ~certain & ~suspected, 1))


def _shapes(marks: Mask, fit: Fit) -> tuple[Array, Array]:
    """The gain that would make each mark a lit pixel, and how far its shape is from that of pixels on the grid."""
    seen, drawn = fit.seen, fit.optics.grey(marks)
    both, drawn_only, seen_only = (pool(each) + 1e-6 for each in (seen * drawn, drawn * drawn, seen * seen))
    gains = both / drawn_only * pool(fit.levels.gain)  # the fitted gain follows scan bands, but dim marks too
    near = [cv2.blur(each, (3, 3)) for each in (both, drawn_only, seen_only)]
    misfit = np.sqrt(np.maximum(1 - near[0] ** 2 / (near[1] * near[2]), 0))  # 0 if the two correlate perfectly
    return gains, misfit


def _brightness(gains: Array, fit: Fit) -> Array:
    """As a share of a lit pixel's."""
    sections, edges = fit.geometry.canvas.sections, fit.lit & grow(~fit.lit, 1)
    usual = [np.percentile(gains[part][edges[part]], 60) if edges[part].any() else 0 for part in sections]
    least = max(_LEAST_SECTION * max(usual), _LEAST_EXPOSURE * fit.usual, 1)
    return np.vstack([gains[part] / max(own, least) for part, own in zip(sections, usual, strict=True)])


def _tints(marks: Mask, typical: Mask, fit: Fit) -> tuple[Array, Mask, Mask]:
    """How much of the panel's colour each mark has, from 0 to 1; where that colour is vivid; and which marks have no
    third colour, as burnt pixels do. The tint is not a number where colour tells nothing: on a white panel, in noise.
    """
    tint, vivid = np.full(marks.shape, np.nan, "f4"), np.zeros_like(marks)
    if fit.picture.ndim < 3 or not typical.any():
        return tint, vivid, ~vivid
    colours, clear = pool(fit.geometry.view(fit.picture, grey=False)), ~grow(marks, 1)
    weight = clear.astype("f4")
    total, share = blur(colours * weight[..., None], _BACKGROUND_BLUR), blur(weight, _BACKGROUND_BLUR)
    light = blur(colours - total / (share[..., None] + 1e-6), _HUE_BLUR)
    grey = np.maximum(to_grey(light), 1)
    hue = light - to_grey(light)[..., None]
    strength = np.sqrt(np.einsum("ijk,ijk->ij", hue, hue))
    noise = np.median(strength[clear]) if clear.any() else np.inf
    for part in fit.geometry.canvas.sections:
        if typical[part].any():
            usual = np.median(hue[part][typical[part]] / grey[part][typical[part], None], axis=0)
            saturation = np.linalg.norm(usual) + 1e-6
            telling = saturation * grey[part] > _SIGMAS * noise
            tint[part] = np.where(telling, hue[part] @ usual / saturation**2 / grey[part], np.nan)
            vivid[part] = saturation > _VIVID and fit.geometry.resolution >= NYQUIST_SCALE
    return tint, vivid, (strength < _NEUTRAL * grey + _SIGMAS * noise) | (tint > 0)


def _with_their_islands(some: Mask, lit: Mask) -> Mask:
    """These pixels, and all of each lit shape that they make up a third of: here and there, an edge fits the grid."""
    count, islands = cv2.connectedComponents(lit.view(np.uint8))
    mostly = 3 * np.bincount(islands[some], minlength=count) >= np.bincount(islands.ravel())
    return np.asarray(some | lit & mostly.take(np.asarray(islands, np.intp)))
