"""Tells dust, scratches and the edge of a protective film from lit pixels.

They only reflect the room, so they are dimmer than the panel's light, lack its colour, and lie anywhere rather than on
its grid. No sign by itself makes a pixel dark. Where the signs fall short of that, they make it unreadable.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.fit import PLAIN_LEAN, Fit
from rig.camera.raster import Array, count_within, grow, islands, opened, pool
from rig.camera.reading import CLIPPED, NYQUIST_SCALE
from rig.camera.signs import DIM, FAINT, OFF_GRID, ON_GRID, SOLID, Signs
from rig.core.screen import Mask

# Tints, measured on the real photos of docs/camera.md with marks drawn on them.
_PALE = 0.3  # 90% of lit pixels are above 0.34
_WASHED = 0.45  # where the panel's colour is vivid, all are above this
_COLOURLESS = 0.12  # specks on a blue panel are near 0
_TRUE_COLOUR = 0.7  # no speck has this much, unless it lies in a lit pixel's glow

# From a search over 112 such pictures and 180 without marks, for the fewest wrong pixels and then needless doubts.
_ODD = 11  # sigmas, at which a pixel is suspected
_RATHER_ODD = 6  # and at which it is if a suspected one leads to it, as along an edge or a fibre
_PALLOR_WEIGHT = 1.2
_MAX_PALLOR = 9  # under _ODD, since moire alone can take a lit pixel's colour
_MISSHAPE_WEIGHT = 0.3
_MAX_MISSHAPE = 8

# Set by trial on the same.
_FAINTLY_ODD = 3.5  # sigmas: as `_RATHER_ODD`, by the stricter standard
_RATHER_DIM = 0.85  # as `DIM`, by the same
_HOLE = 6  # lit neighbours, among which an odd dark pixel may be a lit one under a speck
_STAINED = 3  # amber pixels within `_RIM` of a place
_RIM = 2  # pixels
_FADE = 4  # pixels beyond that, over which a stain still dims and pales a lit pixel
_UNDER_STAIN = -0.1  # the lean above which a dark, amber pixel has more light than its neighbours' glow explains
_MOSTLY = 1 / 3  # of a lit shape
_SAME = 0.15  # the change of grey within which a speck stands still. A pixel that lights under it adds about 0.5


@dataclass(frozen=True, eq=False)
class Debris:
    certain: Mask  # marks under which the pixel is dark
    suspected: Mask  # pixels that a mark may have made look as they do
    questionable: Mask  # those that would be, by a stricter standard
    levels: Array  # the mean grey round each pixel, above the dark level; 0 beside a lit one

    @classmethod
    def of(cls, fit: Fit, earlier: Debris | None = None) -> Debris:
        """`earlier` is what another frame of the same video showed."""
        lit, active, lean = fit.lit, fit.geometry.canvas.active, fit.evidence()[0]
        marks = lit | (lean > PLAIN_LEAN) & active
        known = np.zeros_like(marks) if earlier is None else grow(earlier.certain | earlier.suspected, 1)
        signs, levels = Signs.of(marks, fit, known), cv2.blur(pool(fit.view - fit.levels.dark), (3, 3))
        hues, dim, off_grid = signs.hues, signs.brightness < DIM, signs.misshape > OFF_GRID

        stain = grow(count_within(marks & hues.amber, _RIM) >= _STAINED, _RIM)
        stain |= grow(stain, _FADE) & lit
        thin = marks & hues.neutral & ~stain & ~opened(lit, SOLID)
        colourless = thin & (hues.tint < _COLOURLESS)
        certain = colourless & (dim & off_grid | hues.vivid & (dim | off_grid))
        certain |= _with_their_islands(certain & lit, lit) & colourless & hues.vivid

        washed = hues.vivid & hues.neutral & (hues.tint * np.maximum(signs.brightness, 1) < _WASHED)
        doubtful = washed | (signs.brightness < FAINT)
        if earlier is not None:
            same = (np.abs(levels - earlier.levels) < _SAME * earlier.levels) & (pool(fit.view) < CLIPPED)
            standing = thin & same & ~(hues.tint > _PALE)
            certain |= standing & grow(earlier.certain, 1)  # with little lit, the grid may settle a little apart
            doubtful |= standing & grow(earlier.suspected, 1) & dim
        glowing = (hues.tint > _TRUE_COLOUR) & (fit.geometry.resolution >= NYQUIST_SCALE)  # or a neighbour's hue
        oddness = _oddness(signs) * (marks & fit.clear)
        under_stain = stain & ~lit & (hues.amber & (lean > _UNDER_STAIN) | (oddness > _ODD))
        oddness *= ~stain

        beside_panel = (lean > PLAIN_LEAN) & ~active  # an edge runs on past the pixels
        odd = (oddness > _ODD) & ~(glowing & hues.vivid)  # so vivid a colour is the panel's, however a band dims it
        starts = (lit & doubtful & ~glowing & ~stain | odd | certain | beside_panel) & fit.clear
        suspected = _reached(starts, oddness > _RATHER_ODD) & (lit | (count_within(lit, 1) >= _HOLE))
        suspected = (_with_their_islands(suspected & lit, lit) | suspected | under_stain) & ~certain

        faintly_odd, kept = oddness > _FAINTLY_ODD, lit & ~certain
        questionable = grow(_reached(grow(starts, 1), faintly_odd) & faintly_odd | suspected, 1) & grow(kept, 1)
        questionable |= kept & ((oddness > _RATHER_ODD) | colourless & (signs.misshape > ON_GRID))
        questionable |= kept & off_grid & (signs.brightness < _RATHER_DIM)
        questionable |= stain & ~lit & hues.amber
        return cls(certain, suspected, questionable & ~certain, levels * ~grow(kept & ~suspected, 1))


def _oddness(signs: Signs) -> Array:
    """How much of a lit pixel's light is lacking, in sigmas. Shape only adds weight: marks distort their neighbours."""
    lack = np.hypot(signs.dimness, np.minimum(_PALLOR_WEIGHT * signs.hues.pallor, _MAX_PALLOR))
    return np.asarray(lack * (1 + _MISSHAPE_WEIGHT * np.clip(signs.misshape - 1, 0, _MAX_MISSHAPE)))


def _reached(starts: Mask, paths: Mask) -> Mask:
    count, labels = islands(starts | paths)
    return np.asarray((np.bincount(labels[starts], minlength=count) > 0).take(labels))


def _with_their_islands(some: Mask, lit: Mask) -> Mask:
    """These pixels, and all of each lit shape that they make up much of: here and there, an edge fits the grid."""
    count, labels = islands(lit)
    mostly = np.bincount(labels[some], minlength=count) >= _MOSTLY * np.bincount(labels.ravel())
    return np.asarray(some | lit & mostly.take(labels))
