"""Fits a camera to a panel from test patterns, without taking a fault of the panel for the camera's point of view."""

from collections.abc import Callable

import numpy as np

from rig.camera import Calibration
from rig.camera.colour import ColourReader
from rig.camera.footage import jpeg
from rig.camera.raster import Array
from rig.core.errors import CannotSee, DeviceFault
from rig.core.screen import Screen
from rig.link.pattern import Colour, Pattern
from rig.panels import PanelSpec
from rig.targets.filmed.camera import Camera, photograph
from rig.targets.filmed.eye import MANY_FRAMES, PATIENCE, Eye
from rig.targets.filmed.palette import MONO

# The grains of the patterns to fit on, and of the one to prove on. Colours are measured well inside large blocks.
_MONO_GRAINS, _COLOUR_GRAINS = (2, 1, 0, 0), (2, 2, 1, 1)
_TINTED = 32  # how far red and blue must differ in a colour, for a swap of the two to show
_NOT_FOUND = (
    "no test pattern is in view. If the panel is dark, check its power, its address and its set-up commands; "
    "if not, point the camera at it, close enough for 3 of its pixels to each of the panel's, and focus"
)


def calibrate(
    camera: Camera, show: Callable[[Pattern], Screen], panel: PanelSpec, colours: tuple[Colour, ...], turn: int = 0
) -> Eye:
    """`turn` is how many degrees clockwise the user says that the panel is turned in the camera's picture."""
    grains = _MONO_GRAINS if colours == MONO else _COLOUR_GRAINS
    *patterns, unused = (Pattern(seed, grain, colours) for seed, grain in enumerate(grains))
    shots = [(show(pattern), photograph(camera, PATIENCE, MANY_FRAMES)) for pattern in patterns]
    calibration = _fit(panel, shots)
    photo = jpeg(shots[0][1], calibration.geometry)
    across, down = np.subtract(*calibration.geometry.corners[[1, 0]])
    if (seen := round(np.degrees(np.arctan2(down, across)) / 90) % 4 * 90) != turn:
        raise CannotSee(
            f"the camera sees the picture turned by {seen} degrees, not {turn}. If the camera is upright, the panel is "
            f"set up wrongly: check its scan direction. If the camera is turned, use `rig calibrate --turn {seen}`",
            photo,
        )
    if _red_and_blue_are_swapped(calibration):
        raise DeviceFault(
            "on a test pattern, the glass has red and blue swapped: check the panel's colour order", photo
        )
    eye, ends = Eye(camera, calibration), (colours[0], colours[-1])
    for pair in (ends, ends[::-1]):  # so each pixel is seen both dark and bright
        eye.prove(show(unused._replace(colours=pair)))
    return eye


def _fit(panel: PanelSpec, shots: list[tuple[Screen, Array]]) -> Calibration:
    screen, picture = shots[0]
    try:
        return Calibration.fit(panel, shots)
    except CannotSee:
        try:
            Calibration.fit(panel, [(Screen.from_rgb(255 - screen.rgb()), picture)])
        except CannotSee:
            raise CannotSee(_NOT_FOUND, jpeg(picture)) from None
    raise DeviceFault("on a test pattern, the glass shows an inverted picture: check the panel's set-up", jpeg(picture))


def _red_and_blue_are_swapped(calibration: Calibration) -> bool:
    """The fit would take that for the camera's way of seeing colours."""
    reader = calibration.reader
    if not isinstance(reader, ColourReader) or reader.seen is None:
        return False
    sent, seen = (colours[:, 2].astype(float) - colours[:, 0] for colours in (reader.palette, reader.seen))
    return bool(np.ptp(sent) > _TINTED and np.cov(sent, seen)[0, 1] < 0)
