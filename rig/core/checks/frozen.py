"""With nothing to compare with, the panel must still follow the firmware's framebuffer."""

from collections.abc import Mapping

from rig.core.checks.check import Check, Summary
from rig.core.screen import Screen
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind

_PATIENCE = 1000  # ticks for which a sketch that does send pictures may leave a new one unsent
_HINT = "Is a call such as display.display() missing?"


class NotFrozen(Check):
    """The two may differ on purpose, as when the panel is inverted. It is frozen if only the framebuffer moves."""

    def __init__(self) -> None:
        self._views: Mapping[str, Screen] = {}
        self._has_followed = False
        self._unsent_since: int | None = None

    def rebooted(self, tick: int) -> None:
        self._views, self._unsent_since = {}, None

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        before, now = self._views, seen.views
        if now is before or not {"dump", "bus"} <= now.keys():
            return None
        self._views = now
        if before and now["bus"] != before["bus"]:
            self._has_followed, self._unsent_since = True, None
        elif now["bus"].shows(now["dump"]):
            self._unsent_since = None
        elif before and now["dump"] != before["dump"]:
            self._unsent_since = self._unsent_since or tick
        return None

    def conclude(self, summary: Summary) -> None:
        since, views = self._unsent_since, self._views
        if views and not views["bus"].shows(views["dump"]):
            summary.notes.append(f"the panel does not show what is in the framebuffer. {_HINT}")
        if since is None or (self._has_followed and summary.tick - since < _PATIENCE):
            return
        message = f"the panel is frozen: the framebuffer changed on tick {since}, and the panel has not changed since"
        summary.fail(Failure(Kind.MISMATCH, summary.tick, f"{message}. {_HINT}", "bus", views["dump"], views["bus"]))
