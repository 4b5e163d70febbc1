"""Reads a colour panel: each pixel is the nearest of the game's colours, or unreadable if none is clearly nearest."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from rig.camera import reading
from rig.camera.colour_balance import adjust, balance, expose
from rig.camera.colour_choices import decide
from rig.camera.colour_confidence import ColourConfidence, advice_for
from rig.camera.colour_fit import ColourFit
from rig.camera.colour_optics import Spread
from rig.camera.geometry import Geometry
from rig.camera.palette import nearest, separations
from rig.camera.raster import Array, grow
from rig.camera.reading import Reading
from rig.core.screen import Mask, Screen

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
_STILL = 0.05  # panel pixels
_SETTLED = 20  # relabelled pixels
_ABSENT = 0.3  # of its contrast, under which a thing in a known screen is not there
_STEP = 0.7  # of the way between two colours, that blur leaves of a lone pixel's change
_BRIGHTEST = 99.9  # the percentile that stands for the palette's brightest colour
# Compression can erase a faint line and leave no sign. So where any pixel is in doubt, no shade is wrong by itself.
_CELL = 4
_RESUMED_PASSES = 2
_TRUE_TO_LIFE = 0.85  # the least correlation of a palette with how it is seen
_MUDDLED = 0.03  # the share of pixels in gross doubt at which the panel may not even be where it was taken to be
_ROUNDS, _REFINEMENTS = 4, 3  # of reading a picture
_LESSONS, _REALIGNMENTS, _DEHAZINGS, _BALANCINGS = 3, 6, 3, 2  # of learning from one


@dataclass(frozen=True, eq=False)
class ColourReader:
    palette: Array  # N x 3: the colours that the panel can be showing
    cell: int = 0  # as in a PanelSpec
    seen: Array | None = None  # N x 3: how the camera renders each
    spread: Spread = Spread()  # noqa: RUF009 (a tuple)
    last: ColourFit | None = None  # of the last picture that it read
    coloured = True

    @property
    def step(self) -> float:
        return float(_STEP * separations(self.palette.astype("f4") if self.seen is None else self.seen).min())

    @property
    def plausible(self) -> bool:
        """Whether a camera could render the palette as this one is thought to."""
        seen = self.palette if self.seen is None else self.seen
        return bool(np.corrcoef(self.palette.ravel(), seen.ravel())[0, 1] > _TRUE_TO_LIFE)

    def without_blends(self, picture: Array, geometry: Geometry) -> ColourReader:
        """Drop the half-strength colours that fill no area. They would only be taken for the edges of the others."""
        fit = self._start(picture, geometry)
        solid = np.bincount(fit.labels[fit.active & ~grow(fit.edges(), 1)], minlength=len(self.palette)) > 0
        return replace(self, palette=self.palette[solid | (self.palette % 255 == 0).all(axis=1)])

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        if self.last is not None and self.last.picture.shape == picture.shape:
            resumed = self._resume(self._start(picture, geometry), self.last, quick)
            if quick or not resumed.advice:
                return resumed
        fit = self._start(picture, geometry)
        fit.guess()
        for _ in range(1 if quick else _ROUNDS):
            if self.seen is None:
                balance(fit, self.palette)
                fit.refocus()
            else:
                expose(fit)
            fit.dehaze()
            changed = decide(fit)
            if fit.realign() < _STILL and changed < _SETTLED:
                break
        decide(fit)
        screen, confidence = self._screen(fit)
        for _ in range(0 if quick else _REFINEMENTS):
            if screen.unreadable is not None:
                _refine(fit)
                screen, confidence = self._screen(fit)
        return self._reading(fit, screen, confidence)

    def _resume(self, fit: ColourFit, last: ColourFit, quick: bool) -> Reading:
        """Most of a video's frame is as it was, so it takes less fitting. Every pixel is still judged afresh."""
        fit.resume(last)
        decide(fit, _RESUMED_PASSES)
        if not quick:
            expose(fit)
            fit.realign(_STILL / 2)
            decide(fit, _RESUMED_PASSES)
        return self._reading(fit, *self._screen(fit))

    def _reading(self, fit: ColourFit, screen: Screen, confidence: ColourConfidence) -> Reading:
        advice, refused = self._verdict(fit, confidence, reading.gaps(screen))
        misfit = float(np.abs(fit.geometry.canvas.pick(fit.pixels - fit.predict().levels)).mean())
        return Reading(screen, fit.geometry, self if refused else self._after(fit), misfit, advice, refused)

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[ColourReader, Geometry]:
        fit = self._start(picture, geometry)
        fit.labels = nearest(geometry.canvas.place(shown.rgb()[..., ::-1]), self.palette)
        _forget_what_is_absent(fit)
        for _ in range(_LESSONS):
            balance(fit, self.palette)
            for _ in range(_REALIGNMENTS):
                if fit.realign() < _STILL:
                    break
            for _ in range(_DEHAZINGS):
                fit.dehaze()
            fit.refocus()
        decide(fit)  # in case the panel shows something a little different
        for _ in range(_BALANCINGS):
            balance(fit, self.palette)
        return self._taught(fit), fit.geometry

    def _screen(self, fit: ColourFit) -> tuple[Screen, ColourConfidence]:
        confidence, pick = ColourConfidence(fit, self.palette), fit.geometry.canvas.pick
        outside = ~fit.geometry.in_frame(fit.picture)
        unreadable, cell = pick(confidence.pixels | outside), 0
        if unreadable.any():
            cell = self.cell or _CELL
            unreadable = pick(confidence.cells(cell) | outside) if self.cell else unreadable
        return Screen.from_rgb(
            self.palette[pick(fit.labels), ::-1] * ~unreadable[..., None], unreadable, cell
        ), confidence

    def _verdict(self, fit: ColourFit, confidence: ColourConfidence, unreadable: Mask) -> tuple[str, bool]:
        """The advice, and whether to refuse the picture."""
        if unreadable.mean() > reading.MAX_UNREADABLE:
            return advice_for(fit, unreadable), True
        if unreadable.any() and confidence.unlike[fit.active].mean() > _MUDDLED:
            return reading.too_small(fit.geometry) if confidence.coarse else reading.UNEXPLAINED, True
        if self.seen is None and len(np.unique(fit.geometry.canvas.pick(fit.labels)[~unreadable])) < 2:
            return reading.ABSENT, True
        if self.seen is None and not self._taught(fit).plausible:
            return reading.UNEXPLAINED, True
        if not unreadable.any():
            return "", False
        return advice_for(fit, unreadable) + ("" if self.cell else reading.TO_THE_CELL), False

    def _start(self, picture: Array, geometry: Geometry) -> ColourFit:
        colours = self.seen
        if colours is None:
            brightest = np.percentile(geometry.canvas.pick(geometry.view(picture, 1, grey=False)), _BRIGHTEST)
            colours = self.palette * (brightest / max(self.palette.max(), 1))
        return ColourFit(picture, geometry, colours, self.spread)

    def _taught(self, fit: ColourFit) -> ColourReader:
        return replace(self, seen=fit.colours, spread=fit.spread)

    def _after(self, fit: ColourFit) -> ColourReader:
        """Once taught, it follows only the exposure. Otherwise small errors would add up from frame to frame."""
        if self.seen is None:
            return self._taught(fit)
        return replace(self, last=fit, seen=self.seen * (fit.colours * self.seen).sum() / ((self.seen**2).sum() + 1))


def _forget_what_is_absent(fit: ColourFit) -> None:
    """A known screen may have things where the panel now shows only its background, which is the first colour."""
    plain = fit.active & (fit.labels == 0)
    if plain.any():
        found = np.linalg.norm(fit.pixels - np.median(fit.pixels[plain], axis=0), axis=2)
        due = np.linalg.norm(fit.colours - fit.colours[0], axis=1)[fit.labels]
        fit.labels = np.where(cv2.dilate(found, np.ones((3, 3), np.uint8)) < _ABSENT * due, 0, fit.labels)


def _refine(fit: ColourFit) -> None:
    """The optics and colours were fitted on other pictures, perhaps of coarser detail. Let them give a little."""
    adjust(fit)
    fit.refocus()
    fit.dehaze()
    decide(fit)
