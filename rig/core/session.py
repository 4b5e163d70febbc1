"""Gives a target and a reference the same input, and keeps them level. judge.py has every tick checked."""

from collections.abc import Iterator, Sequence
from itertools import chain

from rig.core.capabilities import Preloadable, Rebootable, SerialInput, Settable, optional, required
from rig.core.checks import checks_for
from rig.core.checks.check import Check
from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.core.game import Game
from rig.core.judge import Judge, Moment, Observer
from rig.core.model import ModelTarget
from rig.core.screen import Screen
from rig.core.target import Target
from rig.core.trace import NONE, Held, Preload, Trace
from rig.core.verdict import Kind, Verdict

__all__ = ["Moment", "Observer", "Session", "replay", "screens_of"]


class Session(Judge):
    """One run, from power-on. Drive it with `hold`, `play` or `follow`, then ask for its `verdict`.

    `start` gives the seed, the settings and what is preloaded. The reference is the game's model unless another is
    given; with neither, the run is judged only by what needs none, such as crashes, hangs and wiring. It stops at its
    first failure, unless `keep_going` and the device still answers. `checks` are made beside the usual ones, and each
    of `observers` is given every judged `Moment`. Raises as `replay` does.

    >>> project = find_project("uno")
    >>> with open_target(project, Bench("model")) as target:
    ...     session = Session(project.game, target, Trace("uno", ticks=0, seed=7))
    ...     session.hold(frozenset({"up"}), 100)
    ...     session.tick, session.verdict().status
    (100, 0)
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
        checks: Sequence[Check] = (),
    ) -> None:
        game.check(start)
        reference = reference or (ModelTarget(game) if game.model else None)
        super().__init__(game, target, reference, start, observers, keep_going=keep_going)
        if self.reference:
            _power_on(self.reference, start)
        self._checks = [*checks, *checks_for(game, target, self.reference, start)]
        try:
            _power_on(target, start)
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
        self._inputs.hold(self.tick + 1, held, ticks)
        end = self.tick + ticks
        try:
            while self.tick < end and not self.stopped:
                self._catch_up(held, self.target.advance(held, end - self.tick))
                yield
        except RigError as error:
            self._abort(error, self.tick + 1)

    def set(self, name: str, value: float) -> None:
        """Move one of the game's controls, before the next tick."""
        value = self.game.check_value(name, value, self.tick + 1)
        if not self.stopped:
            self._inputs.set(self.tick + 1, name, value)
            for side in self._sides:
                required(side, Settable, f"set {name!r}").set(name, value)

    def send(self, data: bytes) -> None:
        """Send bytes to the firmware's serial port, from the next tick on."""
        if not self.stopped:
            self._inputs.send(self.tick + 1, data)
            for side in self._sides:
                required(side, SerialInput, "take serial input").receive(data)

    def reboot(self, held: Held = NONE) -> None:
        """Switch off and on, keeping EEPROM. The boot is the next tick."""
        if self.stopped:
            return
        tick = self.tick + 1
        self._inputs.reboot(tick, held)
        try:
            for side in self._sides:
                required(side, Rebootable, "reboot").reboot(held)
            for check in self._checks:
                check.rebooted(tick)
            self._judge(tick, held, look=True)
        except RigError as error:
            self._abort(error, tick)

    def play(self, trace: Trace) -> None:
        """Run a trace from this tick on, checking the state that it expects."""
        for _ in self.playing(trace):
            pass

    def playing(self, trace: Trace) -> Iterator[None]:
        """As `play`, pausing after each tick on which the target may have changed."""
        expect = dict(trace.expect)
        if self.tick in expect:
            self.expect(expect[self.tick])
        for held, end, values, serial, is_boot in trace.steps(self.tick):
            if self.stopped:
                return
            for name, value in values.items():
                self.set(name, value)
            if serial is not None:
                self.send(serial)
            if is_boot:
                self.reboot(held)
                yield
            else:
                yield from self.holding(held, end - self.tick)
            if end in expect:
                self.expect(expect[end])

    def follow(self, *, remember: bool = True) -> bool:
        """Let the target run a little on its own buttons, and say whether there may be more.

        Without `remember`, memory stays flat and the verdict's trace has no buttons.
        """
        try:
            if self.stopped or (span := self.target.follow()) is None:
                return False
            self._inputs.hold(self.tick + 1, span[0] if remember else NONE, span[1])
            self._catch_up(*span)
        except RigError as error:
            self._abort(error, self.tick + 1)
        return not self.stopped

    def _catch_up(self, held: Held, ticks: int) -> None:
        """Bring the reference level with a target that has run `ticks` more, and changed on none but the last."""
        end = self.tick + ticks
        while self.tick < end and not self.stopped:
            tick = self.tick + self.reference.advance(held, end - self.tick) if self.reference else end
            self._judge(tick, held, look=tick == end)


def _power_on(side: Target, start: Trace) -> None:
    able = optional(side, Preloadable)
    if able or start.preload != Preload():
        required(side, Preloadable, "start from a given EEPROM, clock or values").preload(start.preload)
    side.reset(start.seed, start.settings)


def replay(
    game: Game, trace: Trace, target: Target, *, reference: Target | None = None, observers: Sequence[Observer] = ()
) -> Verdict:
    """Play `trace` on `target` from power-on, and compare every tick with `reference`, or else with the game's model.

    A mismatch, a crash or a lost board is the verdict's `failure`. Raises a RigError only if there is no run to judge:
    of status 2 if the trace does not suit the game, and 3 if the target cannot run it.

    >>> project = find_project("uno")
    >>> with open_target(project, Bench("model")) as target:
    ...     replay(project.game, Trace("uno", ticks=100), target).last_good_tick
    100
    """
    session = Session(game, target, trace, reference=reference, observers=observers)
    session.play(trace)
    return session.verdict()


def screens_of(
    game: Game, trace: Trace, target: Target, *, observers: Sequence[Observer] = ()
) -> Iterator[tuple[int, Screen]]:
    """Each tick on which the target's screen changes, with the new screen, whether or not it is the right one."""
    session = Session(game, target, trace, observers=observers, keep_going=True)
    last = None
    for _ in chain([None], session.playing(trace)):
        if (screen := session.seen.screen) is not None and screen != last:
            yield session.tick, (last := screen)
    if lost := session.aborted:
        error = DeviceFault if lost.kind is Kind.FAULT else CannotRun
        raise error(f"{lost.message} (tick {lost.tick})")
