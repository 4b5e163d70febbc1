"""Keeps what happened in a run, packed small, for the report's page to play back."""

import base64
import json
import re
import zlib
from collections import deque
from dataclasses import replace
from typing import Any

from rig.core.errors import RigError
from rig.core.game import Game
from rig.core.recorder import view_changes
from rig.core.screen import Screen
from rig.core.session import Moment
from rig.core.target import Sight
from rig.core.text import printable
from rig.core.trace import NONE, SUFFIX, Held, State, Trace
from rig.core.verdict import Kind, Verdict
from rig.report.figures import in_words
from rig.report.inputs import lanes, last_inputs
from rig.report.results import Run
from rig.report.states import states_from

MAX_BYTES = 32 << 20  # of one run in the page; past this, its earliest ticks are left out
LAST_INPUTS = 8  # listed beside a failure
STATE_TICKS = 2000  # have a state each: those that lead to a failure, or those of a passing run that is no longer
INSTANT = "instant"  # the view of a panel that a test looked at while it was being drawn on
PART_MOMENTS = 1000
PART_BYTES = 4 << 20  # unpacked

_to_json = json.JSONEncoder(separators=(",", ":"), default=str, skipkeys=True).encode


class Timeline:
    """An observer of a session. Given the `game`, it also keeps the model's state on ticks on which nothing shows.

    Moments are kept in parts that the page unpacks one at a time. A part has `marks`, what the scrubber and the log
    need of each moment, and `frames`, its state and screens: the first screens whole, the rest as a capture's patches.
    """

    def __init__(self, game: Game | None = None) -> None:
        self._game = game
        self._last_state: tuple[int, dict[str, str]] = 0, {}
        self._held, self._buttons = NONE, list[tuple[int, Held]]()
        self._parts: deque[dict[str, str]] = deque()
        self._packed_bytes = 0
        self._left_out = False
        self._marks: list[dict[str, Any]] = []
        self._frames: list[str] = []
        self._frame_bytes = 0
        self._views: dict[str, Screen] = {}
        self._looks: dict[int, str] = {}  # by tick: the views that a test looked at, packed, unless they are its own
        self._last_look: dict[str, Screen] = {}

    def __call__(self, moment: Moment) -> None:
        seen = moment.seen
        views = _views(moment.expected.screen, seen)
        changed = views != self._views
        mark = {
            "screen": changed,
            "dark": changed and bool(seen.dark or (seen.screen and not any(seen.screen.data))),
            "expectedEvents": moment.expected.events,
            "events": seen.events,
            "log": seen.log and printable(re.sub(r"\r+(?=\n|$)", "", seen.log)),
            "wrong": moment.failure and moment.failure.message,
        }
        if moment.held != self._held:
            self._buttons.append((self._last_state[0] + 1, moment.held))
        state = _in_json(moment.state)
        self._held, self._last_state = moment.held, (moment.tick, state)
        frame: dict[str, Any] = {"state": state}
        if changed or not self._frames:
            frame["views"] = view_changes(Sight(self._views if self._frames else {}), Sight(views))
        self._views = views
        self._marks.append({"tick": moment.tick, **{key: value for key, value in mark.items() if value}})
        self._frames.append(_to_json(frame))
        self._frame_bytes += len(self._frames[-1])
        if len(self._frames) == PART_MOMENTS or self._frame_bytes > PART_BYTES:
            self._end_part()

    def looked(self, instant: Screen | None = None) -> None:
        """A test has looked at the last moment's screen, or at the panels as they are at this `instant`."""
        tick = self._last_state[0]
        views = {INSTANT: instant} if instant and instant not in self._views.values() else self._views
        self._last_look = {**self._last_look, **views} if tick in self._looks else views
        packed = _pack_views(self._last_look) if INSTANT in self._last_look else ""
        self._packed_bytes += len(packed) - len(self._looks.get(tick, ""))
        self._looks[tick] = packed

    def run(self, name: str, verdict: Verdict, replay: str = "") -> Run:
        """All that the page shows of this run, as plain JSON values. `replay` is the command that repeats it."""
        self._end_part()
        failure, trace = verdict.failure, verdict.trace
        if not trace.buttons:  # a session that follows a recording does not remember them
            trace = replace(trace, buttons=tuple(self._buttons)).cut(trace.ticks)
        played: dict[str, Any] = {
            "parts": list(self._parts),
            "looks": list(self._looks.items()),
            "trace": _pack(trace.text()),
            "lanes": _pack(_to_json(lanes(trace))),
            "states": _pack(_to_json(self._state_changes(trace, failed=bool(failure)))),
        }
        if failure:
            # A failure has its own screens, since it may come from a comparison that no moment saw.
            # With no `actual`, its `expected` may be just the screen that was showing.
            showing = [*self._views.values(), *(self._last_look.values() if failure.tick in self._looks else ())]
            expected = failure.expected if failure.actual or failure.expected not in showing else None
            view = next(reversed(self._views), "bus") if failure.kind is Kind.EXPECTATION else failure.subject
            shown = _views(expected, Sight({view: failure.actual} if failure.actual else {}))
            played["failure"] = {"tick": failure.tick, "views": _pack_views(shown)}
        left_out = [f"the earliest ticks are left out of this page, to keep the run under {MAX_BYTES >> 20} MB"]
        return {
            **verdict.to_json(),
            "name": name,
            "verdict": verdict.word,
            "measured": in_words(verdict.measurements),
            "status": verdict.status,
            "origin": str(verdict.origin),
            "description": trace.description,
            "seed": trace.seed,
            "settings": {setting: _to_json(value) for setting, value in trace.settings.items()},
            "inputs": last_inputs(trace, failure.tick, LAST_INPUTS) if failure else [],
            "ticks": trace.ticks,
            "known_bugs": [{"tick": bug.tick, "message": bug.message} for bug in verdict.known_bugs],
            "notes": [*verdict.notes, *(left_out if self._left_out else ())],
            "replay": replay,
            "trace_name": _trace_name(name, replay),
            "photo": base64.b64encode(failure.photo).decode() if failure and failure.photo else None,
            "played": played,
        }

    def _state_changes(self, trace: Trace, *, failed: bool) -> list[tuple[int, dict[str, str]]]:
        """Each of the last ticks with the fields that changed on it, which for the first is all of them.

        There are none if a second run of the model does not end as the first did, as when a test has altered it.
        """
        last, ending = self._last_state
        if not (self._game and self._game.model and ending) or (last > STATE_TICKS and not failed):
            return []
        changes, before = [], dict[str, str]()
        try:
            for tick, fields in states_from(max(last - STATE_TICKS, 0), self._game, trace.cut(last)):
                state = _in_json(fields)
                changed = {name: state.get(name, "") for name in before | state if state.get(name) != before.get(name)}
                changes.append((tick, changed))
                before = state
        except RigError:
            return []
        return changes if before == ending else []

    def _end_part(self) -> None:
        if not self._frames:
            return
        part = {"marks": _pack(_to_json(self._marks)), "frames": _pack(f"[{','.join(self._frames)}]")}
        self._marks, self._frames, self._frame_bytes = [], [], 0
        self._parts.append(part)
        self._packed_bytes += sum(map(len, part.values()))
        while self._packed_bytes > MAX_BYTES and len(self._parts) > 1:
            self._packed_bytes -= sum(map(len, self._parts.popleft().values()))
            self._left_out = True


def _in_json(state: State) -> dict[str, str]:
    return {name: _to_json(value) for name, value in state.items()}


def _trace_name(name: str, replay: str) -> str:
    """The name of the file that the replay command reads, or else one from the run's name."""
    if named := re.search(rf"[\w.-]+{re.escape(SUFFIX)}", replay):
        return named[0]
    return re.split(r"[\\/]", name)[-1].removesuffix(SUFFIX).removesuffix(".capture") + SUFFIX


def _views(expected: Screen | None, seen: Sight) -> dict[str, Screen]:
    return {"expected": expected, **seen.views} if expected else dict(seen.views)


def _pack_views(views: dict[str, Screen]) -> str:
    return _pack(_to_json(view_changes(Sight({}), Sight(views))))


def _pack(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(errors="backslashreplace"), 3)).decode()
