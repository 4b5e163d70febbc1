"""Explains a picture of a mono panel: the pixels, geometry, optics and levels that together would give it."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.canvas import MOTIONS
from rig.camera.geometry import Geometry
from rig.camera.guess import Guess
from rig.camera.levels import Levels, fit_levels
from rig.camera.optics import SLACK, Optics
from rig.camera.raster import TINY, Array, around, count_within, enlarge, grow, pool
from rig.core.screen import Mask

# Set by trial on the real photos of docs/camera.md and on simulated ones.
PLAIN_LEAN = 0.3  # up to here a pixel needs no second opinion
STILL = 0.03  # panel pixels: a geometry that moves less has settled
ROUNDS = 8
_USUAL_CUT = 0.72
_GROSS = 0.4  # of full light: a greater error counts as no more
_GAIN_SLACK = np.array([0.2])  # how much of a change in gain is plausible in one step
_LONGEST_STEP = 3  # times what is plausible
_PASSES = 3


@dataclass
class Fit:
    """An explanation of a picture, which each method improves in one respect."""

    picture: Array
    geometry: Geometry
    view: Array
    lit: Mask  # on the canvas
    clear: Mask  # where nothing but the panel is in view
    optics: Optics
    levels: Levels
    usual: float  # the gain to assume where little is lit
    grey: Array = field(init=False)  # the view that `lit` would give, from 0 for dark to 1 for full light
    _evidence: tuple[Array, Array] | None = None

    @classmethod
    def guess(cls, picture: Array, geometry: Geometry, cut: float, optics: Optics, usual: float = 0) -> Fit:
        """Start by calling a pixel lit if it reaches `cut` of the brightest near it."""
        canvas, view = geometry.canvas, geometry.view(picture)
        guess = Guess.of(pool(view), canvas, usual)
        lit, clear = guess.lit(cut) & canvas.active, geometry.in_frame(picture) & ~guess.covered
        fit = cls(picture, geometry, view, lit, clear, optics, guess.levels, usual or float(guess.gain.max()))
        fit.show(lit)
        fit.relevel()
        return fit

    @classmethod
    def showing(cls, lit: Mask, picture: Array, geometry: Geometry, optics: Optics, usual: float) -> Fit:
        """Start from these lit pixels."""
        fit = cls.guess(picture, geometry, _USUAL_CUT, optics, usual)
        fit.show(lit)
        fit.relevel()
        return fit

    @property
    def seen(self) -> Array:
        """The view, from 0 for dark to 1 for full light."""
        return np.asarray((self.view - self.levels.dark) / self.levels.gain)

    @property
    def gain(self) -> float:
        """The grey levels between dark and full light."""
        return float(self.levels.gain.mean())

    @property
    def misfit(self) -> float:
        """The root mean square of the grey levels left unexplained. Gross errors are capped."""
        error = np.abs(self.view - self.levels.dark - self.levels.gain * self.grey)
        return float(np.sqrt((pool(np.minimum(error, _GROSS * self.gain) ** 2) * self.clear).mean()))

    def show(self, lit: Mask) -> int:
        """Take these as the lit pixels. Returns how many that changes."""
        before, self.lit, self.grey = self.lit, lit, self.optics.grey(lit)
        self._evidence = None
        return int((lit != before).sum())

    def explain(self) -> None:
        """Improve everything in turn, until it settles."""
        self.refocus()
        for _ in range(ROUNDS):
            moved = self.refocus()
            if not self.flip() and moved < STILL:
                break

    def relevel(self) -> None:
        # A lone dot might be dust, so it may not lower the level by which it is judged.
        lone = self.lit & ((count_within(self.lit, 1) == 1) | (count_within(self.lit, 2) <= 2))
        telling = self.clear & ~grow(lone, 1)
        self.levels = fit_levels(self.view, self.grey, self.levels, self.geometry.canvas, self.usual, telling)
        self._evidence = None

    def refocus(self, *, optics: bool = True) -> float:
        """Improve the geometry, the optics and the levels. Returns how far the geometry moved, in panel pixels."""
        chosen, moving = registration.edges(self.grey, self.geometry.canvas, weights=enlarge(self.clear))
        grey = self.grey.ravel()[chosen]
        slopes, slack = [moving, grey], [registration.slack(), _GAIN_SLACK]
        if optics:
            slopes.append(self.optics.slopes(self.lit, chosen))
            slack.append(SLACK)
        step = registration.solve(np.vstack(slopes), self.seen.ravel()[chosen] - grey, np.concatenate(slack))
        if optics:
            self.optics = self.optics.changed(
                np.clip(step[MOTIONS + 1 :], -_LONGEST_STEP * SLACK, _LONGEST_STEP * SLACK)
            )
            self.show(self.lit)
        before, self.geometry = self.geometry, self.geometry.moved(step[:MOTIONS])
        self.view = self.geometry.view(self.picture)
        self.relevel()
        return self.geometry.distance(before)

    def flip(self) -> int:
        """Flip the pixels that would explain the view better the other way. Returns how many."""
        flipped = 0
        for _ in range(_PASSES):
            lean, contrast = self.evidence()
            profit = (2 * lean - 1) * contrast**2 * self.geometry.canvas.active
            flips = (profit > 0) & (profit >= cv2.dilate(profit, np.ones((3, 3), np.uint8)))
            if not flips.any():
                break
            flipped += self.show(self.lit ^ flips)
        return flipped

    def evidence(self) -> tuple[Array, Array]:
        """For each pixel, how far the view leans from 0, as decided, to 1, flipped; and how far apart the two are."""
        if self._evidence:
            return self._evidence
        optics = self.optics
        light = around(optics.light(self.lit), 1)
        sign = 1 - 2 * self.lit.astype("f4").ravel()
        change = optics.respond(light + optics.spot.reshape(-1, 1) * sign) - optics.respond(light)
        power = (change * (optics.overlap @ change)).sum(axis=0) + TINY
        pull = (change * around(optics.sharpen(self.seen - self.grey), 1)).sum(axis=0)
        self._evidence = (pull / power).reshape(self.lit.shape), np.sqrt(power).reshape(self.lit.shape)
        return self._evidence
