"""Finds a panel in a picture, given a screen that it shows, more or less."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import cv2
import numpy as np

from rig.camera import registration
from rig.camera.canvas import DEAD_ROWS, MOTIONS, RIGID, TOP_ROWS, Canvas
from rig.camera.geometry import Closeup, Geometry
from rig.camera.proposals import by_features, by_outlines
from rig.camera.raster import TINY, Array, blur, grow, to_grey
from rig.core.screen import Mask, Screen

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_SPLIT_IF_YELLOW = -0.05  # the gain in likeness that dead rows must bring
_SPLIT_OTHERWISE = 0.02
_YELLOW = 0.65  # the share of blue in the top rows, against that in the others
_WHITE = 0.9  # the share of blue in white light
_OVERSHOOT = 1.3  # steps fall short on blurred detail
_STILL = 0.06  # of the size of the detail

_SURE = 0.85  # a likeness at which the search stops
_ENOUGH = 0.6  # one at which the panel is found
_PROMISING = 0.25  # one at which finer detail is worth trying
_QUICK_BATCHES = 2
_TRIED = 3  # placements from each batch
_STEPS = 8  # at each size of detail
_COARSE, _MEDIUM, _FINEST = 2.5, 1.3, 0.7  # panel pixels: the sizes of detail
_BAND = 2.5  # times its size, above which detail is dropped
_CONTRAST_WINDOW = (11, 11)  # pixels
_FAINTEST, _NOISE = 0.004, 0.5  # the power that is not magnified further: a share of the greatest, and grey squared
_CONTENT, _NEAR_CONTENT = 0.2, 4  # the detail that counts as a hint's content, and the pixels round it that count too
_DARKEST = 5  # the percentile that stands for a dark pixel
_ENOUGH_LIT, _ENOUGH_LIGHT = 10, 10  # pixels, and levels of green and red, to judge a colour by


class Hint:
    """A screen as it would look on a canvas."""

    def __init__(self, screen: Screen, canvas: Canvas) -> None:
        self.screen, self.canvas = screen, canvas
        self.greys = canvas.place(cv2.cvtColor(screen.rgb(), cv2.COLOR_RGB2GRAY)).astype("f4")
        self._details = {sigma: _detail(self.greys, sigma) for sigma in (_COARSE, _MEDIUM, _FINEST)}
        self._near = grow(np.abs(self._details[_FINEST]) > _CONTENT, _NEAR_CONTENT)

    def likeness(self, picture: Array, geometry: Geometry, sigma: float = _FINEST) -> float:
        """The correlation of the hint with the picture, near the hint's content."""
        seen, wanted = _detail(geometry.view(picture, 1), sigma)[self._near], self._details[sigma][self._near]
        return float(seen @ wanted / (np.linalg.norm(seen) * np.linalg.norm(wanted) + TINY))

    def settle(self, picture: Array, geometry: Geometry) -> tuple[float, Geometry]:
        """Pull a geometry that is out by a few pixels onto the hint, from coarse to fine. Gives the likeness too."""
        for sigma, wanted in self._details.items():
            closeup = Closeup(picture, geometry, 1)
            count = MOTIONS if sigma == _FINEST else RIGID
            chosen, slopes = registration.edges(wanted, self.canvas, count)
            slack = registration.slack(count) * 2 * sigma
            for _ in range(_STEPS):
                seen = _detail(closeup.view(geometry), sigma)
                step = registration.solve(slopes, (seen - wanted).ravel()[chosen], slack)
                geometry = geometry.moved(_OVERSHOOT * step)
                if not geometry.plausible:
                    return 0, geometry
                if np.abs(step).max() < _STILL * sigma:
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
    """Where the picture shows one of the screens, or its mirror image, and which. Given corners, only `near` them."""
    screens = [screen for screen in screens if screen.lit().any()]
    if not screens:
        return None
    found = _best(picture, screens, canvases, near, None if thorough else _QUICK_BATCHES)
    if found is None and near is None and thorough:
        return _best(picture, [mirrored(screen) for screen in screens], canvases, None, _QUICK_BATCHES)
    return found


def mirrored(screen: Screen) -> Screen:
    return Screen.from_rgb(np.ascontiguousarray(screen.rgb()[:, ::-1]))


def yellow_on_top(picture: Array, geometry: Geometry, lit: Mask) -> bool:
    """Whether the lit pixels of the top rows are much warmer in colour than the rest, or than white if none is lit."""
    pixels = geometry.canvas.pick(geometry.view(picture, 1, grey=False))
    coolness = []
    for part, if_dark in ((slice(TOP_ROWS - DEAD_ROWS), np.inf), (slice(TOP_ROWS + DEAD_ROWS, None), _WHITE)):
        glowing = pixels[part][lit[part]] - np.percentile(pixels[part], _DARKEST, axis=(0, 1))
        blue, green, red = np.median(glowing, axis=0) if len(glowing) >= _ENOUGH_LIT else (0, 0, 0)
        coolness.append(2 * blue / (green + red) if green + red > _ENOUGH_LIGHT else if_dark)
    return bool(coolness[0] < _YELLOW * coolness[1])


def _best(
    picture: Array, screens: Sequence[Screen], canvases: Sequence[Canvas], near: Array | None, batches: int | None
) -> tuple[Geometry, Screen] | None:
    grey, best = to_grey(picture), None
    to_beat = _ENOUGH
    for hint, rough in _candidates(grey, [Hint(screen, canvases[0]) for screen in screens], near, batches):
        likeness, geometry = hint.settle(grey, rough)
        for canvas in canvases[1:] if likeness else ():
            # The dead rows of a two-colour panel hardly change the likeness, so its colours have a say.
            bar = likeness + (
                _SPLIT_IF_YELLOW if yellow_on_top(picture, geometry, hint.screen.lit()) else _SPLIT_OTHERWISE
            )
            split = Hint(hint.screen, canvas)
            starts = Geometry.from_corners(canvas, geometry.corners), Geometry(canvas, geometry.homography)
            for start in (starts[0], starts[1].shifted(0, -1)):
                if (other := split.settle(grey, start))[0] > bar:
                    bar, (likeness, geometry) = other[0], other
                    if likeness > _SURE:
                        break
        if likeness > to_beat:
            to_beat, best = likeness, (geometry, hint.screen)
            if likeness > _SURE:
                break
    return best


def _candidates(
    grey: Array, hints: Sequence[Hint], near: Array | None, batches: int | None
) -> Iterator[tuple[Hint, Geometry]]:
    canvas, greys = hints[0].canvas, [hint.greys for hint in hints]
    proposed = chain(by_outlines(grey, greys, canvas), by_features(grey, greys, canvas))
    at_corners = [] if near is None else [(index, Geometry.from_corners(canvas, near)) for index in range(len(hints))]
    for batch in [at_corners] if at_corners else islice(proposed, batches):
        rough = [(hints[index], geometry) for index, geometry in batch if geometry.plausible]
        rough.sort(key=lambda each: -each[0].likeness(grey, each[1], _COARSE))
        yield from rough[:_TRIED]


def _detail(greys: Array, sigma: float) -> Array:
    """Features of about this size, all brought to one contrast."""
    band = blur(greys, sigma) - blur(greys, _BAND * sigma)
    power = cv2.blur(cv2.blur(band * band, _CONTRAST_WINDOW), _CONTRAST_WINDOW)
    return np.asarray(band / np.sqrt(np.maximum(power, 0) + _FAINTEST * power.max() + _NOISE))
