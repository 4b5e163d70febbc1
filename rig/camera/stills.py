"""A still is a run of frames in which no pixel changes. Its mean has less noise and fainter scan bands than a frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.canvas import RIGID
from rig.camera.geometry import Geometry
from rig.camera.levels import backdrop
from rig.camera.raster import FINE, Array, pool, to_grey
from rig.camera.settle import BLINK

# Set by trial on simulated video: no real one has been tried.
_COLOUR_CHANGE = 0.6  # of the least step between two colours
_SHIVER = 0.25  # of the brightest grey nearby
_SPILL = 0.4  # of a row's light, that reaches the next
_IN_BAND = 0.7  # of a row's light
_FAINTER = 0.8  # of a row's light in the other view

_CHANGE = 0.45  # of the least step that a pixel makes
_STUDIED_AT = (3, 16, 128)  # frames
_DEEP = 0.55  # a scan band that leaves less of a row's grey than this can hide its pixels
_GLOW, _DIM, _LIT = 0.1, 0.2, 0.3  # of a step: light that is only noise, that is only spilt, and that is a pixel's
_SAME_PIXEL = 4  # the ratio of two greys, within which a band may explain it
_BAND_PRIOR = 0.05  # steps squared: holds a dark row's band at none
_LEAST_CONTRAST = 50  # grey levels
_STRIDE = 5  # pixels, for speed
_BAND_ROWS = 7  # over which a band is looked for
_DIP = 0.45  # of their light, that those rows fall to
_DIP_ROWS, _DIP_FRAMES = 4, 3  # how many such rows, in how many frames, show deep bands


@dataclass(frozen=True)
class Shot:
    """A frame, and where the panel is in it."""

    seconds: float
    picture: Array
    geometry: Geometry


class Still:
    def __init__(self, shot: Shot, view: Array, step: float) -> None:
        """`step` is the least change in a view's levels that a changed pixel makes."""
        self.first = self.last = shot
        self.mean, self.count, self._step = view, 1, step
        self._active = shot.geometry.canvas.active
        self._study()

    def add(self, shot: Shot, view: Array) -> None:
        self.last, self.count = shot, self.count + 1
        self._blend(view)
        if self.count in _STUDIED_AT:
            self._study()

    def picture(self) -> Array:
        """The mean, which is kept in grey for speed, with the colours of the last frame."""
        colours = self.last.geometry.view(self.last.picture, grey=False)
        return np.asarray(colours + (self.mean - to_grey(colours))[..., None])

    def correction(self, view: Array) -> Array:
        """The motions that would bring a view into line with this one."""
        residual = (to_grey(view).ravel()[self._edges] - self._on_edges) / self._contrast
        return registration.solve(self._slopes, residual, registration.slack(RIGID))

    def changes(self, view: Array, seconds: float) -> int:
        """How many pixels of a view differ from this one's, whatever the exposure and any shallow scan bands."""
        now, before, step = pool(view) - self._dark, pool(self.mean) - self._dark, self._step
        kept = before * ((before > _LIT * step) & (now > before / _SAME_PIXEL) & (now < _SAME_PIXEL * before))
        prior = _BAND_PRIOR * step**2
        band = ((kept * now).sum(axis=1) + prior) / ((kept * before).sum(axis=1) + prior)
        return int(self._beyond_noise(now - before * band[:, None]).sum())

    def _beyond_noise(self, difference: Array, allowance: Array | float = 0) -> Array:
        excess = np.abs(difference - np.median(difference[::_STRIDE, ::_STRIDE])) - allowance
        return np.asarray(self._active & (excess > _CHANGE * self._step))

    def _blend(self, view: Array) -> None:
        self.mean += (view - self.mean) / self.count

    def _study(self) -> None:
        canvas, grey = self.last.geometry.canvas, to_grey(self.mean)
        self._contrast = max(float(np.ptp(grey)), _LEAST_CONTRAST)
        self._edges, self._slopes = registration.edges(grey / self._contrast, canvas, RIGID)
        self._on_edges = grey.ravel()[self._edges]
        self._dark = backdrop(pool(grey), canvas)


class ColourStill(Still):
    def picture(self) -> Array:
        return self.mean

    def changes(self, view: Array, seconds: float) -> int:
        now, before = pool(view), pool(self.mean)
        exposure = sum(cv2.sumElems(now)) / (sum(cv2.sumElems(before)) + 1)
        difference = cv2.scaleAdd(before, -exposure, now)
        distance = np.sqrt(cv2.transform(difference * difference, np.ones((1, 3))))
        shiver = _SHIVER * cv2.dilate(to_grey(before), np.ones((3, 3), np.uint8))  # from flicker, and from the tracking
        return int((self._active & (distance > _COLOUR_CHANGE * self._step + shiver)).sum())


class BandedStill(Still):
    """A still of an OLED whose scan bands black whole rows out. Each row is taken from the frames that show it."""

    def __init__(self, shot: Shot, view: Array, step: float) -> None:
        super().__init__(shot, view, step)
        self._counts = np.ones(len(self._active))
        self._seen_at = np.full(len(self._active), shot.seconds)

    def picture(self) -> Array:
        return self.mean  # the last frame has no colours under its band

    def changes(self, view: Array, seconds: float) -> int:
        now, before, fainter, brighter = self._compare(view)
        swap = (now**2).sum(axis=1, keepdims=True) > (before**2).sum(axis=1, keepdims=True)
        bright, faint = np.where(swap, now, before), np.where(swap, before, now)
        band = (bright * faint).sum(axis=1) / ((bright**2).sum(axis=1) + 1)
        # At a band's edge, a row gains or loses its neighbour's glow.
        spill = _SPILL * cv2.dilate((bright - faint) * (band < _IN_BAND)[:, None], np.array([[1], [0], [1]], np.uint8))
        differs = self._beyond_noise(faint - bright * band[:, None], np.maximum(spill, 0))
        # A band moves on. A row that stays dark, or lights up after long, has changed.
        overdue = fainter & (seconds - self._seen_at > BLINK) | brighter & (seconds - self.first.seconds > BLINK)
        return int((differs | self._beyond_noise(now - before) & (overdue & (band < _DEEP))[:, None]).sum())

    def _blend(self, view: Array) -> None:
        _, _, fainter, brighter = self._compare(view)
        self._counts = np.where(brighter, 1, self._counts + ~fainter)
        self._seen_at[~fainter] = self.last.seconds
        self.mean += (view - self.mean) * (~fainter / self._counts).repeat(FINE).astype("f4")[:, None]
        if brighter.any():
            self._study()

    def _compare(self, view: Array) -> tuple[Array, Array, Array, Array]:
        """The light of a view's pixels and of this one's, and which rows of the view are fainter and brighter."""
        now, before = ((pool(each) - self._dark) * self._active for each in (view, self.mean))
        new, old = (np.linalg.norm(np.maximum(each - _DIM * self._step, 0), axis=1) for each in (now, before))
        return now, before, new < _FAINTER * old - _GLOW * self._step, old < _FAINTER * new - _GLOW * self._step


def deeply_banded(views: Sequence[Array], step: float) -> bool:
    """Whether, in these successive views, runs of rows keep going nearly dark and coming back."""
    if len(views) <= 4:  # each is compared with the two before it and the two after
        return False
    glow = [np.maximum(pixels - np.median(pixels) - _GLOW * step, 0).sum(axis=1) for pixels in map(pool, views)]
    runs = cv2.blur(np.array(glow), (_BAND_ROWS, 1))
    around = np.minimum(np.maximum(runs[:-4], runs[1:-3]), np.maximum(runs[3:-1], runs[4:]))
    dips = (runs[2:-2] < _DIP * around) & (around > step)
    return bool((dips.sum(axis=1) >= _DIP_ROWS).sum() >= _DIP_FRAMES)
