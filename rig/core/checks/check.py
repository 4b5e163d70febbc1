"""What every check has."""

from dataclasses import dataclass, field

from rig.core.measurements import Measurements
from rig.core.target import Sight
from rig.core.verdict import Failure


@dataclass
class Summary:
    """A run so far, which the checks add to on its way to being a verdict."""

    tick: int
    measurements: Measurements
    timed_ticks: int  # how many the typical tick is of
    failure: Failure | None
    notes: list[str]
    no_picture: Failure | None = None  # the verdict only if nothing else is wrong, since a test may be excused it
    observed: tuple[str, ...] = ()
    screens: int = 0
    known_bugs: list[Failure] = field(default_factory=list)

    def fail(self, failure: Failure) -> None:
        """Only the first is kept."""
        self.failure = self.failure or failure


class Check:
    """One is made for each run."""

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        """Called for each tick on which the target or the reference did anything new."""
        return None

    def rebooted(self, tick: int) -> None:
        """This tick, which is about to be judged, is a boot."""

    def conclude(self, summary: Summary) -> None:
        """Add what holds if the run ends here. It may go on, so this changes nothing but the summary."""
