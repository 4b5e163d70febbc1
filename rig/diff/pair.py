"""Two builds that are run in step, as one target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from rig.core import capabilities as can
from rig.core.capabilities import Snapshot, optional
from rig.core.errors import CannotRun, DeviceFault, DeviceLost
from rig.core.game import Game
from rig.core.measurements import Measurements
from rig.core.screen import Screen
from rig.core.target import Sight, Target
from rig.core.trace import NONE, Held, Settings
from rig.core.verdict import Failure
from rig.diff.costs import Costs
from rig.diff.sights import Tolerance, difference, differing_aspects, picture
from rig.diff.variables import Globals

NAMES = ("old", "new")
_GRACE = 10  # ticks in which the other build may fail too, and the two are then alike
_OF_THE_NEW: dict[Callable[..., object], Sequence[str]] = {
    can.Covered: ("take_hits", "addresses_of", "edges_at"),
    can.HasMemory: ("variables", "constants"),
}
_FOR_BOTH: dict[str, Callable[..., object]] = {
    "set": can.Settable,
    "receive": can.SerialInput,
    "preload": can.Preloadable,
    "reboot": can.Rebootable,
    "save": can.Restorable,
}


class _Standing(NamedTuple):
    tick: int = 0
    new: Sight = Sight({})
    apart_since: int | None = None  # the tick from which their pictures have differed
    screens: int = 0  # that the new build has shown
    difference: Failure | None = None


@dataclass(frozen=True)
class _Saved:
    pair: "Pair"
    standing: _Standing
    sides: Sequence[Snapshot]

    @property
    def size(self) -> int:
        return sum(side.size for side in self.sides)

    def restore(self) -> None:
        self.pair.standing = self.standing
        for side in self.sides:
            side.restore()


class Pair(Target):
    """It shows what the new build does, and stops on a tick where `standing.difference` says how the old one differs.

    A failure of one build alone is raised as a DeviceFault, and one of both as DeviceLost.
    """

    def __init__(self, game: Game, old: Target, new: Target, tolerance: Tolerance) -> None:
        self.sides, self.tolerance, self.origin = (old, new), tolerance, new.origin
        self.standing, self.costs = _Standing(), (Costs(), Costs())
        self._game = game
        methods: dict[str, Callable[..., Any]] = {}
        for kind, names in _OF_THE_NEW.items():
            methods |= {name: getattr(able, name) for name in names if (able := optional(new, kind))}
        joined: dict[str, Callable[..., Any]] = {"reboot": self._reboot, "save": self._save}
        for name, kind in _FOR_BOTH.items():
            if all(ables := [optional(side, kind) for side in self.sides]):
                both = [getattr(able, name) for able in ables]
                methods[name] = partial(joined.get(name, _call), both)
        if shared := Globals.of(old, new):
            methods["variables"] = shared.variables
        vars(self).update(methods)  # it can do just what its builds can

    def reset(self, seed: int, settings: Settings) -> None:
        self.standing = _Standing()
        self._on_both([partial(side.reset, seed, settings) for side in self.sides])
        self._compare(0, self._look(0), self._look(1))

    def advance(self, held: Held, ticks: int) -> int:
        before = self.standing
        ran, done = self._advance(1, held, ticks), 0
        unchanged = Sight(before.new.views, dark=before.new.dark)
        while done < ran and not self.standing.difference:
            done += self._advance(0, held, ran - done)
            self._compare(before.tick + done, self._look(0), self._look(1) if done == ran else unchanged)
        return done

    def look(self, expected: Screen | None) -> Sight:
        return self.standing.new

    def check_run(self) -> None:
        self._on_both([side.check_run for side in self.sides])

    def measurements(self) -> Measurements:
        for side, costs in zip(self.sides, self.costs, strict=True):
            costs.add_memory(side.measurements())
        return Measurements()

    def _reboot(self, both: Sequence[Callable[[Held], None]], held: Held) -> None:
        self._on_both([partial(reboot, held) for reboot in both], held)
        self._compare(self.standing.tick + 1, self._look(0), self._look(1))

    def _save(self, both: Sequence[Callable[[], Snapshot]]) -> Snapshot:
        return _Saved(self, self.standing, [save() for save in both])

    def _look(self, side: int) -> Sight:
        sight = self.sides[side].look(None)
        if sight.timing:
            self.costs[side].add_time(sight.timing)
        return sight

    def _compare(self, tick: int, old: Sight, new: Sight) -> None:
        game, state, tolerance = self._game, self.standing, self.tolerance
        found, since = None, None
        if tolerance.pixels(picture(game, old), picture(game, new)) is not None:
            since = tick if state.apart_since is None else state.apart_since
            found = difference(game, tick, old, new, None) if tick - since >= tolerance.lag else None
        for subject in () if tolerance.lag else differing_aspects(game, old, new):
            if subject not in tolerance.subjects:
                found = found or difference(game, tick, old, new, subject)
        screens = state.screens + (not new.dark and new.screen != state.new.screen)
        self.standing = _Standing(tick, new, since, screens, found)

    def _advance(self, side: int, held: Held, ticks: int) -> int:
        try:
            return self.sides[side].advance(held, ticks)
        except (DeviceFault, DeviceLost) as error:
            raise self._blame(side, error, held, ticks + _GRACE) from None

    def _on_both(self, steps: Sequence[Callable[[], None]], held: Held = NONE) -> None:
        errors = {}
        for side, step in enumerate(steps):
            try:
                step()
            except (DeviceFault, DeviceLost) as error:
                errors[side] = error
            except CannotRun as error:
                raise CannotRun(f"the {NAMES[side]} build: {error}") from None
        if len(errors) == len(steps):
            raise DeviceLost(f"both builds fail: {errors[1]}")
        for side, only in errors.items():
            raise self._blame(side, only, held, 0)

    def _blame(self, side: int, error: Exception, held: Held, ticks: int) -> Exception:
        """One build has failed. The other is run on, to see whether it does too."""
        other = self.sides[1 - side]
        try:
            while ticks:
                ticks -= other.advance(held, ticks)
            other.check_run()
        except (DeviceFault, DeviceLost):
            return DeviceLost(f"both builds fail: {error}")
        return DeviceFault(f"only the {NAMES[side]} build fails: {error}")


def _call(both: Sequence[Callable[..., None]], *arguments: object) -> None:
    for method in both:
        method(*arguments)
