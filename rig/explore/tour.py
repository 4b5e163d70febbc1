"""Plays one test of a suite, and notes which code it ran and which screens it showed."""

from dataclasses import dataclass, replace
from pathlib import Path

from rig.core.capabilities import Covered, optional
from rig.core.errors import RigError
from rig.core.recorder import Recorder
from rig.core.screen import Screen
from rig.core.session import Moment, Observer, Session
from rig.core.target import Target
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.search.screens import Thumbnail, thumbnail
from rig.search.station import Station
from rig.search.walker import edge_bits


@dataclass
class Tour:
    trace: Trace
    verdict: Verdict
    seconds: float  # of board time
    reached: int  # a bit for each edge
    screens: list[tuple[int, Thumbnail]]  # by the tick on which each came


def take_tour(
    station: Station, trace: Trace, record: Path, reference: Target | None = None, observer: Observer | None = None
) -> Tour:
    """Play the whole trace, whatever differs on the way, and write what the target showed to a new file."""
    target, screens = station.target, _Screens()
    covered: Covered | None = optional(target, Covered)
    if covered:
        covered.take_hits()
    with Recorder(record, trace, target.origin) as recorder:
        observers: list[Observer] = [recorder, screens, *([observer] if observer else [])]
        session = Session(station.game, target, trace, reference=reference, observers=observers, keep_going=True)
        session.play(trace)
        recorder.finish()
    reached, verdict = edge_bits(covered.take_hits()) if covered else 0, session.verdict()
    if session.aborted:
        verdict = replace(verdict, failure=session.aborted, trace=session.trace())
    elif verdict.failure and verdict.failure.kind is Kind.MISMATCH:  # which would hide a fault that shows at the end
        try:
            target.check_run()
        except RigError as error:
            verdict = replace(verdict, failure=Failure.of_error(error, session.tick), trace=trace)
    station.recover(session)
    return Tour(trace, verdict, session.seconds, reached, screens.seen)


class _Screens:
    def __init__(self) -> None:
        self.seen: list[tuple[int, Thumbnail]] = []
        self._last: Screen | None = None

    def __call__(self, moment: Moment) -> None:
        if (screen := moment.seen.screen) is not None and screen != self._last:
            self._last = screen
            self.seen.append((moment.tick, thumbnail(screen)))
