"""Keeps what happened in a run, packed small, for the report's page to play back."""

import base64
import json
import zlib
from collections import deque
from typing import Any

from rig.core.recorder import view_changes
from rig.core.screen import Screen
from rig.core.session import Moment
from rig.core.target import Sight
from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.report.figures import in_words
from rig.report.inputs import other_inputs
from rig.report.results import Run

MAX_BYTES = 32 << 20  # of one run in the page; past this, its earliest ticks are left out
MOST_INPUTS = 50  # listed beside the buttons; the last ones
PART_MOMENTS = 1000
PART_BYTES = 4 << 20  # unpacked

_to_json = json.JSONEncoder(separators=(",", ":"), default=str, skipkeys=True).encode


class Timeline:
    """An observer of a session.

    Moments are kept in parts that the page unpacks one at a time. A part has `marks`, what the scrubber and the log
    need of each moment, and `frames`, its state and screens: the first screens whole, the rest as a capture's patches.
    """

    def __init__(self) -> None:
        self._parts: deque[dict[str, str]] = deque()
        self._packed_bytes = 0
        self._left_out = False
        self._marks: list[dict[str, Any]] = []
        self._frames: list[str] = []
        self._frame_bytes = 0
        self._views: dict[str, Screen] = {}

    def __call__(self, moment: Moment) -> None:
        seen = moment.seen
        views = _views(moment.expected.screen, seen)
        changed = views != self._views
        mark = {
            "held": sorted(moment.held),
            "screen": changed,
            "expectedEvents": moment.expected.events,
            "events": seen.events,
            "log": seen.log and printable(seen.log.replace("\r\n", "\n")),
            "wrong": moment.failure and moment.failure.message,
        }
        frame: dict[str, Any] = {"state": {name: _to_json(value) for name, value in moment.state.items()}}
        if changed or not self._frames:
            frame["views"] = view_changes(Sight(self._views if self._frames else {}), Sight(views))
        self._views = views
        self._marks.append({"tick": moment.tick, **{key: value for key, value in mark.items() if value}})
        self._frames.append(_to_json(frame))
        self._frame_bytes += len(self._frames[-1])
        if len(self._frames) == PART_MOMENTS or self._frame_bytes > PART_BYTES:
            self._end_part()

    def run(self, name: str, verdict: Verdict, replay: str = "") -> Run:
        """All that the page shows of this run, as plain JSON values. `replay` is the command that repeats it."""
        self._end_part()
        failure, trace = verdict.failure, verdict.trace
        played: dict[str, Any] = {"parts": list(self._parts), "trace": _pack(trace.text())}
        if failure:
            # A failure has its own screens, since it may come from a comparison that no moment saw.
            shown = _views(failure.expected, Sight({failure.subject: failure.actual} if failure.actual else {}))
            played["failure"] = {"tick": failure.tick, "views": _pack(_to_json(view_changes(Sight({}), Sight(shown))))}
        left_out = [f"the earliest ticks are left out of this page, to keep the run under {MAX_BYTES >> 20} MB"]
        return {
            **verdict.to_json(),
            "name": name,
            "verdict": str(failure.kind) if failure else "match" if verdict.screens else "passed",
            "measured": in_words(verdict.measurements),
            "status": verdict.status,
            "origin": str(verdict.origin),
            "description": trace.description,
            "seed": trace.seed,
            "settings": {setting: _to_json(value) for setting, value in trace.settings.items()},
            "inputs": other_inputs(trace)[-MOST_INPUTS:],
            "ticks": trace.ticks,
            "known_bugs": [{"tick": bug.tick, "message": bug.message} for bug in verdict.known_bugs],
            "notes": [*verdict.notes, *(left_out if self._left_out else ())],
            "replay": replay,
            "photo": base64.b64encode(failure.photo).decode() if failure and failure.photo else None,
            "played": played,
        }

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


def _views(expected: Screen | None, seen: Sight) -> dict[str, Screen]:
    return {"expected": expected, **seen.views} if expected else dict(seen.views)


def _pack(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(errors="backslashreplace"), 3)).decode()
