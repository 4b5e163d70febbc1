"""Runs a target and a reference side by side, and judges every tick."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from rig.core.compare import compare, compare_clocks, grain_note
from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.core.game import Game
from rig.core.model import ModelTarget
from rig.core.rules import Referee
from rig.core.screen import Screen
from rig.core.target import Sight, Target
from rig.core.trace import NONE, Held, Span, State, Trace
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


class Session:
    """One run, from a reboot. Drive it with `hold`, `play` or `follow`, then ask for its `verdict`.

    `start` gives the seed and settings. The reference is the game's model unless another is given; with neither,
    nothing is compared. The run stops at its first failure, unless `keep_going` and the device still answers.
    """

    def __init__(
        self,
        game: Game,
        target: Target,
        start: Trace,
        *,
        reference: Target | None = None,
        observers: Sequence[Observer] = (),
        keep_going: bool = False,
    ) -> None:
        game.check(start)
        self.game, self.target = game, target
        self.reference = reference or (ModelTarget(game) if game.model else None)
        self.tick = 0
        self.expected = self.seen = Sight({})
        self.failure: Failure | None = None
        self.aborted: Failure | None = None  # why the device could not go on, even if something else failed first
        self.stopped = False
        self._start, self._observers, self._keep_going = start, observers, keep_going
        self._spans: list[Span] = []
        self._observed: dict[str, object] = {}
        self._screens = 0
        self._grain: list[str] = []
        self._known_bugs: dict[str, Failure] = {}
        self._referee = None
        if self.reference:
            self.reference.reset(start.seed, start.settings)
        if isinstance(self.reference, ModelTarget):
            self._referee = Referee(self.reference)
        try:
            target.reset(start.seed, start.settings)
            self._judge(0, NONE, look=True)
        except RigError as error:
            self._abort(error, 0)

    def hold(self, held: Held, ticks: int) -> None:
        """Run for `ticks` ticks with exactly these buttons held."""
        for _ in self.holding(held, ticks):
            pass

    def holding(self, held: Held, ticks: int) -> Iterator[None]:
        """As `hold`, pausing after each tick on which the target may have changed."""
        if self.stopped:
            return
        self._note(held, ticks)
        end = self.tick + ticks
        try:
            while self.tick < end and not self.stopped:
                self._catch_up(held, self.target.advance(held, end - self.tick))
                yield
        except RigError as error:
            self._abort(error, self.tick + 1)

    def play(self, trace: Trace) -> None:
        """Run a trace from tick 0, checking the state that it expects."""
        due = list(reversed(trace.expect))
        for held, ticks in [(NONE, 0), *trace.spans()]:
            end = self.tick + ticks
            while due and due[-1][0] <= end and not self.stopped:
                tick, fields = due.pop()
                self.hold(held, tick - self.tick)
                self.expect(fields)
            self.hold(held, end - self.tick)

    def follow(self, *, remember: bool = True) -> bool:
        """Let the target run a little on its own buttons, and say whether there may be more.

        Without `remember`, memory stays flat and the verdict's trace has no buttons.
        """
        try:
            if self.stopped or (span := self.target.follow()) is None:
                return False
            self._note(span[0] if remember else NONE, span[1])
            self._catch_up(*span)
        except RigError as error:
            self._abort(error, self.tick + 1)
        return not self.stopped

    def state(self) -> State:
        return self.reference.state() if self.reference else {}

    def expect(self, fields: State) -> None:
        """Fail unless the reference's state now has these values."""
        state = json.loads(json.dumps(self.state(), default=list))
        for name, value in fields.items():
            if state.get(name) != value and not self.stopped:
                message = f"{name} is {json.dumps(state.get(name))}, and the trace expects {json.dumps(value)}"
                self.fail(Failure(Kind.EXPECTATION, self.tick, message, name, self.expected.screen))

    def trace(self) -> Trace:
        """All the input that has been given."""
        return self._start.with_spans(self._spans)

    def verdict(self) -> Verdict:
        failure, notes = self.failure, self.target.notes() + self._grain
        trace = self.trace()
        known = self._referee.known if self._referee else {}
        if failure is None:
            trace = trace.cut(self.tick)
            if not self._screens:
                failure = Failure(Kind.UNSEEN, self.tick, "no screen was compared")
            elif trace.breaks in known and trace.breaks not in self._known_bugs:
                message = f"{trace.breaks} held, and the trace expects it to break"
                failure = Failure(Kind.EXPECTATION, self.tick, message, "breaks")
            elif trace.breaks and trace.breaks not in known:
                notes.append(f"{trace.breaks} holds: the bug that this trace was kept for is gone")
        elif failure.kind not in (Kind.LOST, Kind.FAULT):  # those two may have struck anywhere in the last span
            trace = replace(trace.cut(failure.tick), breaks=failure.subject if failure.kind is Kind.RULE else None)
        bugs = tuple(replace(bug, message=f"{bug.message} ({known[rule]})") for rule, bug in self._known_bugs.items())
        return Verdict(trace, self.target.origin, tuple(self._observed), self._screens, failure, bugs, tuple(notes))

    def _note(self, held: Held, ticks: int) -> None:
        if self._spans and self._spans[-1][0] == held:
            ticks += self._spans.pop()[1]
        self._spans.append((held, ticks))

    def _catch_up(self, held: Held, ticks: int) -> None:
        """Bring the reference level with a target that has run `ticks` more, and changed on none but the last."""
        end = self.tick + ticks
        while self.tick < end and not self.stopped:
            tick = self.tick + self.reference.advance(held, end - self.tick) if self.reference else end
            self._judge(tick, held, look=tick == end)

    def _judge(self, tick: int, held: Held, *, look: bool) -> None:
        expected = self.reference.look(None) if self.reference else self.expected
        seen = self.target.look(expected.screen) if look else Sight(self.seen.views)
        failure = None
        if self.reference:
            failure = compare(tick, expected, seen)
            if expected.views and expected.views is not self.expected.views:
                self._screens += 1
                self._observed.update(seen.views)
                for glass in (seen.views.get("glass"), expected.views.get("glass")):
                    if glass and glass.cell and glass.unreadable is None:
                        self._grain = [grain_note(glass)]
        if isinstance(self.reference, ModelTarget) and seen.clock_ms is not None:
            failure = failure or compare_clocks(tick, self.reference.clock_ms(tick), seen)
        if self._referee:
            for broken in self._referee.breaks(tick, expected):
                if broken.subject in self._referee.known:
                    self._known_bugs.setdefault(broken.subject, broken)
                else:
                    failure = failure or broken
        self.tick, self.expected, self.seen = tick, expected, seen
        if failure:
            self.fail(failure)
        if self._observers:
            moment = Moment(tick, held, expected, seen, self.state(), failure)
            for observer in self._observers:
                observer(moment)

    def fail(self, failure: Failure) -> None:
        """Note a failure. Only the first is kept."""
        self.failure = self.failure or failure
        self.stopped = not self._keep_going

    def _abort(self, error: RigError, tick: int) -> None:
        self.aborted = Failure.of_error(error, tick)
        self.fail(self.aborted)
        self.stopped = True


def replay(
    game: Game, trace: Trace, target: Target, *, reference: Target | None = None, observers: Sequence[Observer] = ()
) -> Verdict:
    """Play a trace on a target, and compare every tick with the model."""
    session = Session(game, target, trace, reference=reference, observers=observers)
    session.play(trace)
    return session.verdict()


def screens_of(
    game: Game, trace: Trace, target: Target, *, observers: Sequence[Observer] = ()
) -> Iterator[tuple[int, Screen]]:
    """Each tick on which the target's screen changes, with the new screen, whether or not it is the right one."""
    session = Session(game, target, trace, observers=observers, keep_going=True)
    last = None
    for _ in chain([None], chain.from_iterable(session.holding(*span) for span in trace.spans())):
        if (screen := session.seen.screen) is not None and screen != last:
            yield session.tick, (last := screen)
    if lost := session.aborted:
        error = DeviceFault if lost.kind is Kind.FAULT else CannotRun
        raise error(f"{lost.message} (tick {lost.tick})")
