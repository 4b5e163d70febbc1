"""A board with a camera pointed at its panel."""

import random
from contextlib import suppress
from pathlib import Path

from rig.camera import Calibration, Sighting
from rig.camera.colour import ColourReader
from rig.core.errors import BadInput, CannotRun, CannotSee
from rig.core.screen import Screen
from rig.core.target import Sight, Target
from rig.core.trace import Held, Settings, Span
from rig.link.pattern import Colour, Pattern
from rig.project.games import Project
from rig.targets.filmed.calibrating import calibrate
from rig.targets.filmed.camera import Camera
from rig.targets.filmed.eye import Eye
from rig.targets.filmed.palette import MONO, by_brightness, colours_in, game_colours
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
        self.wrapped = board
        self.origin = board.origin._replace(detail=f"{board.origin.detail}, seen by {camera.name}")
        self._eye: Eye | None = None
        self._notes: set[str] = set()
        self._rng = random.Random(0)

    def calibrate(self, turn: int = 0) -> Eye:
        """Fit the camera afresh. The result is saved only once it has been proved."""
        colours = game_colours(self._project, self.board)
        self.board.reset(self._project.game.seeds[0], {})
        self._eye = calibrate(self.camera, self._show, self._project.config.panel, colours, turn)
        self._eye.calibration.save(self.saved)
        return self._eye

    def reset(self, seed: int, settings: Settings) -> None:
        """A pattern comes first. It times the camera, and leaves no earlier picture to be taken for the first one."""
        with suppress(BadInput):  # none is saved, or none that this version can read
            self._eye = self._eye or Eye(self.camera, Calibration.load(self.saved))
        if self._eye:
            self.board.reset(seed, settings)
            darkest, *_, brightest = self._colours
            self._eye.prove(self._show(Pattern(self._rng.randrange(256), 1, (darkest, brightest))))
        else:
            self.calibrate()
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
        is_right = expected is None or all(view == expected for view in sight.views.values())
        photo = None
        if self._sighting is None or sent != self._sent:
            try:
                self._sent, self._sighting = sent, self._see(sent)
            except CannotSee:
                if is_right:
                    raise
                return sight  # a fault further in is plain without the glass
            photo = None if is_right and self._sighting.screen.shows(sent) else self._sighting.photo()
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
        return by_brightness((red, green, blue) for blue, green, red in reader.palette.tolist())

    def _see(self, sent: Screen) -> Sighting:
        assert self._eye, "reset comes first"
        # A colour that the calibration lacks would be read as the nearest that it has, and blamed on the panel.
        if self._colours != MONO and (strange := colours_in(sent).difference(self._colours)):
            raise CannotSee(
                f"the screen holds the colour {min(strange)}, which the camera was not calibrated on: "
                "add a trace that shows it early to the game's suite, and calibrate again"
            )
        return self._eye.see(sent)

    def _show(self, pattern: Pattern) -> Screen:
        screen = pattern.screen(*self._project.game.size)
        if isinstance(self.board, LinkedBoard) and self.board.show(pattern):
            return screen
        if not isinstance(self.camera, SimulatedCamera):
            raise CannotRun(_CANNOT_SEND)
        self.camera.put(screen)
        self._notes.add("the test patterns went straight to the simulated panel; for a real camera, RigLink shows them")
        return screen
