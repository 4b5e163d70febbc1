"""A board with a camera pointed at its panel."""

import os
import random
from pathlib import Path

from rig.camera import Calibration, Sighting
from rig.camera.colour import ColourReader
from rig.core.errors import CannotRun, CannotSee
from rig.core.screen import Screen
from rig.core.target import Sight, Target
from rig.core.trace import Held, Settings, Span
from rig.link.pattern import Colour, Pattern
from rig.project.games import Project
from rig.targets.filmed.calibrating import calibrate
from rig.targets.filmed.camera import Camera
from rig.targets.filmed.eye import Eye
from rig.targets.filmed.palette import MONO, colours_in, game_colours
from rig.targets.filmed.simulated import SimulatedCamera
from rig.targets.linked import LinkedBoard

_CANNOT_SEND = (
    "a camera needs test patterns, and the firmware has no way to show them: give RIGLINK_SCREEN a fifth argument "
    "that sends the whole framebuffer to the panel, such as display.display()"
)


class FilmedTarget(Target):
    """Adds the view "glass" to each new screen. `saved` is the calibration's file, which is made if it is missing."""

    def __init__(self, board: Target, project: Project, camera: Camera, saved: Path) -> None:
        self.board, self.camera, self.saved, self._project = board, camera, saved, project
        self.origin = board.origin._replace(detail=f"{board.origin.detail}, seen by {camera.name}")
        self._eye: Eye | None = None
        self._notes: set[str] = set()
        self._rng = random.Random(0)

    def calibrate(self, turn: int = 0) -> Eye:
        """Fit the camera afresh. The result is saved only once it has been proved."""
        colours = game_colours(self._project, self.board)
        self.board.reset(self._project.game.seeds[0], {})
        self._eye = calibrate(self.camera, self._show, self._project.config.panel, colours, turn)
        self.saved.parent.mkdir(parents=True, exist_ok=True)
        self._eye.calibration.save(partial := self.saved.with_suffix(f".{os.getpid()}"))
        partial.replace(self.saved)
        return self._eye

    def reset(self, seed: int, settings: Settings) -> None:
        """A pattern comes first. It times the camera, and leaves no earlier picture to be taken for the first one."""
        if not self._eye and not self.saved.exists():
            self.calibrate()
        else:
            self._eye = self._eye or Eye(self.camera, Calibration.load(self.saved))
            self.board.reset(seed, settings)
            self._show(pattern := Pattern(self._rng.randrange(16, 256), 2, self._colours))
            self._eye.prove(pattern.screen(*self._project.game.size))
        self.board.reset(seed, settings)
        self._sent: Screen | None = None
        self._sighting: Sighting | None = None

    def advance(self, held: Held, ticks: int) -> int:
        return self.board.advance(held, ticks)

    def follow(self) -> Span | None:
        return self.board.follow()

    def look(self, expected: Screen | None) -> Sight:
        sight = self.board.look(expected)
        if (sent := sight.screen) is None:
            return sight
        assert self._eye, "reset comes first"
        photo = None
        if self._sighting is None or sent != self._sent:
            if expected is None or sent == expected:
                self._check_colours(sent)
            self._sent, self._sighting = sent, self._eye.see(sent)
            if self._sighting.screen != sent or (expected and any(view != expected for view in sight.views.values())):
                photo = self._sighting.photo()
        return sight._replace(views={**sight.views, "glass": self._sighting.screen}, photo=photo)

    def notes(self) -> list[str]:
        notes = [*self.board.notes(), *self._notes]
        if self._eye and self._eye.advice:
            notes.append(self._eye.advice)
        return notes

    def close(self) -> None:
        try:
            self.camera.close()
        finally:
            self.board.close()

    @property
    def _colours(self) -> tuple[Colour, ...]:
        reader = self._eye and self._eye.calibration.reader
        if not isinstance(reader, ColourReader):
            return MONO
        return tuple(sorted(((red, green, blue) for blue, green, red in reader.palette.tolist()), key=sum))

    def _check_colours(self, screen: Screen) -> None:
        """A colour that the calibration lacks would be read as the nearest that it has, and blamed on the panel."""
        if self._colours != MONO and (strange := colours_in(screen).difference(self._colours)):
            raise CannotSee(
                f"the screen holds the colour {min(strange)}, which the camera was not calibrated on: "
                "add a trace that shows it early to the game's suite, and calibrate again"
            )

    def _show(self, pattern: Pattern) -> None:
        if isinstance(self.board, LinkedBoard) and self.board.show(pattern):
            return
        if not isinstance(self.camera, SimulatedCamera):
            raise CannotRun(_CANNOT_SEND)
        self.camera.put(pattern.screen(*self._project.game.size))
        self._notes.add("the test patterns went straight to the simulated panel; for a real camera, RigLink shows them")
