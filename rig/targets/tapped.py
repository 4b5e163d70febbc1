"""A linked board whose buses are watched from outside, as in an emulator."""

from collections import deque
from typing import Protocol

from serial import SerialBase

from rig.core.errors import DeviceLost
from rig.core.screen import Format, Screen
from rig.core.target import Origin, Sight
from rig.core.trace import NONE, Held, Span
from rig.link.pattern import Pattern
from rig.project.games import Project
from rig.targets.linked import LinkedBoard


class Tap(Protocol):
    """Its panel starts afresh at each boot, so that no picture from before can stand in for one never sent."""

    def sights(self) -> list[Sight]:
        """What the circuit showed at the end of each tick that has ended since the last call."""

    def notes(self) -> list[str]: ...


class TappedBoard(LinkedBoard):
    """The board ends a run when its RAM changes. If the panel changed earlier, the run is handed over in parts."""

    def __init__(self, port: SerialBase, tap: Tap, project: Project, origin: Origin, dumps: bool = False) -> None:
        super().__init__(port, project, origin, dumps)
        self.tap = tap
        self._ahead: deque[Sight] = deque()  # of ticks that have been run and not yet handed over
        self._held, self._outside = NONE, Sight({})
        width, height = project.game.size
        self._blank = Screen(width, height, Format.MONO, bytes(Format.MONO.size(width, height)))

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
        outside = self._outside
        panel = outside.views.get("bus", self._blank)
        if self._ahead:
            inside = Sight({"dump": self._dump} if self._dump else {})
        else:
            self._dumped_screen(expected, panel)
            inside = super().look(None)
        views = {**inside.views, "bus": panel} if inside.views else {}
        events = inside.events + outside.events
        return Sight(views, events, inside.log, None, inside.clock_ms, inside.timing, outside.flicker, outside.dark)

    def show(self, pattern: Pattern) -> bool:
        if shown := super().show(pattern):
            self._outside = self.tap.sights()[-1]
        return shown

    def notes(self) -> list[str]:
        return super().notes() + self.tap.notes()

    def _boot(self, held: Held) -> None:
        self._ahead.clear()
        super()._boot(held)
        self._outside = self.tap.sights()[-1]

    def _collect(self, ticks: int) -> None:
        self._ahead.extend(self.tap.sights())
        if len(self._ahead) != ticks:
            raise DeviceLost(f"the board says that it ran {ticks} ticks, and {len(self._ahead)} were seen to end")

    def _hand_over(self) -> int:
        """Take ticks up to the first on which there is something new to see."""
        ahead, waiting = self._ahead, len(self._ahead)
        before = self._outside
        while ahead:
            self._outside = sight = ahead.popleft()
            if sight.events or sight.flicker or (sight is not before and sight.views != before.views):
                break
        return waiting - len(ahead)
