"""With nothing to compare with, a pass still needs a picture to have reached the panel."""

from rig.core.checks.check import Check, Summary
from rig.core.screen import Screen
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind


class Picture(Check):
    def __init__(self) -> None:
        self._observed: dict[str, Screen] = {}
        self._why_none: str | None = "the device has drawn nothing"

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        self._observed.update(seen.views)
        if self._why_none and seen.views:
            self._why_none = seen.dark
        return None

    def conclude(self, summary: Summary) -> None:
        summary.observed = tuple(self._observed)
        if self._why_none:
            message = f"no picture reached the panel: {self._why_none}"
            summary.no_picture = Failure(Kind.UNSEEN, summary.tick, message, "dark")
