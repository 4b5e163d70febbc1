"""Pixels that a tick leaves as they were stay so while it lasts."""

from rig.core.capture import Capture
from rig.core.checks.check import Check
from rig.core.target import Flicker, Sight
from rig.core.verdict import Failure, Kind


class NoFlicker(Check):
    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if (flicker := seen.flicker) is None or expected.screen is None:
            return None
        return Failure(
            Kind.FAULT, tick, f"the panel flickers: {_words(flicker)}", "flicker", expected.screen, flicker.screen
        )


class NoNewFlicker(Check):
    """With no model to say what is meant, flicker counts only in firmware that had none when it was recorded."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if (flicker := seen.flicker) is None or expected.screen is None or not self._capture.is_steady:
            return None
        message = f"the panel flickers, and in the capture it did not: {_words(flicker)}"
        return Failure(Kind.MISMATCH, tick, message, "flicker", expected.screen, flicker.screen)


def _words(flicker: Flicker) -> str:
    return (
        f"{flicker.pixels} pixels are right before and after this tick, and wrong for {flicker.ms:.0f} ms in between. "
        'Send only the finished picture, or say allow = ["flicker"] in rig.toml'
    )
