"""Reads a mono panel: each pixel is lit, dark or unreadable. Reading knows nothing of what the screen should show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rig.camera import equaliser
from rig.camera.confidence import Confidence
from rig.camera.debris import Debris
from rig.camera.fit import Fit
from rig.camera.geometry import Array, Geometry, pool
from rig.camera.optics import Optics
from rig.camera.reading import Reading
from rig.core.screen import Screen

# Set by trial on the real photos of docs/camera.md.
# Where to start: the share of the brightest nearby that counts as lit, and the optics that would make that right.
_STARTS = ((0.72, Optics(0.35, 0.35, 0.1, 2.5, 1)), (0.55, Optics(0.3, 0.3)), (0.82, Optics(0.45, 0.45, 0.1, 6, 0.8)))
_KNOWN_CUT = 0.65  # with known optics: midway between the first two starts

_ENOUGH_TO_LEARN = 50  # lit pixels
_ROUNDS = 8
_STILL = 0.03  # panel pixels


@dataclass(frozen=True)
class MonoReader:
    optics: Optics | None = None
    gain: float = 0  # the grey levels between dark and full light; 0 until a lit panel has been seen
    debris: Debris | None = None  # what lay on the glass when it was last read
    coloured = False

    @cached_property
    def step(self) -> float:
        dot = np.pad([[True]], 4)
        lone, hole = (float(np.ptp(pool((self.optics or Optics()).grey(lit))[2:-2, 2:-2])) for lit in (dot, ~dot))
        return self.gain * max(min(lone, hole), 0.5 * lone)

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        confidence = self._study(picture, geometry, quick)
        if confidence.slip:
            shifted = self._study(picture, confidence.fit.geometry.shifted(*confidence.slip), quick)
            confidence = confidence if shifted.unreadable.sum() > confidence.unreadable.sum() else shifted
        fit, pick = confidence.fit, geometry.canvas.pick
        advice, refused = confidence.verdict(known=self.gain > 0)
        instructive = not refused and not (self.optics and (advice or fit.lit.sum() < _ENOUGH_TO_LEARN))
        reader = MonoReader(fit.optics, fit.gain, confidence.debris) if instructive else self
        screen = Screen.from_lit(pick(confidence.lit), pick(confidence.unreadable))
        return Reading(screen, fit.geometry, reader, fit.misfit, advice, refused)

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[MonoReader, Geometry]:
        fit = Fit.guess(picture, geometry, _STARTS[0][0], self.optics or _STARTS[0][1], self.gain)
        fit.show(geometry.canvas.place(shown.lit()))
        fit.relevel()
        for _ in range(_ROUNDS):
            if fit.refocus() < _STILL / 2:
                break
        return MonoReader(fit.optics, fit.gain), fit.geometry

    def _study(self, picture: Array, geometry: Geometry, quick: bool) -> Confidence:
        """Try ever harder, until every pixel is plain."""
        fits = []
        if self.optics:
            fit = Fit.guess(picture, geometry, _KNOWN_CUT, self.optics, self.gain)
            for _ in range(3):
                moved = fit.refocus(optics=False)
                if not fit.flip() and moved < 4 * _STILL:
                    break
            if (confidence := Confidence(fit, earlier=self.debris)).plain or quick:
                return confidence
            fits.append(fit)
        if not fits or fits[0].lit.sum() >= _ENOUGH_TO_LEARN:
            for cut, optics in _STARTS:
                fits.append(_explain(Fit.guess(picture, geometry, cut, optics, self.gain)))
                if (confidence := Confidence(fits[-1], earlier=self.debris)).plain:
                    return confidence
        rivals, fit = [fit.lit for fit in fits], min(fits, key=lambda fit: fit.misfit)
        for _ in range(4):
            scores = equaliser.scores(fit)
            if not fit.show((scores > 0.5) & geometry.canvas.active):
                break
            fit.refocus()
        confidence = Confidence(fit, scores, self.debris)
        confidence.heed(rivals)
        return confidence


def _explain(fit: Fit) -> Fit:
    fit.refocus()
    for _ in range(_ROUNDS):
        moved = fit.refocus()
        if not fit.flip() and moved < _STILL:
            break
    return fit
