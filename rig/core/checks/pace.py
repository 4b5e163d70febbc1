"""A typical tick takes about the time that the model declares."""

from rig.core.checks.check import Check, Summary
from rig.core.verdict import Failure, Kind

TOLERANCE = 2  # times longer or shorter
LEAST_TICKS = 2  # one tick alone is typical of nothing


class Pace(Check):
    """`tick_ms` is of the game's default settings. Others may well change the pace, so then it is not `binding`."""

    def __init__(self, declared_ms: float, *, binding: bool) -> None:
        self._declared_ms, self._binding = declared_ms, binding

    def conclude(self, summary: Summary) -> None:
        typical, declared = summary.measurements.tick_ms, self._declared_ms
        if typical is None or summary.timed_ticks < LEAST_TICKS:
            return
        if declared / TOLERANCE <= typical <= declared * TOLERANCE:
            return
        figures = f"a typical tick takes {typical:.4g} ms, and the model's tick_ms is {declared:g}"
        if self._binding:
            wrong = "slowly" if typical > declared else "fast"
            message = f'the firmware runs too {wrong}: {figures}. Mend either, or say allow = ["pace"] in rig.toml'
            summary.fail(Failure(Kind.FAULT, summary.tick, message, "pace"))
        else:
            summary.notes.append(f"with these settings {figures}")
