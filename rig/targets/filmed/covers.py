"""Tells something in front of the glass from a fault behind it, so that a finger is not blamed on the panel."""

import cv2
import numpy as np

from rig.camera import Calibration
from rig.camera.raster import Array, grow
from rig.camera.reading import gaps
from rig.core.causes import likely_cause
from rig.core.screen import Format, Screen

_NEAR = 3  # panel pixels
_LEAST_HIDDEN = 3  # pixels
_PALER = 20  # grey levels
_BLIND = (
    "the camera sees no picture, and does not recognise what lies round the panel. Uncover it; "
    "if nothing covers it, the panel may be dark: light the room, and calibrate again"
)
_COVERED = "something seems to cover part of the panel, or to be reflected in it: clear the view"


def cover(calibration: Calibration, picture: Array, glass: Screen, sent: Screen) -> str | None:
    """Advice, if a cover would explain every pixel of `glass` that differs. That never makes a pass."""
    wrong, unread = glass.differences(sent), gaps(glass)
    if not wrong.any():
        return None
    read = glass.rgb()[~unread]
    if (read == read[0]).all() and calibration.surroundings.follow(picture, calibration.geometry) is None:
        return _BLIND
    if likely_cause(sent, glass):
        return None
    # A cover's rim is unreadable, and its dark parts are paler than the glass.
    suspect = unread.copy()
    if glass.format is Format.MONO and glass.lit().any() and wrong.sum() >= _LEAST_HIDDEN:
        view = calibration.geometry.view(picture, 1, grey=False).max(axis=2)
        floor = calibration.geometry.canvas.pick(cv2.erode(view, np.ones((3, 3), np.uint8)))
        suspect |= wrong & ~glass.lit() & (floor > np.median(floor[glass.lit()]) + _PALER)
    _, patches = cv2.connectedComponents(grow(wrong | unread, _NEAR).view(np.uint8))
    return _COVERED if np.isin(patches[wrong], patches[suspect]).all() else None
