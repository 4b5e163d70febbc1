"""The outcome of a run."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from rig.core.errors import CannotSee, DeviceFault, DeviceLost, LeftForBootloader, RigError
from rig.core.measurements import Measurements
from rig.core.screen import Screen
from rig.core.target import Origin
from rig.core.trace import Trace

BOOTLOADER = "bootloader"  # the subject of a run that was lost because the firmware left for it


class Kind(StrEnum):
    MISMATCH = "mismatch"  # a screen or an event differs from the reference
    RULE = "broken rule"  # a rule of fairness
    EXPECTATION = "unmet expectation"  # a trace's `expect` or `breaks`
    FAULT = "fault"  # a script error, a sanitizer's report, a stack that met the heap, flicker, a broken budget
    LOST = "lost"  # the device went silent, crashed or rebooted
    UNSEEN = "unseen"  # the rig could not see enough to judge


@dataclass(frozen=True)
class Failure:
    kind: Kind
    tick: int  # the first wrong tick; when lost or unseen, the first that was not verified
    message: str
    subject: str = ""  # the view, rule or field concerned: with `kind`, what it means to fail in the same way
    expected: Screen | None = None
    actual: Screen | None = None
    photo: bytes | None = field(default=None, repr=False)

    @classmethod
    def of_error(cls, error: RigError, tick: int) -> "Failure":
        """The failure that an error in the middle of a run amounts to. Other errors are raised again."""
        for sort, kind in ((CannotSee, Kind.UNSEEN), (DeviceFault, Kind.FAULT), (DeviceLost, Kind.LOST)):
            if isinstance(error, sort):
                return cls(
                    kind,
                    tick,
                    str(error),
                    BOOTLOADER if isinstance(error, LeftForBootloader) else "",
                    photo=error.photo,
                )
        raise error

    @property
    def status(self) -> int:
        return 3 if self.kind in (Kind.LOST, Kind.UNSEEN) else 1


@dataclass(frozen=True)
class Verdict:
    """The result of one run, from `replay` or `Session.verdict`. It passed if `failure` is None.

    A failure has a `kind`, a `tick` and a `message`, and the `expected` and `actual` screens if they differ.
    `notes` are things that the user should know, and `measurements` has the time, RAM and flash that were used.
    """

    trace: Trace  # what was played; after a failure, just enough to repeat it
    origin: Origin
    observed: tuple[str, ...]  # the views that were compared
    screens: int  # how many distinct screens in a row were compared
    failure: Failure | None = None
    known_bugs: tuple[Failure, ...] = ()  # rules that broke as the model says they do, each at its first break
    notes: tuple[str, ...] = ()
    measurements: Measurements = field(default_factory=Measurements)

    @property
    def status(self) -> int:
        """The exit status."""
        return self.failure.status if self.failure else 0

    @property
    def word(self) -> str:
        """The kind of failure; or "match"; or, if there was nothing to compare a screen with, "passed"."""
        return str(self.failure.kind) if self.failure else "match" if self.screens else "passed"

    @property
    def last_good_tick(self) -> int | None:
        if not self.failure:
            return self.trace.ticks
        return self.failure.tick - 1 if self.failure.tick else None

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        failure = self.failure
        return {
            "verdict": str(failure.kind) if failure else "match",  # for every pass, as scripts test for it
            "result": self.word,
            "tick": failure.tick if failure and failure.status == 1 else None,
            "message": failure.message if failure else None,
            "subject": failure.subject if failure else None,
            "last_good_tick": self.last_good_tick,
            "game": self.trace.game,
            "on": self.origin.kind,
            "device": self.origin.detail,
            "observed": list(self.observed),
            "screens": self.screens,
            "known_bugs": [{"rule": bug.subject, "tick": bug.tick} for bug in self.known_bugs],
            "notes": list(self.notes),
            "measurements": asdict(self.measurements),
        }
