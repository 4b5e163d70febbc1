"""Carries out a scenario's steps on a session whose ticks are milliseconds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rig.core import fields
from rig.core.capabilities import HasParts, panels_now, required
from rig.core.compare import compare_screens
from rig.core.errors import BadInput, CannotRun, unknown
from rig.core.game import Game
from rig.core.pictures import save_png
from rig.core.screen import Screen
from rig.core.session import Moment, Observer, Session
from rig.core.target import Target
from rig.core.trace import NONE, Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.parts import PARTS
from rig.wokwi.diagram import terminal
from rig.wokwi.nets import Rail
from rig.wokwi.scenario import Delay, ExpectPin, SetControl, Step, TakeScreenshot, WaitSerial, WriteSerial
from rig.wokwi.screenshots import read_screenshot
from rig.wokwi.tables import Translation

TICK_MS = 1
WAIT_SECONDS = 30  # for serial output; wokwi-cli gives a whole run as long

_QUOTED = 200  # characters
_LINES_SEARCHED = 50

Looked = Callable[[Screen], None]  # is given the panels, each time that a step looks at one


def probe_name(pin: int) -> str:
    return f"level of pin {pin}"


def probed_pins(steps: Sequence[Step], diagram: Translation) -> set[int]:
    """Those of the board whose levels the steps ask for. Raises for a step that names no part of the diagram."""
    parts, pins = diagram.nets.diagram.parts, set()
    for step in steps:
        with fields.at(step.place):
            if isinstance(step.action, SetControl | ExpectPin | TakeScreenshot) and step.action.part not in parts:
                raise unknown("part", step.action.part, parts)
            if isinstance(step.action, ExpectPin) and isinstance(pin := _source(step.action, diagram), int):
                pins.add(pin)
    return pins


def _source(action: ExpectPin, diagram: Translation) -> int | Rail:
    nets, asked = diagram.nets, terminal(action.part, action.pin)
    reach = nets.reach(asked)
    if source := reach.rail or reach.pins or reach.pull:
        return source[0] if isinstance(source, tuple) else source
    raise BadInput(f"{asked} is not wired to the board")


class Player:
    def __init__(
        self, game: Game, target: Target, diagram: Translation, observers: Sequence[Observer], looked: Looked
    ) -> None:
        self._diagram, self._looked, self._log = diagram, looked, ""
        self._session = Session(game, target, Trace(game.name, 0), observers=[self._hear, *observers])
        self._held, self._unsettled = NONE, False
        self._checks = self._screens = 0

    def play(self, steps: Sequence[Step]) -> Verdict:
        session = self._session
        for step in steps:
            if session.stopped:
                break
            with fields.at(step.place):
                failure = self._do(step)
            if failure and not session.stopped:
                session.fail(replace(failure, message=f"{step.place}: {failure.message}"))
        self._settle()
        verdict = session.verdict()
        # A scenario that checks something else may end before the first picture.
        if self._checks and verdict.failure and verdict.failure.subject == "dark":
            verdict = replace(verdict, failure=None, notes=(*verdict.notes, verdict.failure.message))
        return replace(verdict, screens=self._screens)

    def _do(self, step: Step) -> Failure | None:
        match action := step.action:
            case Delay(seconds):
                self._run(math.ceil(round(seconds * 1000 / TICK_MS, 6)))  # up, or a brief press would be lost
                self._log = ""  # as in Wokwi, a wait hears only what is printed after it begins
            case SetControl():
                self._set(action)
            case WriteSerial(data):
                self._session.send(data)
                self._unsettled = True
            case WaitSerial(text):
                return self._wait_for(text)
            case ExpectPin():
                return self._expect_pin(action)
            case TakeScreenshot():
                return self._take_screenshot(action)
        return None

    def _set(self, action: SetControl) -> None:
        game, name = self._session.game, action.part.lower()
        if action.control == "pressed" and name in game.buttons:
            self._held = self._held | {name} if action.value else self._held - {name}
        else:
            table = self._diagram.tables["parts"].get(name)
            only = list(PARTS[table["type"]].controls) == [action.control] if table else name in game.controls
            if (control := name if only else f"{name}.{action.control}") not in game.controls:
                kind = self._diagram.nets.diagram.parts[action.part].type
                raise CannotRun(f"Tickrig has no control {action.control!r} for {action.part}, a {kind}")
            self._session.set(control, action.value)
        self._unsettled = True

    def _wait_for(self, text: str) -> Failure | None:
        self._checks += 1
        session, searched = self._session, 0
        give_up = session.tick + WAIT_SECONDS * 1000 // TICK_MS
        while (at := self._log.find(text, searched)) < 0 and session.tick < give_up and not session.stopped:
            searched = max(len(self._log) - len(text), 0)
            self._run(1)
        if at >= 0:
            self._log = self._log[at + len(text) :]
            return None
        lines = [line.strip()[:_QUOTED] for line in self._log.splitlines() if line.strip()][:_LINES_SEARCHED]
        nearest = max(lines, key=lambda line: SequenceMatcher(None, text, line).ratio(), default=None)
        instead = "it printed nothing more" if nearest is None else f"the nearest line was {nearest!r}"
        return self._unmet(f"the firmware did not print {text!r} in {WAIT_SECONDS} s; {instead}", "serial")

    def _expect_pin(self, action: ExpectPin) -> Failure | None:
        self._checks += 1
        source = _source(action, self._diagram)
        level = int(source is Rail.SUPPLY) if isinstance(source, Rail) else self._parts().read(probe_name(source))
        message = f"{action.part}:{action.pin} is {level}, and the scenario expects {action.value}"
        return None if level == action.value else self._unmet(message, "pin")

    def _take_screenshot(self, action: TakeScreenshot) -> Failure | None:
        panels = {panel["name"]: panel for panel in self._diagram.tables["panel"]}
        name = action.part.lower()
        if name not in panels:
            raise BadInput(f"{action.part} is not a panel; the diagram's are: {', '.join(panels) or 'none'}")
        screen = panels_now(self._parts(), [name])
        self._looked(panels_now(self._parts(), panels))
        failure = None
        if action.compare_with:
            self._checks, self._screens = self._checks + 1, self._screens + 1
            expected = read_screenshot(action.compare_with, screen, panels[name])
            if failure := compare_screens(self._session.tick, expected, screen, "bus"):
                failure = replace(failure, message=f"against {action.compare_with.name}, {failure.message}")
        if action.save_to and action.save_to != action.compare_with:
            save_png(screen, action.save_to)
        return failure

    def _parts(self) -> HasParts:
        self._settle()
        return required(self._session.target, HasParts, "read its parts")

    def _settle(self) -> None:
        """Input reaches the board with the next tick."""
        if self._unsettled:
            self._run(1)

    def _run(self, ticks: int) -> None:
        self._session.hold(self._held, ticks)
        self._unsettled = self._unsettled and not ticks

    def _unmet(self, message: str, subject: str) -> Failure:
        return Failure(Kind.EXPECTATION, self._session.tick, message, subject, self._session.seen.screen)

    def _hear(self, moment: Moment) -> None:
        self._log += moment.seen.log
