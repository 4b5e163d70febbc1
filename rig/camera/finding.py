"""Finds a panel in a picture, given a screen that it shows, more or less."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import cv2
import numpy as np

from rig.camera import align
from rig.camera.geometry import MOTIONS, RIGID, TOP_ROWS, Array, Canvas, Geometry, blur, grow, to_grey
from rig.camera.proposals import by_features, by_outlines
from rig.core.screen import Screen

SURE = 0.8  # a likeness at which the search stops
ENOUGH = 0.6
_PROMISING = 0.25


class Hint:
    """A screen as it would look on a canvas."""

    def __init__(self, screen: Screen, canvas: Canvas) -> None:
        self.screen, self.canvas = screen, canvas
        self.greys = canvas.place(cv2.cvtColor(screen.rgb(), cv2.COLOR_RGB2GRAY)).astype("f4")
        self._details = {sigma: _detail(self.greys, sigma) for sigma in (2.5, 1.3, 0.7)}
        self._near = grow(np.abs(self._details[0.7]) > 0.2, 4)

    def likeness(self, picture: Array, geometry: Geometry, sigma: float = 0.7) -> float:
        """The correlation of the hint with the picture, near the hint's content."""
        seen, wanted = _detail(geometry.view(picture, 1), sigma)[self._near], self._details[sigma][self._near]
        return float(seen @ wanted / (np.linalg.norm(seen) * np.linalg.norm(wanted) + 1e-6))

    def settle(self, picture: Array, geometry: Geometry) -> tuple[float, Geometry]:
        """Pull a geometry that is out by a few pixels onto the hint, from coarse to fine. Gives the likeness too."""
        for sigma, wanted in self._details.items():
            count = MOTIONS if sigma < 1 else RIGID
            chosen, slopes = align.edges(wanted, self.canvas, count)
            for _ in range(8):
                seen = _detail(geometry.view(picture, 1), sigma)
                step = align.solve(slopes, (seen - wanted).ravel()[chosen], align.slack(count) * 2 * sigma)
                geometry = geometry.moved(1.3 * step)
                if not geometry.plausible:
                    return 0, geometry
                if np.abs(step).max() < 0.06 * sigma:
                    break
            if (likeness := self.likeness(picture, geometry, sigma)) < _PROMISING:
                return 0, geometry
        return likeness, geometry


def find(
    picture: Array,
    screens: Sequence[Screen],
    canvases: Sequence[Canvas],
    near: Array | None = None,
    *,
    thorough: bool = True,
) -> tuple[Geometry, Screen] | None:
    """Where the picture shows one of the screens, and which. If it must be `near` some corners, only there."""
    grey = to_grey(picture)
    screens = [screen for screen in screens if screen.lit().any()]
    found = _best(grey, screens, canvases, near, thorough)
    if found is None and near is None and thorough:
        mirrored = [Screen.from_rgb(np.ascontiguousarray(screen.rgb()[:, ::-1])) for screen in screens]
        return _best(grey, mirrored, canvases, None, False)
    return found


def _best(
    grey: Array, screens: Sequence[Screen], canvases: Sequence[Canvas], near: Array | None, thorough: bool
) -> tuple[Geometry, Screen] | None:
    hints = [Hint(screen, canvases[0]) for screen in screens]
    best: tuple[float, Geometry, Screen] | None = None
    for hint, rough in _candidates(grey, hints, near, thorough):
        likeness, geometry = hint.settle(grey, rough)
        if likeness > _PROMISING and hint.screen.height > TOP_ROWS:
            for canvas in canvases[1:]:
                other = Hint(hint.screen, canvas)
                for start in _split(geometry, rough, canvas):
                    other_likeness, other_geometry = other.settle(grey, start)
                    if other_likeness > likeness + 0.02:
                        likeness, geometry = other_likeness, other_geometry
        if likeness > (best[0] if best else ENOUGH):
            best = likeness, geometry, hint.screen
            if likeness > SURE:
                break
    return best[1:] if best else None


def _split(settled: Geometry, rough: Geometry, canvas: Canvas) -> Iterator[Geometry]:
    yield Geometry.from_corners(canvas, settled.corners)
    yield Geometry(canvas, settled.homography).shifted(0, -1)


def _candidates(
    grey: Array, hints: Sequence[Hint], near: Array | None, thorough: bool
) -> Iterator[tuple[Hint, Geometry]]:
    if near is not None:
        yield from ((hint, Geometry.from_corners(hint.canvas, near)) for hint in hints)
        return
    canvas, greys = hints[0].canvas if hints else None, [hint.greys for hint in hints]
    if canvas is None:
        return
    batches = chain(by_outlines(grey, greys, canvas), by_features(grey, greys, canvas))
    for batch in islice(batches, None if thorough else 2):
        rough = [(hints[index], geometry) for index, geometry in batch if geometry.plausible]
        rough.sort(key=lambda each: -each[0].likeness(grey, each[1], 2.5))
        yield from rough[:3]


def _detail(greys: Array, sigma: float) -> Array:
    """Features of about this size, all brought to one contrast."""
    band = blur(greys, sigma) - blur(greys, 2.5 * sigma)
    power = cv2.blur(cv2.blur(band * band, (11, 11)), (11, 11))
    return np.asarray(band / np.sqrt(np.maximum(power, 0) + 0.02 * power.max() + 0.1))
