"""Plays a trace on one build from a fresh boot, at some speed, and keeps its last ticks."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rig.core.game import Game
from rig.core.session import Moment, Session
from rig.core.target import Sight, Target
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.targets.avr.searchable import Searchable

# Seconds between stalls. It is short beside the 1 ms of Arduino's clock and, at half speed, a byte at 115200 baud. It
# differs a little from one speed to the next, so as not to keep time with a timer.
_SHORTEST_PERIOD, _PERIODS = 60e-6, 37


class Speed(NamedTuple):
    slower: float = 1  # how many times longer the processor takes over its work. Its timers keep true time
    longer: float = 1  # how many times longer each pass of the loop seems to millis()


@dataclass
class Film:
    first: int  # the first tick that is kept
    sights: dict[int, Sight] = field(default_factory=dict)  # by tick, for as long as it ran
    screens: set[int] = field(default_factory=set)  # the fingerprint of each, from tick 0 on
    has_failed: bool = False
    frame_ms: float = 0
    seconds: float = 0
    ms_before: float = 0  # the board time up to the first tick that is kept
    _last: Moment | None = None

    def __call__(self, moment: Moment) -> None:
        if last := self._last:
            quiet = Sight(last.seen.views, dark=last.seen.dark)
            self.sights.update(dict.fromkeys(range(max(last.tick + 1, self.first), moment.tick), quiet))
        if moment.tick >= self.first:
            self.sights[moment.tick] = moment.seen
        elif moment.seen.timing:
            self.ms_before += moment.seen.timing.total_ms
        self.screens.add(fingerprint(moment.seen))
        self._last = moment


def fingerprint(sight: Sight) -> int:
    return zlib.crc32(sight.screen.data) if sight.screen and not sight.dark else 0


def can_vary(target: Target) -> bool:
    return isinstance(target, Searchable)


def film(game: Game, target: Target, trace: Trace, first: int, speed: Speed = Speed()) -> Film:  # noqa: B008
    made, gained_ms = Film(first), 0
    pauses = range(1, trace.ticks) if speed.longer > 1 else [first - 1] if first > 1 else []
    with _slowed(target, speed.slower):
        session = Session(game, target, trace, observers=[made])
        for _ in session.playing(replace(trace, expect=tuple((tick, {}) for tick in pauses))):
            due_ms = int(session.seconds * 1000 * (speed.longer - 1))
            if due_ms > gained_ms and isinstance(target, Searchable):
                target.board.chip.advance_clock(due_ms - gained_ms)
                gained_ms = due_ms
        verdict = session.verdict()
    made.has_failed = verdict.failure is not None and verdict.failure.kind in (Kind.FAULT, Kind.LOST)
    made.frame_ms, made.seconds = verdict.measurements.frame_ms or 0, session.seconds
    return made


@contextmanager
def _slowed(target: Target, times: float) -> Iterator[None]:
    """From its next reset, the processor stands still for a part of every period."""
    if times == 1 or not isinstance(target, Searchable):
        yield
        return
    shared = target.board.chip.shared
    shared.stall_period = round(_SHORTEST_PERIOD * target.board.hz) + round(times * 1000) % _PERIODS
    shared.stall_cycles = round(shared.stall_period * (1 - 1 / times))
    try:
        yield
    finally:
        shared.stall_period = shared.stall_cycles = 0
