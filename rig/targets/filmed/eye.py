"""Reads the glass through a calibrated camera, whose frames show what was there a while ago."""

import cv2

from rig.camera import Calibration, Sighting
from rig.camera.geometry import Array
from rig.core.compare import compare_screens
from rig.core.errors import CannotSee, DeviceFault
from rig.core.screen import Screen
from rig.core.verdict import Kind
from rig.targets.filmed.camera import Camera, photograph

PATIENCE = 2.0  # seconds: the longest latency that is allowed for
MANY_FRAMES = 8

_FEW_FRAMES = 2
_MARGIN = 0.15  # seconds that are waited beyond the latency
_LIKENESS = 0.7  # the correlation at which a frame is taken to show a pattern
_UNSTEADY = (
    "the glass showed a wrong picture, and then the right one, while the board stood still: "
    "check the panel's wires and supply, and for flickering light"
)


class Eye:
    """The board must stand still while it looks."""

    def __init__(self, camera: Camera, calibration: Calibration) -> None:
        self.camera, self.calibration = camera, calibration
        self.latency = 0.0  # seconds: the longest seen
        self.advice = ""  # what to change, if the last reading had unreadable pixels
        self._frames = _FEW_FRAMES
        self._last: Screen | None = None

    def prove(self, pattern: Screen) -> None:
        """Time how long a pattern that has just been shown takes to arrive, and raise unless it is read exactly."""
        for seconds, frame in self.camera.film(0):
            if seconds > PATIENCE or self._shows(frame, pattern):
                break
        in_time = seconds <= PATIENCE
        self.latency = max(self.latency, seconds if in_time else 0)
        sighting = self.see(pattern)
        if failure := compare_screens(0, pattern, sighting.screen, "glass", right="dump"):
            raise self._unproven(failure.kind, f"on a test pattern, {failure.message}", sighting)
        if not in_time:
            raise CannotSee(
                f"the camera is more than {PATIENCE:g} s behind: lower its resolution, or use a cable", sighting.photo()
            )

    def see(self, sent: Screen) -> Sighting:
        """Read the glass, just after the board has `sent` it a screen. That decides no pixel.

        A reading that differs from it may be of a late frame, so a second is taken when no frame can be, and stands
        whatever it shows. It may be right after a wrong one only if lateness explains the wrong one.
        """
        first = None
        try:
            first = self._read(self.latency + _MARGIN, self._frames)
        except CannotSee:
            self._frames = MANY_FRAMES
        sighting = first if first and first.screen == sent else self._read(PATIENCE, MANY_FRAMES)
        if first and sighting is not first and sighting.screen == sent:
            self._excuse(first, sent)
        self._last, self.advice = sighting.screen, sighting.advice
        return sighting

    def _excuse(self, first: Sighting, sent: Screen) -> None:
        wrong = first.screen.differences(sent)
        if self._last and (wrong & ~self._last.differences(sent)).any():
            raise CannotSee(_UNSTEADY, first.photo())
        if wrong.any():
            self.latency = min(2 * self.latency + _MARGIN, PATIENCE)
        else:
            self._frames = min(2 * self._frames, MANY_FRAMES)

    def _read(self, delay: float, frames: int) -> Sighting:
        return self.calibration.read(photograph(self.camera, delay, frames))

    def _shows(self, frame: Array, pattern: Screen) -> bool:
        geometry = self.calibration.geometry
        seen = geometry.canvas.pick(geometry.view(frame, 1))
        wanted = cv2.cvtColor(pattern.rgb(), cv2.COLOR_RGB2GRAY).astype("f4")
        return bool(cv2.matchTemplate(seen, wanted, cv2.TM_CCOEFF_NORMED)[0, 0] > _LIKENESS)

    @staticmethod
    def _unproven(kind: Kind, message: str, sighting: Sighting) -> Exception:
        if kind is Kind.UNSEEN:
            return CannotSee(f"{message}: {sighting.advice}", sighting.photo())
        return DeviceFault(message)
