"""How light spreads from a pixel, and how a camera turns it into grey."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from functools import cached_property

import cv2
import numpy as np

from rig.camera.raster import FINE, Array, blur, enlarge

# Set by trial on the real photos of docs/camera.md. The bounds and the slack are in the order of the fields.
_BOUNDS = np.array([(0.12, 0.12, 0, 0.1, 0.45, 0), (1.2, 1.2, 0.6, 16, 2.5, 1.5)])
SLACK = np.array([0.05, 0.05, 0.05, 1.0, 0.15, 0.1])  # how much of a change is plausible in one step
_HALO_SIGMA = 1.5  # panel pixels
_SHARPENING_SIGMA = 0.7  # panel pixels
_SATURATED = 6  # the photos that are read exactly have under 4, and the over-exposed one 8.5
_STRAY_LIGHT = 0.02  # without which gamma would make black infinitely steep

# Sizes that are large enough to lose nothing.
_STEPS = 2048  # of the response table, up to a light of 1
_BRIGHTEST = 1.25  # the light at which it ends
_ROOM = 4  # samples or pixels round a pattern, so that none of its light falls off the edge
_SHARPENING_TAPS = 7
_BLUR_SIGMAS = 3  # how far a blur reaches
DOT = np.pad([[True]], _ROOM)


@dataclass(frozen=True)
class Optics:
    across: float = 0.35  # the blur's sigma, in panel pixels
    down: float = 0.35
    halo: float = 0.05  # the share of light that spreads far
    saturation: float = 1.0  # how soon more light stops giving more grey
    power: float = 0.9  # the response to faint light: under 1 for plain gamma, over 1 where shadows are crushed
    sharpening: float = 0.1  # the strength of the camera's unsharp mask

    @property
    def saturated(self) -> bool:
        """Whether lit pixels are so far past clipping that the rest of this description is rough."""
        return self.saturation > _SATURATED

    def changed(self, step: Array) -> Optics:
        return Optics(*np.clip(astuple(self) + step, *_BOUNDS).tolist())

    def light(self, lit: Array) -> Array:
        """The view's light, from 0 to 1, for these pixels of a canvas."""
        core = cv2.sepFilter2D(enlarge(lit), -1, _taps(self.across), _taps(self.down))
        halo = enlarge(blur(lit.astype("f4"), _HALO_SIGMA), cv2.INTER_LINEAR)
        return cv2.addWeighted(core, 1 - self.halo, halo, self.halo, 0)

    def respond(self, light: Array) -> Array:
        """The sensor's response, from 0 to 1."""
        return np.asarray(self._response.take((light * _STEPS + 0.5).astype(np.intp), mode="clip"))

    def sharpen(self, response: Array) -> Array:
        """What the camera makes of its sensor's response. Linear, and its own transpose."""
        wide = cv2.GaussianBlur(
            response, (_SHARPENING_TAPS,) * 2, _SHARPENING_SIGMA * FINE, borderType=cv2.BORDER_CONSTANT
        )
        return cv2.addWeighted(response, 1 + self.sharpening, wide, -self.sharpening, 0)

    def grey(self, lit: Array) -> Array:
        """The view that these pixels of a canvas give, from 0 for dark to 1 for full light."""
        return self.sharpen(self.respond(self.light(lit)))

    def slopes(self, lit: Array, chosen: Array) -> Array:
        """How the grey of some samples changes with each field."""
        others = [Optics(*(astuple(self) + step)) for step in np.diag(SLACK / 2)]
        greys = np.array([each.grey(lit).ravel()[chosen] for each in (self, *others)])
        return np.asarray((greys[1:] - greys[0]) / (SLACK[:, None] / 2), "f4")

    @cached_property
    def overlap(self) -> Array:
        """The dot products, once sharpened, of the samples that `spot` covers."""
        side = FINE + 2
        units = np.pad(
            np.eye(side * side, dtype="f4").reshape(-1, side, side), ((0, 0), (_ROOM, _ROOM), (_ROOM, _ROOM))
        )
        sharpened = self.sharpen(np.vstack(list(units))).reshape(side * side, -1)
        return np.asarray(sharpened @ sharpened.T)

    @cached_property
    def spot(self) -> Array:
        """The light of one pixel, on its own samples and one more on each side."""
        near = slice(_ROOM * FINE - 1, (_ROOM + 1) * FINE + 1)
        return self.light(DOT)[near, near]

    @cached_property
    def _response(self) -> Array:
        light = np.arange(_STEPS * _BRIGHTEST) / _STEPS
        exposure = (light + _STRAY_LIGHT) ** self.power - _STRAY_LIGHT**self.power
        response = 1 - np.exp(-self.saturation * exposure)
        return np.asarray(response / response[_STEPS], "f4")


def _taps(sigma: float) -> Array:
    return cv2.getGaussianKernel(2 * int(_BLUR_SIGMAS * sigma * FINE + 1) + 1, sigma * FINE, cv2.CV_32F)
