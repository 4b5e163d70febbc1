"""Reads a panel's pixels from photos, videos and camera frames. Needs OpenCV."""

from rig.camera.calibration import Calibration
from rig.camera.decoding import decode, watch
from rig.camera.settle import Sighting

__all__ = ["Calibration", "Sighting", "decode", "watch"]
