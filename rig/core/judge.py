"""Has each tick of a run checked, and gathers what was found into a verdict."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rig.core.checks.check import Check, Summary
from rig.core.checks.screens import Screens
from rig.core.errors import RigError
from rig.core.game import Game
from rig.core.inputs import InputLog
from rig.core.stopwatch import Stopwatch
from rig.core.target import Sight, Target
from rig.core.trace import Held, State, Trace
from rig.core.verdict import Failure, Kind, Verdict


class Moment(NamedTuple):
    """One judged tick. On the ticks since the moment before, the same buttons were held and nothing else happened."""

    tick: int
    held: Held
    expected: Sight
    seen: Sight
    state: State
    failure: Failure | None


Observer = Callable[[Moment], None]


class Judge:
    """The half of a `Session` that looks and never plays: where the run stands, and what is wrong with it."""

    def __init__(
        self,
        game: Game,
        target: Target,
        reference: Target | None,
        start: Trace,
        observers: Sequence[Observer],
        *,
        keep_going: bool,
    ) -> None:
        self.game, self.target, self.reference = game, target, reference
        self.tick = 0
        self.expected = self.seen = Sight({})
        self.failure: Failure | None = None
        self.aborted: Failure | None = None  # why the device could not go on, even if something else failed first
        self.stopped = False
        self._observers, self._keep_going = observers, keep_going
        self._sides = [reference, target] if reference else [target]
        self._inputs, self._stopwatch = InputLog(start), Stopwatch()
        self._checks: list[Check] = []

    @property
    def seconds(self) -> float:
        """The board time that the ticks so far have taken. Where the target has no clock, each takes `tick_ms`."""
        return (self._stopwatch.total_ms + (self.tick - self._stopwatch.ticks) * self.game.tick_ms) / 1000

    @property
    def screens(self) -> int:
        """How many distinct screens in a row have been compared."""
        return sum(check.count for check in self._checks if isinstance(check, Screens))

    def state(self) -> State:
        return self.reference.state() if self.reference else {}

    def expect(self, fields: State) -> None:
        """Fail unless the reference's state now has these values."""
        state = json.loads(json.dumps(self.state(), default=list))
        for name, value in fields.items():
            if state.get(name) != value and not self.stopped:
                message = f"{name} is {json.dumps(state.get(name))}, and the trace expects {json.dumps(value)}"
                self.fail(Failure(Kind.EXPECTATION, self.tick, message, name, self.expected.screen))

    def fail(self, failure: Failure) -> None:
        """Note a failure. Only the first is kept."""
        self.failure = self.failure or failure
        self.stopped = not self._keep_going

    def trace(self) -> Trace:
        """All the input that has been given."""
        return self._inputs.trace()

    def verdict(self) -> Verdict:
        """The outcome if the run ends here. Some faults, such as a wrong pace, show only in this."""
        summary = self._summary()
        failure, trace = summary.failure or summary.no_picture, self.trace()
        if not self.failure:
            trace = trace.cut(self.tick)
        elif self.failure is not self.aborted:  # what ends a run may have struck anywhere in the last span
            rule = self.failure.subject if self.failure.kind is Kind.RULE else None
            trace = replace(trace.cut(self.failure.tick), breaks=rule)
        bugs, notes, origin = tuple(summary.known_bugs), tuple(summary.notes), self.target.origin
        return Verdict(trace, origin, summary.observed, summary.screens, failure, bugs, notes, summary.measurements)

    def _summary(self) -> Summary:
        measurements = self._stopwatch.fill_in(self.target.measurements())
        summary = Summary(self.tick, measurements, self._stopwatch.ticks, self.failure, self.target.notes())
        for side in self._sides if not self.failure else ():
            try:
                side.check_run()
            except RigError as error:
                summary.fail(Failure.of_error(error, self.tick))
        for check in self._checks:
            check.conclude(summary)
        return summary

    def _judge(self, tick: int, held: Held, *, look: bool) -> None:
        expected = self.reference.look(None) if self.reference else self.expected
        seen = self.target.look(expected.screen) if look else Sight(self.seen.views, dark=self.seen.dark)
        if seen.timing:
            self._stopwatch.add(seen.timing)
        failure = None
        for check in self._checks:
            found = check.judge(tick, expected, seen)
            failure = failure or found
        self.tick, self.expected, self.seen = tick, expected, seen
        if failure:
            self.fail(failure)
        if self._observers:
            moment = Moment(tick, held, expected, seen, self.state(), failure)
            for observer in self._observers:
                observer(moment)

    def _abort(self, error: RigError, tick: int) -> None:
        self.aborted = Failure.of_error(error, tick)
        self.fail(self.aborted)
        self.stopped = True
