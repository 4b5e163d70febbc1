"""What holds for firmware that knows nothing of the rig, whether it runs on an emulated chip or as a host build."""

import codecs
from abc import abstractmethod
from collections.abc import Iterable, Iterator

from rig.circuit.presses import Unread
from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.core.game import Game
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target, Timing
from rig.core.trace import NONE, Held, Settings
from rig.targets.wired import WiredBoard

# In seconds of board time.
LONGEST_PASS = 30
LONGEST_BOOT = 10

USE_SLICES = 'If it is meant to take so long, give it fixed slices of time with tick = "20 ms" in rig.toml'
_QUOTED = 200  # characters
_UNTIMED = (0, 0, 0, 0)  # a number of ticks, their length, and the most in one of them: in all, and at work


class UnchangedTarget(Target):
    """docs/ticks.md says what a tick is. A subclass runs them, and sets `_sight` at the end of each."""

    def __init__(self, board: WiredBoard, game: Game, origin: Origin) -> None:
        self._wired, self._game, self.origin = board, game, origin
        self._sight, self._held = Sight({}), NONE
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")  # a character may span two ticks
        self._error: RigError | None = None
        self._timed = _UNTIMED  # the ticks since the last look

    def advance(self, held: Held, ticks: int) -> int:
        if self._error:
            raise self._error
        if held != self._held:
            self._press(held)
        board, before, ran = self._wired, self._sight, 0
        board.is_still = False  # a test may have touched a part
        count, total, longest, busiest = self._timed
        try:
            for length, work in self._ticks(ticks):
                ran, total = ran + 1, total + length
                if length > longest:
                    longest = length
                if work > busiest:
                    busiest = work
                if self._sight is not before or board.serial:
                    break
        except RigError as error:
            if not ran:
                raise
            self._error = error  # it waits for the next call, so that the good ticks before it are counted
        self._timed = count + ran, total, longest, busiest
        return ran

    def look(self, expected: Screen | None = None) -> Sight:
        serial, log = self._wired.serial, ""
        if serial:
            log = self._decoder.decode(serial)
            serial.clear()
        timing, self._timed = self._timing(*self._timed) if self._timed[0] else None, _UNTIMED
        views, events, _, photo, clock_ms, _, flicker, dark = self._sight
        return Sight(views, events, log, photo, clock_ms, timing, flicker, dark)

    def _press(self, held: Held) -> None:
        if held and not any(part.buttons for part in self._wired.circuit.parts):
            raise CannotRun("the buttons' pins are not known: list them under [buttons] in rig.toml")
        self._held = held
        self._wired.press(held)

    def _forget_ticks(self) -> None:
        """Call before a boot."""
        self._error, self._timed = None, _UNTIMED
        self._decoder.reset()

    @abstractmethod
    def _ticks(self, most: int) -> Iterator[tuple[int, int]]:
        """Run up to this many. After each, yield its length and how much of that was work, in any one unit."""

    @abstractmethod
    def _timing(self, count: int, total: int, longest: int, busiest: int) -> Timing | None:
        """What so many ticks, timed in that unit, come to."""


def refuse_settings(game: Game, settings: Settings) -> None:
    if changed := [name for name, value in settings.items() if value != game.defaults.get(name)]:
        raise CannotRun(
            f"this firmware has no RigLink, so the setting {changed[0]!r} cannot reach it: "
            "it can only play traces with default settings"
        )


def check_unread(buttons: Iterable[Unread]) -> None:
    for button in buttons:
        if button.miswired:
            raise DeviceFault(button.message)


def unread_notes(buttons: Iterable[Unread]) -> list[str]:
    return [button.message for button in buttons if not button.miswired]


def last_words(serial: bytearray) -> str:
    """The last line that was printed, as a sentence to add to a message."""
    printed = serial.decode(errors="replace").strip().splitlines()
    return f". It last printed {printed[-1][:_QUOTED]!r}" if printed else ""
