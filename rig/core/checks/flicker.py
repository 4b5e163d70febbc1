"""Pixels that a tick leaves as they were stay so while it lasts."""

from rig.core.checks.check import Check
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind


class NoFlicker(Check):
    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if (flicker := seen.flicker) is None or expected.screen is None:
            return None
        message = (
            f"the panel flickers: {flicker.pixels} pixels are right before and after this tick, and wrong for "
            f'{flicker.ms:.0f} ms in between. Send only the finished picture, or say allow = ["flicker"] in rig.toml'
        )
        return Failure(Kind.FAULT, tick, message, "flicker", expected.screen, flicker.screen)
