"""What comes of reading one picture, and the advice when it is not enough."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rig.camera.geometry import Geometry
from rig.camera.raster import Array
from rig.core.screen import Format, Mask, Screen

ADVISED_SCALE = 3  # camera pixels to a panel pixel: from here, nearly all simulated photos of an OLED are exact
NYQUIST_SCALE = 2  # with fewer, the camera cannot resolve every edge
CLIPPED = 245  # the grey above which more light may not show: JPEG leaves clipped areas a little under 255
MAX_UNREADABLE = 1 / 3  # of the panel, past which a picture is refused: a choice, and no pixel depends on it

ABSENT = "no lit panel is in view: power it, uncover it, and point the camera at it"
CROPPED = "part of the panel is outside the picture: move the camera back, or centre it"
OVER_EXPOSED = "the panel is over-exposed, so its pixels run together: shorten the exposure, or light the room"
BLURRED = "the panel is blurred: focus on it, hold the camera still, and wipe the lens"
FAINT = "the panel is too faint against the noise: lengthen the exposure, or shade the glass"
ALIKE = "some pixels' colours cannot be told apart: move closer, focus, wipe and shade the glass, and compress less"
UNEXPLAINED = "too much of the picture fits none of the colours: clear the view, move closer, or give the corners"
TO_THE_CELL = "; or judge to the cell, with `cell` under [panel] in rig.toml"
LOST = "the panel was lost from view: keep all of it in the picture, uncovered, and move the camera gently"
BANDED = "scan bands black out the panel's rows: lengthen the exposure to 1/50 s or more, by dimming the room"
COVERED = "something covers the panel or is reflected in it: clear the view, wipe the glass, or tilt it from the light"


def too_small(geometry: Geometry) -> str:
    return (
        f"the panel is too small, at {geometry.resolution:.1f} camera pixels to each of its own: "
        f"move closer or raise the resolution, to get {ADVISED_SCALE} or more"
    )


@dataclass(frozen=True)
class Reading:
    screen: Screen
    geometry: Geometry  # as the picture refined it
    reader: Reader  # as the picture taught it
    misfit: float  # the grey levels left unexplained, by which readings of one picture are ranked
    advice: str = ""  # what to change; empty if every pixel was read
    refused: bool = False  # whether so much is in doubt that none of it can be trusted


class Reader(Protocol):
    """Reads one kind of panel, starting from what earlier pictures taught it about the camera."""

    @property
    def coloured(self) -> bool:
        """Whether it needs a picture's colours."""

    @property
    def step(self) -> float:
        """The least change in a view's levels that a changed pixel makes."""

    def read(self, picture: Array, geometry: Geometry, *, quick: bool = False) -> Reading:
        """Read a picture, given a geometry that is right to about a third of a panel pixel.

        A `quick` reading leaves unreadable the pixels that would take longer to decide.
        """

    def learn(self, picture: Array, geometry: Geometry, shown: Screen) -> tuple[Reader, Geometry]:
        """Fit the geometry and the camera to a picture of a known screen."""


def gaps(screen: Screen) -> Mask:
    """Which pixels are unreadable."""
    return np.zeros((screen.height, screen.width), bool) if screen.unreadable is None else screen.unreadable


def turned(screen: Screen, quarters: int) -> Screen:
    """A mono screen after so many quarter turns anticlockwise."""
    if not quarters:
        return screen
    return Screen.from_lit(*(np.rot90(each, quarters).copy() for each in (screen.lit(), gaps(screen))))


def with_gaps(screen: Screen, unreadable: Mask, filler: Screen | None = None) -> Screen:
    """A screen with other pixels unreadable. Those that were so before, and are not now, come from `filler`."""
    if filler and (screen.cell or filler.cell):  # two doubtful readings of a shade do not make a sure one
        screen, filler = min(screen, filler, key=lambda each: (gaps(each).sum(), -each.cell)), None
        unreadable = unreadable | gaps(screen)
    rgb = screen.rgb() if filler is None else np.where(gaps(screen)[..., None], filler.rgb(), screen.rgb())
    return (
        Screen.from_lit(rgb[..., 0] > 0, unreadable)
        if screen.format is Format.MONO
        else Screen.from_rgb(rgb, unreadable, screen.cell)
    )
