"""The run stays within the `[budget]` of rig.toml."""

from rig.core.checks.check import Check, Summary
from rig.core.measurements import Budget
from rig.core.target import Origin, Sight
from rig.core.verdict import Failure, Kind


class Budgets(Check):
    def __init__(self, budget: Budget, origin: Origin) -> None:
        self._budget, self._origin = budget, origin

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        most = self._budget.frame_ms
        if most is None or seen.timing is None or seen.timing.busy_ms is None or seen.timing.busy_ms <= most:
            return None
        message = f"a frame took {seen.timing.busy_ms:.4g} ms, and the budget is {most:g} ms"
        return Failure(Kind.FAULT, tick, message, "frame budget")

    def conclude(self, summary: Summary) -> None:
        budget, measured = self._budget, summary.measurements
        for what, most, used in (
            ("RAM", budget.ram_bytes, measured.ram_bytes),
            ("flash", budget.flash_bytes, measured.flash_bytes),
        ):
            if most is not None and used is None:
                self._unmeasured(what, summary)
            elif most is not None and used is not None and used > most:
                message = f"the firmware takes {used} bytes of {what}, and the budget is {most}"
                summary.fail(Failure(Kind.FAULT, summary.tick, message, f"{what} budget"))
        if budget.frame_ms is not None and measured.frame_ms is None and summary.tick:
            self._unmeasured("a frame's time", summary)

    def _unmeasured(self, what: str, summary: Summary) -> None:
        """A model or a recording runs no firmware, so it is not held to a budget."""
        message = f"rig.toml has a budget for {what}, which the {self._origin.kind} cannot measure"
        if self._origin.kind in ("model", "file"):
            summary.notes.append(message)
        else:
            summary.fail(Failure(Kind.UNSEEN, summary.tick, message, "budget"))
