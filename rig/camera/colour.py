"""Reads a colour panel: each pixel is the nearest of the game's colours, or unreadable if none is clearly nearest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rig.camera import reading
from rig.camera.colour_fit import SPREAD, ColourFit, nearest, separations
from rig.camera.geometry import Array, Geometry
from rig.camera.reading import Reading
from rig.core.screen import Mask, Screen

MAX_COLOURS = 32


def palette_of(screens: Sequence[Screen]) -> Array:
    """The screens' commonest colours, as N x 3 BGR."""
    words = np.concatenate([screen.rgb().reshape(-1, 3) @ (1 << 16, 1 << 8, 1) for screen in screens])
    colours, counts = np.unique(words, return_counts=True)
    return np.asarray(colours[np.argsort(-counts)[:MAX_COLOURS], None] >> (0, 8, 16) & 255, np.uint8)


@dataclass(frozen=True, eq=False)
class ColourReader:
    palette: Array  # N x 3: the colours that the panel can be showing
    seen: Array | None = None  # N x 3: how the camera renders each
    spread: tuple[float, ...] = SPREAD
    coloured = True

    @property
    def step(self) -> float:
        return float(0.7 * separations(self.palette.astype("f4") if self.seen is None else self.seen).min())

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        fit, pick = self._start(picture, geometry), geometry.canvas.pick
        fit.guess()
        for _ in range(1 if quick else 4):
            if self.seen is None:
                self._balance(fit)
                fit.refocus()
            else:
                _expose(fit)
            fit.dehaze()
            changed = fit.decide()
            if fit.realign() < 0.05 and changed < 20:
                break
        fit.decide()
        unreadable = pick(fit.doubtful() | ~geometry.in_frame(picture))
        screen = Screen.from_rgb(self.palette[pick(fit.labels), ::-1] * ~unreadable[..., None], unreadable)
        advice, refused = _advice(fit, unreadable) if unreadable.any() else "", bool(unreadable.mean() > 1 / 3)
        if self.seen is None and len(np.unique(pick(fit.labels)[~unreadable])) < 2:
            advice, refused = advice if refused else reading.ABSENT, True
        misfit = float(np.abs(pick(fit.pixels - fit.predict()[1])).mean())
        return Reading(screen, fit.geometry, self if refused else self._taught(fit), misfit, advice, refused)

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[ColourReader, Geometry]:
        fit = self._start(picture, geometry)
        fit.labels = nearest(geometry.canvas.place(shown.rgb()[..., ::-1]), self.palette)
        for _ in range(3):
            self._balance(fit)
            for _ in range(6):
                if fit.realign() < 0.05:
                    break
            for _ in range(3):
                fit.dehaze()
            fit.refocus()
        self._balance(fit)
        return self._taught(fit), fit.geometry

    def _start(self, picture: Array, geometry: Geometry) -> ColourFit:
        colours = self.seen
        if colours is None:
            brightest = np.percentile(geometry.canvas.pick(geometry.view(picture, 1, grey=False)), 99.9)
            colours = self.palette * (brightest / max(self.palette.max(), 1))
        return ColourFit(picture, geometry, colours, self.spread)

    def _taught(self, fit: ColourFit) -> ColourReader:
        return replace(self, seen=fit.colours, spread=tuple(fit.spread.tolist()))

    def _balance(self, fit: ColourFit) -> None:
        """Fit each colour, held near what one white balance makes of them all, so that none can pass for another."""
        measured, weights = fit.measure()
        palette = self.palette.astype(float)
        terms = np.column_stack([palette, np.full(len(palette), 255)])
        plain = np.eye(4, 3) * (weights * measured * palette).sum() / ((weights * palette**2).sum() + 1)
        normal = terms.T @ (weights * terms) + np.diag([1000, 1000, 1000, 300])
        balanced = terms @ (plain + np.linalg.solve(normal, terms.T @ (weights * (measured - terms @ plain))))
        room = 0.3 * separations(balanced)[:, None]
        fit.colours = np.clip(balanced + np.clip(weights * (measured - balanced), -room, room), 0, 255).astype("f4")


def _expose(fit: ColourFit) -> None:
    """Follow a change of exposure, and nothing else."""
    measured, weights = fit.measure()
    fit.colours *= (weights * measured * fit.colours).sum() / ((weights * fit.colours**2).sum() + 1)


def _advice(fit: ColourFit, unreadable: Mask) -> str:
    if not fit.geometry.in_frame(fit.picture)[fit.active].all():
        return reading.CROPPED
    if (fit.pixels[fit.active].min(axis=1) > 250).mean() > 0.2:
        return reading.OVER_EXPOSED
    if fit.geometry.resolution < reading.ADVISED_SCALE:
        return reading.too_small(fit.geometry)
    if fit.spread[0] > 0.14:
        return reading.BLURRED
    if separations(fit.colours).min() < 10 * np.sqrt(fit.noise.max()):
        return reading.FAINT
    return reading.COVERED if unreadable.mean() > 0.05 else reading.ALIKE
