"""From a picture and what the user knows, corners or a screen that it shows, to a first reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from rig.camera.canvas import TOP_ROWS, Canvas
from rig.camera.colour import ColourReader
from rig.camera.geometry import Geometry
from rig.camera.lattice import snap
from rig.camera.locator import find, yellow_on_top
from rig.camera.mono import MonoReader
from rig.camera.palette import PLAIN_PALETTE, palette_of
from rig.camera.raster import Array
from rig.camera.reading import Reader, Reading, gaps, turned, with_gaps
from rig.core.errors import BadInput
from rig.core.screen import Format, Screen
from rig.panels import PanelSpec

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_STRAYING = 0.2  # what a pixel's distance from the corners adds to a reading's misfit, as a share
_WRONG_KIND = 1.5  # pixels of straying that it counts as, to take one colour for two or two for one
_RIVAL = 1.3  # times the best misfit, within which another reading disputes it
_TIED = 1.08  # the same for one that differs on whether the panel has two colours, with straying counted in
_MANY_GAPS = 40  # unreadable pixels, past which rival readings have a say
_ON_THE_CORNERS = 0.5  # panel pixels


@dataclass(frozen=True, eq=False)
class Acquisition:
    panel: PanelSpec
    corners: Array | None = None
    hints: Sequence[Screen] = ()

    def __post_init__(self) -> None:
        for hint in self.hints:
            if (hint.width, hint.height) != (self.panel.width, self.panel.height):
                raise BadInput(
                    f"the screen to look for is {hint.width}x{hint.height}, "
                    f"but the {self.panel.type} panel is {self.panel.width}x{self.panel.height}"
                )
        if self.corners is not None and not self._sound(self.corners):
            raise BadInput("the corners are not those of a panel: give x,y of the top left one, then go clockwise")

    def _sound(self, corners: Array) -> bool:
        if corners.shape != (4, 2) or not np.isfinite(corners).all():
            return False
        return Geometry.from_corners(self.canvases[0], corners).plausible

    @property
    def mono(self) -> bool:
        return self.panel.format is Format.MONO

    @property
    def canvases(self) -> list[Canvas]:
        two_colours = self.mono and self.panel.height == 4 * TOP_ROWS
        return [Canvas(self.panel.width, self.panel.height, split) for split in (False, True)[: 1 + two_colours]]

    def unturned(self) -> "Acquisition":
        """The same for a mono panel's glass as it was made, where `[panel] turn` says that the picture lies turned."""
        panel, quarters = self.panel, self.panel.turn // 90
        width, height = (panel.height, panel.width) if quarters % 2 else (panel.width, panel.height)
        corners = None if self.corners is None else np.roll(self.corners, quarters, axis=0)
        hints = [turned(hint, -quarters) for hint in self.hints]
        return Acquisition(replace(panel, width=width, height=height, turn=0), corners, hints)

    def new_reader(self) -> Reader:
        if self.mono:
            return MonoReader()
        return ColourReader(palette_of(self.hints) if self.hints else PLAIN_PALETTE, self.panel.cell)

    def read(self, picture: Array, *, thorough: bool = True) -> Reading | None:
        """The best reading, or None if there are no corners and no hint is found."""
        reader = self.new_reader()
        if found := find(picture, self.hints, self.canvases, self.corners, thorough=thorough):
            taught, geometry = reader.learn(picture, *found)
            # A hint gives a colour panel its white balance too. A mono panel is read knowing only where it lies.
            if not isinstance(taught, ColourReader):
                return reader.read(picture, geometry)
            if taught.plausible:  # or else something other than the panel was taken for it
                return taught.read(picture, geometry)
        if self.corners is None:
            return None
        if isinstance(reader, ColourReader) and not self.hints:
            reader = reader.without_blends(picture, Geometry.from_corners(self.canvases[0], self.corners))
        ranked = []
        for strayed, reading in self._from_corners(picture, reader, self.corners):
            if not reading.advice and strayed < _ON_THE_CORNERS:
                return reading
            ranked.append((reading.misfit * (1 + _STRAYING * np.sqrt(strayed)), reading))
        return _best_of(sorted(ranked, key=lambda each: each[0]))

    def _from_corners(self, picture: Array, reader: Reader, corners: Array) -> Iterator[tuple[float, Reading]]:
        """Readings, the likeliest first, each with how far it strays from the corners and from the panel's colours."""
        for snapped, canvas in product((False, True), self.canvases):
            start = Geometry.from_corners(canvas, corners)
            reading = reader.read(picture, snap(picture, start) if snapped else start)
            lit = reading.screen.lit()
            wrong_kind = len(self.canvases) > 1 and canvas.split != yellow_on_top(picture, reading.geometry, lit)
            yield reading.geometry.distance(start, lit) + _WRONG_KIND * wrong_kind, reading


def _best_of(ranked: list[tuple[float, Reading]]) -> Reading:
    """Heavy bloom can make a grid that is out by half a pixel fit as well as the true one. Then neither is trusted."""
    (least, best), *rivals = ranked
    screen = best.screen
    for score, rival in rivals if gaps(screen).sum() > _MANY_GAPS else ():
        same_kind = rival.geometry.canvas == best.geometry.canvas
        if score < _TIED * least or (same_kind and rival.misfit < _RIVAL * best.misfit):
            screen = with_gaps(screen, gaps(screen) | gaps(rival.screen) | screen.differences(rival.screen))
    return replace(best, screen=screen)
