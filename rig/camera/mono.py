"""Reads a mono panel: each pixel is lit, dark or unreadable. Reading knows nothing of what the screen should show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rig.camera import equaliser
from rig.camera.confidence import Confidence
from rig.camera.debris import Debris
from rig.camera.fit import ROUNDS, STILL, Fit
from rig.camera.geometry import Geometry
from rig.camera.optics import DOT, Optics
from rig.camera.raster import Array, grow, pool
from rig.camera.reading import OVER_EXPOSED, Reading
from rig.camera.swelling import may_be_swollen
from rig.core.screen import Screen

# Set by trial on the real photos of docs/camera.md.
# Where to start: the share of the brightest nearby that counts as lit, and the optics that would make that right.
_STARTS = ((0.72, Optics(0.35, 0.35, 0.1, 2.5, 1)), (0.55, Optics(0.3, 0.3)), (0.82, Optics(0.45, 0.45, 0.1, 6, 0.8)))
_KNOWN_CUT = 0.65  # with known optics: midway between the first two starts

_ENOUGH_TO_LEARN = 50  # lit pixels
_KNOWN_ROUNDS = 3  # with known optics
_NEARLY_STILL = 4 * STILL
_OPINIONS = 4  # how often the equaliser may revise the pixels
_HOLE = 0.5  # of the step that a lone dot makes, that a lone hole is taken to make at the least


@dataclass(frozen=True)
class MonoReader:
    optics: Optics | None = None
    gain: float = 0  # the grey levels between dark and full light; 0 until a lit panel has been seen
    debris: Debris | None = None  # what lay on the glass when it was last read
    swollen: bool = False  # whether the optics were learnt from strokes that may have been swollen
    coloured = False

    @cached_property
    def step(self) -> float:
        lone, hole = (float(np.ptp(pool((self.optics or Optics()).grey(lit))[2:-2, 2:-2])) for lit in (DOT, ~DOT))
        return self.gain * max(min(lone, hole), _HOLE * lone)

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        confidence = self._study(picture, geometry, quick)
        if confidence.slip:
            shifted = self._study(picture, confidence.fit.geometry.shifted(*confidence.slip), quick)
            confidence = confidence if shifted.unreadable.sum() > confidence.unreadable.sum() else shifted
        fit, pick = confidence.fit, geometry.canvas.pick
        advice, refused = confidence.verdict(known=self.gain > 0)
        instructive = not refused and not (self.optics and (advice or fit.lit.sum() < _ENOUGH_TO_LEARN))
        unreadable, swollen = confidence.unreadable, self.swollen
        if (swollen or not self.optics) and not (refused or quick):
            swollen = may_be_swollen(fit)
        if swollen:
            unreadable, advice = unreadable | grow(fit.lit, 1), advice if refused else OVER_EXPOSED
        reader = MonoReader(fit.optics, fit.gain, confidence.debris, swollen) if instructive else self
        screen = Screen.from_lit(pick(confidence.lit), pick(unreadable))
        return Reading(screen, fit.geometry, reader, fit.misfit, advice, refused)

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[MonoReader, Geometry]:
        lit = geometry.canvas.place(shown.lit())
        fit = Fit.showing(lit, picture, geometry, self.optics or _STARTS[0][1], self.gain)
        for _ in range(ROUNDS):
            if fit.refocus() < STILL / 2:
                break
        return MonoReader(fit.optics, fit.gain), fit.geometry

    def _study(self, picture: Array, geometry: Geometry, quick: bool) -> Confidence:
        """Try ever harder, until every pixel is plain."""
        fits = []
        if self.optics:
            fit = Fit.guess(picture, geometry, _KNOWN_CUT, self.optics, self.gain)
            for _ in range(_KNOWN_ROUNDS):
                moved = fit.refocus(optics=False)
                if not fit.flip() and moved < _NEARLY_STILL:
                    break
            if (confidence := Confidence(fit, earlier=self.debris)).plain or quick:
                return confidence
            fits.append(fit)
        if not fits or fits[0].lit.sum() >= _ENOUGH_TO_LEARN:
            for cut, optics in _STARTS:
                fits.append(Fit.guess(picture, geometry, cut, optics, self.gain))
                fits[-1].explain()
                if (confidence := Confidence(fits[-1], earlier=self.debris)).plain:
                    return confidence
        fit = min(fits, key=lambda fit: fit.misfit)
        for _ in range(_OPINIONS):
            scores = equaliser.scores(fit)
            if not fit.show((scores > 0.5) & geometry.canvas.active):
                break
            fit.refocus()
        return Confidence(fit, scores, self.debris)
