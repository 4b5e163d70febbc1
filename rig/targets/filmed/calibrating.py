"""Fits a camera to a panel from test patterns, without taking a fault of the panel for the camera's point of view."""

from collections.abc import Callable

import numpy as np

from rig.camera import Calibration
from rig.camera.footage import jpeg
from rig.core.errors import CannotSee
from rig.link.pattern import Colour, Pattern
from rig.project.config import PanelSpec
from rig.targets.filmed.camera import Camera, photograph
from rig.targets.filmed.eye import MANY_FRAMES, PATIENCE, Eye

Show = Callable[[Pattern], None]

_NOT_FOUND = (
    "no test pattern is in view. If the panel is dark, check its power, its address and its set-up commands; "
    "if not, point the camera at it, close enough for 3 of its pixels to each of the panel's, and focus"
)


def calibrate(camera: Camera, show: Show, panel: PanelSpec, colours: tuple[Colour, ...], turn: int = 0) -> Eye:
    """`turn` is how many degrees clockwise the user says that the panel is turned in the camera's picture."""
    shots = []
    for seed, grain in enumerate((2, 1, 0)):
        show(pattern := Pattern(seed, grain, colours))
        shots.append((pattern.screen(panel.width, panel.height), photograph(camera, PATIENCE, MANY_FRAMES)))
    try:
        calibration = Calibration.fit(panel, shots)
    except CannotSee as error:
        raise CannotSee(_NOT_FOUND, error.photo) from None
    across, down = np.subtract(*calibration.geometry.corners[[1, 0]])
    if (seen := round(np.degrees(np.arctan2(down, across)) / 90) % 4 * 90) != turn:
        raise CannotSee(
            f"the camera sees the picture turned by {seen} degrees, not {turn}. If the camera is upright, the panel is "
            f"set up wrongly: check its scan direction. If the camera is what is turned, calibrate with --turn {seen}",
            jpeg(shots[0][1], calibration.geometry),
        )
    eye, unused = Eye(camera, calibration), Pattern(len(shots), 0, colours)
    for pattern in (unused, unused.opposite()):
        show(pattern)
        eye.prove(pattern.screen(panel.width, panel.height))
    return eye
