"""Reads the glass through a calibrated camera, whose frames show what was there a while ago."""

from contextlib import suppress

import cv2

from rig.camera import Calibration, Sighting
from rig.camera.raster import Array
from rig.camera.reading import gaps
from rig.core.compare import compare_screens
from rig.core.errors import CannotSee, DeviceFault
from rig.core.screen import Screen
from rig.core.verdict import Kind
from rig.targets.filmed.camera import Camera, photograph
from rig.targets.filmed.covers import cover

PATIENCE = 2.0  # seconds: the longest latency that is allowed for
MANY_FRAMES = 8

_FEW_FRAMES = 4
_MARGIN = 0.15  # seconds that are waited beyond the latency
_LAST_CHANCE = 8.0  # further seconds, before a panel is blamed for what may still be late frames
_LIKENESS = 0.5  # the correlation at which a frame is taken to show a pattern
_BEHIND = f"the camera is more than {PATIENCE:g} s behind: lower its resolution, or connect it by cable"
_UNSTEADY = (
    "the glass showed a wrong picture, and then the right one, while the board stood still: "
    "keep the view clear, and check the panel's wires and supply"
)


class Eye:
    """The board must stand still while it looks."""

    def __init__(self, camera: Camera, calibration: Calibration) -> None:
        self.camera, self.calibration = camera, calibration
        self.latency = 0.0  # seconds
        self.advice = ""  # what to change, if the last reading had unreadable pixels
        self._frames = _FEW_FRAMES
        self._last: Screen | None = None  # what a late frame would show, if that is known

    def prove(self, pattern: Screen) -> None:
        """Time how long a pattern that has just been shown takes to arrive, and raise unless it is read exactly."""
        self.latency, self._last = PATIENCE, None
        for seconds, frame in self.camera.film(0):
            if seconds > PATIENCE:
                break
            if self._shows(frame, pattern):
                self.latency, self._last = seconds, pattern
                break
        late = self._last is None
        sighting = self.see(pattern)
        if failure := compare_screens(0, pattern, sighting.screen, "glass", right="dump"):
            message, self.advice = f"on a test pattern, {failure.message}", ""
            if failure.kind is Kind.UNSEEN:
                raise CannotSee(f"{message}: {sighting.advice}", sighting.photo())
            raise DeviceFault(message, sighting.photo())
        if late:
            raise CannotSee(_BEHIND, sighting.photo())

    def see(self, sent: Screen) -> Sighting:
        """Read the glass, just after the board has `sent` it a screen. That decides no pixel.

        A reading that differs from it may be of late frames, so a second is taken when none can be. The second may put
        the first right only if lateness explains the first.
        """
        first = self._glance(self.latency + _MARGIN, self._frames)
        sighting = first if first and first.screen.shows(sent) else self._look_again(sent, first)
        self._last, self.advice = sighting.screen, sighting.advice
        return sighting

    def _look_again(self, sent: Screen, first: Sighting | None) -> Sighting:
        picture = photograph(self.camera, PATIENCE, MANY_FRAMES)
        second = self.calibration.read(picture)
        if not second.screen.shows(sent):
            if advice := cover(self.calibration, picture, second.screen, sent):
                raise CannotSee(advice, second.photo())
            maybe_late = self._may_be_late(second.screen, sent)
            if maybe_late and (third := self._glance(_LAST_CHANCE, self._frames)) and third.screen.shows(sent):
                raise CannotSee(_BEHIND, second.photo())
        elif first and first.screen.differences(sent).any():
            if not self._may_be_late(first.screen, sent):
                raise CannotSee(_UNSTEADY, first.photo())
            self.latency = min(2 * self.latency + _MARGIN, PATIENCE)
        else:
            self._frames = MANY_FRAMES
        return second

    def _may_be_late(self, glass: Screen, sent: Screen) -> bool:
        """Whether any of the latest change is missing from a reading."""
        return self._last is None or bool(self._last.differences(sent)[glass.differences(sent) | gaps(glass)].any())

    def _glance(self, delay: float, frames: int) -> Sighting | None:
        picture = photograph(self.camera, delay, frames)
        with suppress(CannotSee):
            return self.calibration.read(picture)
        return None

    def _shows(self, frame: Array, pattern: Screen) -> bool:
        geometry = self.calibration.geometry
        seen = geometry.canvas.pick(geometry.view(frame, 1))
        wanted = cv2.cvtColor(pattern.rgb(), cv2.COLOR_RGB2GRAY).astype("f4")
        return bool(cv2.matchTemplate(seen, wanted, cv2.TM_CCOEFF_NORMED)[0, 0] > _LIKENESS)
