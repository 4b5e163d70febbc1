"""Tells a difference in what two builds do from one in how fast they do it.

Each build is run again at many lower speeds, down to below the other's. Whatever comes of speed alone, such as a frame
that falls a tick later or a seed from the clock, then varies within one build too. So a difference is firm only in what
stays the same at every speed in the old build, and likewise in the new.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from rig.core.game import Game
from rig.core.screen import Mask
from rig.core.target import Sight
from rig.core.trace import Trace
from rig.core.verdict import Kind, Verdict
from rig.diff.film import Film, Speed, can_vary, film, fingerprint
from rig.diff.sights import EVENTS, aspects, difference, differing_aspects, picture
from rig.diff.station import PairStation

_SPEEDS = 12  # for each build. A coin that the clock tosses passes for firm once in 2 ** 25
_SPEEDS_WITH_RIGLINK = 2  # whose clock counts only waits, so that speed seldom matters
_LEAST_SLOWDOWN, _MOST_SLOWDOWN = 2, 8  # of the lowest speed
_MARGIN = 1.5  # times the measured gap between the builds
_SETTLING = 25  # ticks after two builds part, among which a firm difference is looked for


def firm_difference(station: PairStation, found: Verdict) -> Verdict | None:
    """The first, if any, near the tick on which a run of the pair stopped, as seen from fresh boots."""
    assert found.failure
    game, sides, tick = station.game, station.pair.sides, found.failure.tick
    is_linked = all(hasattr(side, "remote") for side in sides)
    varies = all(map(can_vary, sides))
    trace = replace(found.trace, ticks=found.trace.ticks + (_SETTLING if varies and not is_linked else 0))
    first = max(tick - station.tolerance.lag, 0)
    reach = int(
        station.project.config.tick_ms is not None and not is_linked
    )  # a slice may end just before a frame does
    start = max(first - reach, 0)
    old, new = usual = [film(game, side, trace, start) for side in sides]
    if not (varies or is_linked) and old.ms_before != new.ms_before:
        return None
    speeds = _speeds(old, new, is_linked) if varies else []
    others = (
        (own, film(game, side, trace, start, speed)) for speed in speeds for own, side in zip(usual, sides, strict=True)
    )
    if found.failure.kind is not Kind.MISMATCH:
        is_firm = old.has_failed != new.has_failed and all(own.has_failed == other.has_failed for own, other in others)
        return found if is_firm else None

    last = trace.ticks - reach * varies
    suspects = _Suspects(station, old, new, range(first, last + 1), reach * varies)
    for own in usual:
        suspects.keep_steady(own, own)
    while suspects and (pair := next(others, None)):
        suspects.keep_steady(*pair)
    subject = None
    if suspects:
        tick, subject = suspects.first()
    elif reach and varies and not station.tolerance.boxes:
        ticks = [at for at in range(first, tick + _SETTLING // 2) if at in old.sights and at in new.sights]
        if (own_tick := _screen_of_its_own(station, trace, usual, ticks, speeds)) is None:
            return None
        tick = own_tick
    else:
        return None
    failure = difference(game, tick, old.sights[tick], new.sights[tick], subject)
    return replace(found, trace=trace.cut(tick), failure=failure)


def _screen_of_its_own(
    station: PairStation, trace: Trace, usual: Sequence[Film], ticks: Sequence[int], speeds: Sequence[Speed]
) -> int | None:
    """The first tick with a screen that one build shows sooner or later at every speed, and the other at none.

    That finds a change in what moves, as text that scrolls does, where no pixel holds still.
    """
    left = [(tick, side, fingerprint(own.sights[tick])) for tick in ticks for side, own in enumerate(usual)]
    left = [(tick, side, screen) for tick, side, screen in left if screen not in usual[1 - side].screens]
    for speed, (filmed, target) in product(speeds, enumerate(station.pair.sides)):
        if not left:
            break
        longer = replace(trace, ticks=round(trace.ticks * speed.slower))
        shown = film(station.game, target, longer, longer.ticks, speed).screens
        left = [(tick, side, screen) for tick, side, screen in left if (screen in shown) == (side == filmed)]
    return left[0][0] if left else None


def _speeds(old: Film, new: Film, is_linked: bool) -> list[Speed]:
    """The slowest comes first, as it clears the most."""
    if is_linked:
        return [Speed(_LEAST_SLOWDOWN ** (1 / step)) for step in range(1, _SPEEDS_WITH_RIGLINK + 1)]
    slowest = min(max(_MARGIN * _ratio(old.frame_ms, new.frame_ms), _LEAST_SLOWDOWN), _MOST_SLOWDOWN)
    gap = _ratio(old.seconds, new.seconds) - 1
    shares = [(step / _SPEEDS) ** 2 for step in range(_SPEEDS, 0, -1)]
    return [Speed(slowest**share, 1 + _MARGIN * gap * share) for share in shares]


def _ratio(one: float, other: float) -> float:
    return max(one, other) / min(one, other) if one and other else 1


class _Suspects:
    """What differs between the builds on each tick, and has not yet been seen to vary within either."""

    def __init__(self, station: PairStation, old: Film, new: Film, ticks: Iterable[int], reach: int) -> None:
        self._game, self._reach = station.game, reach
        self._pixels: dict[int, Mask] = {}
        self._aspects: list[tuple[int, str]] = []
        game, tolerance = station.game, station.tolerance
        for tick in (tick for tick in ticks if tick in old.sights and tick in new.sights):
            before, after = old.sights[tick], new.sights[tick]
            if (pixels := tolerance.pixels(picture(game, before), picture(game, after))) is not None:
                self._pixels[tick] = pixels
            is_shifted = self._events_near(old, tick) == self._events_near(new, tick)
            passed = tolerance.subjects | ({EVENTS} if is_shifted else set())
            self._aspects += [(tick, one) for one in differing_aspects(game, before, after) if one not in passed]

    def __bool__(self) -> bool:
        return bool(self._pixels or self._aspects)

    def first(self) -> tuple[int, str | None]:
        """Its tick, and its subject unless it is in the picture."""
        return min([*((tick, None) for tick in self._pixels), *self._aspects], key=lambda suspect: suspect[0])

    def keep_steady(self, usual: Film, other: Film) -> None:
        """Clear all that is not the same in two films of one build."""
        game = self._game
        for tick, pixels in list(self._pixels.items()):
            for sight in self._near(other, tick):
                pixels &= ~picture(game, usual.sights[tick]).differences(picture(game, sight))
            if tick not in other.sights or not pixels.any():
                del self._pixels[tick]
        self._aspects = [suspect for suspect in self._aspects if _is_steady(game, usual, other, *suspect)]

    def _near(self, made: Film, tick: int) -> Iterator[Sight]:
        return (made.sights[at] for at in range(tick - self._reach, tick + self._reach + 1) if at in made.sights)

    def _events_near(self, made: Film, tick: int) -> list[str]:
        return [event for sight in self._near(made, tick) for event in sight.events]


def _is_steady(game: Game, usual: Film, other: Film, tick: int, subject: str) -> bool:
    return (
        tick in other.sights
        and aspects(game, other.sights[tick])[subject] == aspects(game, usual.sights[tick])[subject]
    )
