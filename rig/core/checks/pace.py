"""A typical tick takes about the time that the model declares."""

from rig.core.checks.check import Check, Summary
from rig.core.verdict import Failure, Kind

TOLERANCE = 2  # times longer or shorter
LEAST_TICKS = 2  # one tick alone is typical of nothing


class Pace(Check):
    def __init__(self, declared_ms: float) -> None:
        self._declared_ms = declared_ms

    def conclude(self, summary: Summary) -> None:
        typical, declared = summary.measurements.tick_ms, self._declared_ms
        if typical is None or summary.timed_ticks < LEAST_TICKS:
            return
        if not declared / TOLERANCE <= typical <= declared * TOLERANCE:
            message = (
                f"the firmware runs too {'slowly' if typical > declared else 'fast'}: a typical tick takes "
                f"{typical:.4g} ms, and the model's tick_ms is {declared:g}. "
                'Mend either, or say allow = ["pace"] in rig.toml'
            )
            summary.fail(Failure(Kind.FAULT, summary.tick, message, "pace"))
