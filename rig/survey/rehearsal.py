"""Plans a first test. Each input is tried, and is kept only if the screen would have been otherwise without it."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from rig.core.controls import Control
from rig.core.game import Game
from rig.core.screen import Screen
from rig.parts.ds1307 import TIME
from rig.survey.pace import Pace
from rig.survey.script import DARKNESS, Script

# In seconds of board time.
_FIRST_DARKNESS = 10.0
_LATER = 1.1
_LONG_PRESS = 2.1
_SLOW_EFFECT = 0.8  # as when a snake turns only on its next step
_SENSOR = 2.5  # firmware asks a DHT only every 2 s

_TIME_FOR_TRIALS = 3.0  # seconds of the computer's work. Slow firmware then has the rest of its inputs used untried
_CLICKS = 2
_ROUNDS = 3  # an input may have been ignored only because another had yet to start the game


class _Move(NamedTuple):
    """A press of this length, or a control that is given a value and then this long to take effect."""

    name: str
    seconds: float
    value: float | None = None


class _Effect(NamedTuple):
    """How a move changes the screen."""

    only_while_held: bool = False
    is_slow: bool = False


class Rehearsal:
    def __init__(self, script: Script, pace: Pace) -> None:
        self._script, self._pace = script, pace
        self._untouched: dict[float, list[Screen | None]] = {}  # what comes with no input, by the length of a move
        self._deadline = time.process_time() + _TIME_FOR_TRIALS

    def play(self) -> list[str]:
        """Write the script. Returns the inputs that were not seen to change the screen."""
        script, game = self._script, self._script.session.game
        self._open(game)
        waiting = dict(_moves(game, self._pace.hold))
        for _ in range(_ROUNDS):
            if not self._use_each(waiting):
                break
        if self._use_each(waiting, fallbacks=True):
            self._use_each(waiting)
        if game.buttons:
            self._look_after(_LATER, "later")
        script.write_wait()
        return [move.name for move in waiting]

    def _open(self, game: Game) -> None:
        script = self._script
        script.settle(DARKNESS if game.buttons else _FIRST_DARKNESS)
        script.golden("first-screen")
        if not self._pace.by_loop and self._pace.splash > script.session.seconds:
            self._look_after(self._pace.splash - script.session.seconds, "started")
        for name in () if game.buttons else ("later", "later-still"):
            self._look_after(_LATER, name)

    def _use_each(self, waiting: dict[_Move, _Move], *, fallbacks: bool = False) -> bool:
        """Take out of `waiting` the moves that could be used, and say whether there were any."""
        used = [move for move, fallback in waiting.items() if self._use(fallback if fallbacks else move)]
        for move in used:
            del waiting[move]
        return bool(used)

    def _use(self, move: _Move) -> bool:
        """Add a move to the script if it changes what is shown, and say whether it does."""
        script = self._script
        if not (effect := self._try(move) if time.process_time() < self._deadline else _Effect()):
            return False
        self._untouched.clear()
        self._begin(move)
        if move.value is None:
            if effect.only_while_held:
                script.golden(f"holding-{move.name}")
            script.release()
        verb = "set" if move.value is not None and move.name in script.session.game.buttons else "after"
        self._look_after(self._pace.hold + (_SLOW_EFFECT if effect.is_slow else 0), f"{verb}-{move.name}")
        return True

    def _try(self, move: _Move) -> _Effect | None:
        script = self._script
        if move.seconds not in self._untouched:
            with script.trial():
                self._untouched[move.seconds] = self._pictures(_Move("", move.seconds))
        with script.trial():
            pictures = self._pictures(move)
        during, soon, late = (a != b for a, b in zip(pictures, self._untouched[move.seconds], strict=True))
        if not (during or soon or late):
            return None
        return _Effect(only_while_held=during and pictures[0] != pictures[1], is_slow=not (during or soon))

    def _pictures(self, move: _Move) -> list[Screen | None]:
        """At the end of a move, soon after, and later. There is none once the firmware has crashed."""
        script, pictures = self._script, []
        self._begin(move)
        for seconds in (0, self._pace.hold, _SLOW_EFFECT):
            script.wait(seconds)
            pictures.append(None if script.session.stopped else script.picture())
            script.release()
        return pictures

    def _begin(self, move: _Move) -> None:
        if move.value is not None:
            self._script.set(move.name, move.value)
        elif move.name:
            self._script.hold(move.name)
        self._script.wait(move.seconds)

    def _look_after(self, seconds: float, golden: str) -> None:
        self._script.wait(seconds)
        self._script.settle()
        self._script.golden(golden)


def _moves(game: Game, hold: float) -> Iterator[tuple[_Move, _Move]]:
    """For each input, the usual move and one to fall back on: a long press, or a turn the other way."""
    for button in game.buttons:
        yield _Move(button, hold), _Move(button, hold + _LONG_PRESS)
    for name, control in game.controls.items():
        if control.high != TIME.high:
            seconds = _SENSOR if name.endswith(("temperature", "humidity")) else hold
            ends = (control.low, control.high) if control.initial == control.high else (control.high, control.low)
            yield _Move(name, seconds, _towards(control, ends[0])), _Move(name, seconds, _towards(control, ends[1]))


def _towards(control: Control, end: float) -> float:
    if control.travels:
        return control.initial + (_CLICKS if end > control.initial else -_CLICKS)
    return end if control.is_whole else round((control.initial + 3 * end) / 4, 1)
