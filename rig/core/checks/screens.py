"""Every view shows the reference's screen, and the events are the reference's."""

from collections.abc import Mapping

from rig.core.checks.check import Check, Summary
from rig.core.compare import compare, grain_note
from rig.core.screen import Screen
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind


class Screens(Check):
    def __init__(self) -> None:
        self._expected: Mapping[str, Screen] | None = None
        self._observed: dict[str, Screen] = {}
        self.count = 0
        self._notes: list[str] = []

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if expected.views and expected.views is not self._expected:
            self._expected = expected.views
            self.count += 1
            self._observed.update(seen.views)
            for glass in (seen.views.get("glass"), expected.views.get("glass")):
                if glass and glass.cell and glass.unreadable is None:
                    self._notes = [grain_note(glass)]
        return compare(tick, expected, seen)

    def conclude(self, summary: Summary) -> None:
        summary.observed, summary.screens = tuple(self._observed), self.count
        summary.notes += self._notes
        if not self.count:
            message = "no screen was compared, as the reference drew none"
            summary.no_picture = Failure(Kind.UNSEEN, summary.tick, message, "no screen")
