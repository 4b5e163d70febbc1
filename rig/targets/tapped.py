"""A linked board whose display bus can be watched too, as in an emulator."""

from collections import deque
from typing import Protocol

from serial import SerialBase

from rig.core.errors import DeviceLost
from rig.core.screen import Screen
from rig.core.target import Origin, Sight
from rig.core.trace import NONE, Held, Settings, Span
from rig.link.pattern import Pattern
from rig.project.games import Project
from rig.targets.linked import LinkedBoard


class Tap(Protocol):
    def screens(self) -> list[Screen]:
        """What the panel showed at the end of each tick that has ended since the last call."""

    def notes(self) -> list[str]: ...


class TappedBoard(LinkedBoard):
    """The board ends a run when its RAM changes. If the panel changed earlier, the run is handed over in parts."""

    def __init__(self, port: SerialBase, tap: Tap, project: Project, origin: Origin, dumps: bool = False) -> None:
        super().__init__(port, project, origin, dumps)
        self.tap = tap
        self._ahead: deque[Screen] = deque()  # the panel on ticks that have been run and not yet handed over
        self._held = NONE

    def reset(self, seed: int, settings: Settings) -> None:
        super().reset(seed, settings)
        self._ahead.clear()
        self._panel = self.tap.screens()[-1]

    def advance(self, held: Held, ticks: int) -> int:
        if not self._ahead:
            self._collect(super().advance(held, ticks))
        return self._hand_over()

    def follow(self) -> Span | None:
        if not self._ahead and (span := super().follow()):
            self._held = span[0]
            self._collect(span[1])
        return self._held, self._hand_over()

    def look(self, expected: Screen | None) -> Sight:
        sight = Sight(self._views) if self._ahead else super().look(expected or self._panel)
        return sight._replace(views={**sight.views, "bus": self._panel}) if sight.views else sight

    def show(self, pattern: Pattern) -> bool:
        if shown := super().show(pattern):
            self._panel = self.tap.screens()[-1]
        return shown

    def notes(self) -> list[str]:
        return self.tap.notes()

    def _collect(self, ticks: int) -> None:
        self._ahead.extend(self.tap.screens())
        if len(self._ahead) != ticks:
            raise DeviceLost(f"the board says that it ran {ticks} ticks, and {len(self._ahead)} were seen to end")

    def _hand_over(self) -> int:
        before, waiting = self._panel, len(self._ahead)
        while self._ahead and (self._panel is before or self._panel == before):
            self._panel = self._ahead.popleft()
        return waiting - len(self._ahead)
