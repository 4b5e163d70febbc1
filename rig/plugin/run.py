"""The run behind a test's `device`: how it starts, and what its verdict is."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from rig.core import fields
from rig.core.capabilities import HasParts, panels_now
from rig.core.errors import BadInput
from rig.core.screen import Screen
from rig.core.session import Moment, Session
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.plugin.boards import Boards
from rig.plugin.goldens import Goldens
from rig.plugin.outcome import RigFailure, plain_errors, pytest_command, report_run
from rig.report.html import Timeline

_MARKER_KEYS = ("game", "seed", "settings", "eeprom", "millis", "values")  # the first three may be given by place
_PRELOAD_KEYS = _MARKER_KEYS[3:]


class DeviceRun:
    """A test has one at a time. `restart` reports it, and begins the next."""

    session: Session
    _instant: tuple[int, Screen] | None  # a tick, and the panels as the test last saw them on it

    def __init__(self, item: pytest.Item) -> None:
        self._item, self._boards, self.goldens = item, Boards.of(item.config), Goldens(item)
        with plain_errors(item):
            marked = _marked(item)
            self._project = self._boards.project(marked.pop("game", None), item.path.parent)
        self._picture_due = True  # a test must see one, in some run of its own
        self._start(**marked)

    def restart(self, seed: int, settings: dict[str, Any]) -> None:
        due = self._picture_due and _saw_no_picture(self._verdict().failure)
        self._picture_due = False
        if self.session.tick or self._compared or self._verdict().failure:  # or else the test only meant to begin here
            self._conclude()
        self._picture_due = due
        own = self._project.game.defaults  # a model's setting keeps its name
        preload = {key: settings.pop(key) for key in _PRELOAD_KEYS if key in settings and key not in own}
        self._start(seed, settings, **preload)

    @contextmanager
    def driving(self) -> Iterator[Session]:
        """The session. The test fails, before or after the block, if the run has."""
        self.check()
        with plain_errors(self._item):
            yield self.session
        self.check()

    @contextmanager
    def examining(self) -> Iterator[Session]:
        """As `driving`, for a look at something other than the screen."""
        self.examined = True
        with self.driving() as session:
            yield session

    def look(self, parts: HasParts | None = None) -> None:
        """The test looks at this tick's screen, or through `parts` at the panels, which may be half drawn."""
        instant = panels_now(parts, (panel.name for panel in self._project.config.panels)) if parts else None
        self._instant = (self.session.tick, instant) if instant else None
        self._timeline.looked(instant)

    def note(self, text: str) -> None:
        """Tell this beside the verdict."""
        if text not in self._notes:
            self._notes.append(text)

    def compare_golden(self, name: str | Path, *, dark: bool) -> None:
        with self.driving() as session:
            self.examined |= dark
            self.look()
            if failure := self.goldens.compare(name, session.tick, session.seen, dark=dark):
                self._fail_by_test(failure)
            self._compared += 1

    def give_up(self, message: str, expected: Screen | None = None) -> None:
        """Fail the test, as what it waited for has not come."""
        screens = (expected, self.session.seen.screen) if expected else (self._last_seen(), None)
        self._fail_by_test(Failure(Kind.EXPECTATION, self.session.tick, message, "wait", *screens))
        self.check()

    def check(self) -> None:
        if self.session.failure:
            raise RigFailure(self._report(), pytrace=False)

    def finish(self) -> None:
        """The test's own code has passed. So does the test, and its goldens are written, if the run as a whole did."""
        self._conclude()
        with plain_errors(self._item):
            self.goldens.write()

    def fail_because(self, error: BaseException) -> str:
        """The test has raised, as its own assertions do. Returns what there is to add to the error's message."""
        if isinstance(error, RigFailure):
            reported, description = self._reported, self._report()
            return description if self._verdict().failure and not reported else ""
        message = str(error).partition("\n")[0] or type(error).__name__
        self._fail_by_test(Failure(Kind.EXPECTATION, self.session.tick, message, "assertion", self._last_seen()))
        return self._report()

    def _start(
        self,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        eeprom: bytes = b"",
        millis: int = 0,
        values: Mapping[str, float] | None = None,
    ) -> None:
        self.log, self.log_read = "", 0  # all that was printed, and how much of it `wait_for` has gone past
        self.events: list[tuple[int, str]] = []
        self.examined = False  # whether the test has looked at anything but a picture
        self._timeline, self._compared = Timeline(self._project.game), 0
        self._reported: tuple[Failure | None, str] | None = None
        self._own_failure: Failure | None = None  # one that the test found, and a replay would not
        self._notes: list[str] = []
        self._instant = None
        game = self._project.game
        with plain_errors(self._item):
            if not isinstance(eeprom, bytes | bytearray):
                raise BadInput(f"eeprom must be bytes, as in bytes([42, 0]), not {eeprom!r:.40}")
            if fields.whole(millis, range(1 - (1 << 32), 1 << 32), "millis") < 0:  # so long before it wraps
                millis += 1 << 32
            given = fields.table(values or {}, "values")
            moved = ((0, {name: game.check_value(name, value, 0) for name, value in given.items()}),) if given else ()
            start = Trace(game.name, 0, seed, settings or {}, values=moved, eeprom=bytes(eeprom), millis=millis)
            target = self._boards.target(self._project)
            self.session = Session(game, target, start, observers=[self._timeline, self._hear])

    def _hear(self, moment: Moment) -> None:
        self.log += moment.seen.log
        self.events += [(moment.tick, event) for event in moment.seen.events]

    def _last_seen(self) -> Screen | None:
        """The picture that a failure of the test's own is about."""
        if self._instant and self._instant[0] == self.session.tick:
            return self._instant[1]
        return self.session.seen.screen

    def _fail_by_test(self, failure: Failure) -> None:
        """Whatever else is wrong with the run may well be the cause, so that is told too."""
        if not self.session.failure:
            if (cause := self.session.verdict().failure) and not _saw_no_picture(cause):
                self.note(cause.message)
            self._own_failure = failure
            self.session.fail(failure)

    def _conclude(self) -> None:
        """A failure that the test caught is a failure all the same, as is one that shows only at the end."""
        description = self._report()
        if self._reported and self._reported[0]:
            raise RigFailure(description, pytrace=False)

    def _verdict(self) -> Verdict:
        with plain_errors(self._item):
            verdict = self.session.verdict()
        failure, notes = verdict.failure, [*verdict.notes, *self._notes]
        drew_alone = self.session.reference and self.session.seen.views
        if failure and _saw_no_picture(failure) and not drew_alone and (self.examined or not self._picture_due):
            if not self._compared:
                notes.append(f"{failure.message}; the test passes on its other checks alone")
            failure = None
        return replace(verdict, failure=failure, screens=verdict.screens or self._compared, notes=tuple(notes))

    def _report(self) -> str:
        """Once, unless a fixture's teardown has driven the device on into a failure."""
        if self._reported is None or (self.session.failure and not self._reported[0]):
            verdict, item = self._verdict(), self._item
            command = pytest_command(item) if self._own_failure else None
            bench, goldens = self._boards.bench, self._compared
            text = report_run(item, self._project, bench, verdict, self._timeline, command=command, goldens=goldens)
            self._reported = verdict.failure, text
        return self._reported[1]


def _saw_no_picture(failure: Failure | None) -> bool:
    return failure is not None and failure.kind is Kind.UNSEEN and failure.subject in ("dark", "no screen")


def _marked(item: pytest.Item) -> dict[str, Any]:
    """The arguments of a test's `rig` markers. Its own come before its class's, and those before its module's."""
    marked: dict[str, Any] = {}
    for marker in item.iter_markers("rig"):
        with fields.at("the rig marker"):
            given = fields.table(marker.kwargs, "its arguments", _MARKER_KEYS)
        marked = {**dict(zip(_MARKER_KEYS, marker.args, strict=False)), **given, **marked}
    return marked
