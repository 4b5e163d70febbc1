"""Which pixels of a colour panel cannot be trusted, and whether its cells can."""

from functools import cached_property

import cv2
import numpy as np

from rig.camera import reading
from rig.camera.colour_choices import choices
from rig.camera.colour_fit import ColourFit
from rig.camera.palette import separations
from rig.camera.raster import Array, grow
from rig.core.screen import Mask, alike, cell_shares

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
_SUSPECT = 0.6  # of a limit, past which a pixel is doubted if it is alone or near a doubtful one
_SUSPECT_APART = 1.25  # the same, for how far apart two colours are
_CROWD = 0.1  # the share of doubtful pixels at which their neighbours are suspect
_UNREST_MARGIN = 1.2  # on the measured error of edges

_LEAN = 0.4  # how far towards another colour a pixel may lie
_STRANGE = 6  # how many sigmas it may lie from its own
_DISTINCT = 4  # how many sigmas apart two colours must be
_CALM = 0.3  # the least that a sigma may turn out to be
_CLEAR_VOTE = 0.15  # how far from a half a shade's share of its cell must be
_STRANGE_SHARE = 0.5  # of the way to the nearest other colour, that it may lie from its own if that is more
_LEAST_APART = 1e-3  # sigmas: keeps a colour's distance from itself from 0
_UNREST_WINDOW, _CROWD_WINDOW = (9, 9), (5, 5)  # pixels
_NEAR = 5  # pixels from a doubtful one

# Set by trial on the same. They choose the advice, and nothing else.
_CLIPPED = 250  # levels
_OVER_EXPOSED = 0.2  # the share of clipped pixels
_SOFT = 0.6  # panel pixels of blur
_FAINT_SIGMAS = 10  # between the closest colours
_COVERED = 0.05  # the share of unreadable pixels


class ColourConfidence:
    def __init__(self, fit: ColourFit, palette: Array) -> None:
        self._fit, self._alike = fit, alike(palette[:, None], palette)
        self._places, errors, changes = choices(fit)
        self._labels = fit.labels.ravel()[self._places]
        self._apart = np.linalg.norm(changes, axis=2) + _LEAST_APART
        self._lean = (changes * errors).sum(axis=2) / self._apart**2
        self._distance = np.linalg.norm(errors, axis=1)
        self.coarse = fit.geometry.resolution < reading.NYQUIST_SCALE

    @cached_property
    def pixels(self) -> Mask:
        """Those that may be of any other colour."""
        return np.asarray(self._against(~np.eye(len(self._alike), dtype=bool)) | self._fit.edges() & self.coarse)

    @cached_property
    def unlike(self) -> Mask:
        """Those that may be of a colour that is not `alike` to theirs."""
        return self._against(~self._alike)

    def cells(self, side: int) -> Mask:
        """The pixels that may be of an unlike colour, and doubtful cells that are about evenly split between shades."""
        pick, place = self._fit.geometry.canvas.pick, self._fit.geometry.canvas.place
        labels, unsure = pick(self._fit.labels), pick(self.pixels)
        split, doubtful = np.zeros_like(unsure), cell_shares(unsure, side) > _CLEAR_VOTE
        for label in np.unique(labels[doubtful]):
            shades = self._alike[label]
            own, kin = cell_shares(labels == label, side), cell_shares(shades[labels], side)
            split |= (kin > 0.5) & (abs(own - kin / 2) < _CLEAR_VOTE * kin)
        return np.asarray(self.unlike | place(split & doubtful))

    def _unrest(self, strays: Array) -> Array:
        """The root mean square of these errors, over the edges near each pixel.

        Compression disturbs edges far more than the flat areas that the noise is measured on.
        """
        edges = self._fit.edges().astype("f4")
        squares = np.zeros_like(edges)
        squares.flat[self._places] = strays**2
        total, count = (cv2.boxFilter(each, -1, _UNREST_WINDOW, normalize=False) for each in (edges * squares, edges))
        return np.asarray(
            np.maximum(_UNREST_MARGIN * np.sqrt((abs(total) + 1) / (count + 1)), _CALM).ravel()[self._places]
        )

    def _against(self, rivals: Mask) -> Mask:
        """`rivals` says, for each pair of colours, whether the two must be told apart."""
        counted = rivals[:, self._labels]
        leans, aparts = np.where(counted, self._lean, 0), np.where(counted, self._apart, 255)
        closest = aparts.argmin(axis=0), np.arange(len(self._places))
        strays = leans[closest] * np.minimum(aparts[closest], 2 * _DISTINCT)  # a plain pixel says little of a close one
        lean, apart = leans.max(axis=0), aparts[closest] / self._unrest(strays)
        strange = self._distance / np.maximum(_STRANGE, _STRANGE_SHARE * aparts[closest])
        doubtful, suspect = np.zeros((2, *self._fit.labels.shape), bool)
        doubtful.flat[self._places] = (lean > _LEAN) | (apart < _DISTINCT) | (strange > 1)
        suspect.flat[self._places] = (
            (lean > _SUSPECT * _LEAN) | (apart < _SUSPECT_APART * _DISTINCT) | (strange > _SUSPECT)
        )
        doubtful |= suspect & self._alone()  # it may be dust
        crowded = cv2.blur(doubtful.astype("f4"), _CROWD_WINDOW) > _CROWD
        return np.asarray(doubtful | grow(doubtful, _NEAR) & suspect | grow(crowded, 1) & self._near_rival(rivals))

    def _alone(self) -> Mask:
        sides = np.array(self._neighbours())
        return np.asarray((sides != self._fit.labels).all(axis=0) & (np.ptp(sides, axis=0) == 0))

    def _near_rival(self, rivals: Mask) -> Mask:
        return np.asarray(np.any([rivals[self._fit.labels, side] for side in self._neighbours()], axis=0))

    def _neighbours(self) -> list[Array]:
        return [np.roll(self._fit.labels, step, axis) for step in (1, -1) for axis in (0, 1)]


def advice_for(fit: ColourFit, unreadable: Mask) -> str:
    if not fit.geometry.in_frame(fit.picture)[fit.active].all():
        return reading.CROPPED
    if (fit.pixels[fit.active].min(axis=1) > _CLIPPED).mean() > _OVER_EXPOSED:
        return reading.OVER_EXPOSED
    if fit.geometry.resolution < reading.ADVISED_SCALE:
        return reading.too_small(fit.geometry)
    if fit.spread.blur > _SOFT:
        return reading.BLURRED
    if separations(fit.colours).min() < _FAINT_SIGMAS * np.sqrt(fit.noise.max()):
        return reading.FAINT
    return reading.COVERED if unreadable.mean() > _COVERED else reading.ALIKE
