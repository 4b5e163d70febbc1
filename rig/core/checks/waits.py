"""Linked firmware waits for as long as its reference. Waits are skipped, so a wrong one shows only on its clock."""

from rig.core.checks.check import Check
from rig.core.model import ModelTarget
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind


class Waits(Check):
    def __init__(self, model: ModelTarget) -> None:
        self._model = model
        self._boot_ms = 0.0  # the model's clock when the firmware's was last 0

    def rebooted(self, tick: int) -> None:
        self._boot_ms = self._model.clock_ms(tick) or 0

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if seen.clock_ms is None:
            return None
        return _compare(tick, seen, round((self._model.clock_ms(tick) or 0) - self._boot_ms), "the model")


class RecordedWaits(Check):
    """A capture of linked firmware has its clock at each new screen."""

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if seen.clock_ms is None or expected.clock_ms is None:
            return None
        return _compare(tick, seen, expected.clock_ms, "the capture")


def _compare(tick: int, seen: Sight, expected_ms: int, reference: str) -> Failure | None:
    if expected_ms % (1 << 32) == seen.clock_ms:
        return None
    message = f"by this tick the firmware has waited {seen.clock_ms} ms, and {reference} {expected_ms} ms"
    return Failure(Kind.MISMATCH, tick, message, "waits", seen.screen)
