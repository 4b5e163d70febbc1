"""The one result of a command. Its last lines, exit status, JUnit file and page are all views of this."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rig.core.errors import BadInput, CannotRun, RigError, worst

if TYPE_CHECKING:
    from rig.coverage import Coverage

Run = dict[str, Any]  # what `Timeline.run` gives

PAGE_NAME, JUNIT_NAME, LCOV_NAME = "report.html", "junit.xml", "lcov.info"
_PAGE_TITLE = b"<title>Tickrig: "
_HEAD_BYTES = 1024
_WORDS = {0: "passed", 1: "failed", BadInput.status: "bad input", CannotRun.status: "could not run"}


@dataclass
class Outcome:
    """One test, or one checked file. It may have made any number of runs, none included."""

    name: str
    status: int = 0  # as an exit status
    message: str = ""  # why it failed or was skipped
    runs: list[Run] = field(default_factory=list)
    skipped: bool = False
    seconds: float = 0
    properties: list[tuple[str, object]] = field(default_factory=list)  # for JUnit

    @classmethod
    def of_run(cls, run: Run) -> "Outcome":
        return cls(run["name"], run["status"], run["message"] or "", [run])

    @classmethod
    def of_error(cls, name: str, error: BaseException) -> "Outcome":
        if isinstance(error, RigError):
            return cls(name, error.status, str(error))
        return cls(name, CannotRun.status, str(error) or "the run was interrupted")

    @property
    def word(self) -> str:
        return "skipped" if self.skipped else _WORDS[self.status]


@dataclass
class Results:
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # those that belong to no one run
    coverage: "Coverage | None" = None  # of the firmware's lines, if it was asked for

    @classmethod
    def unfinished(cls) -> "Results":
        message = "it is still going, was stopped, or could not start; see what the command printed"
        return cls([Outcome("the run has not finished", CannotRun.status, message)])

    @property
    def status(self) -> int:
        """The exit status."""
        return worst(outcome.status for outcome in self.outcomes)

    @property
    def runs(self) -> list[Run]:
        return [run for outcome in self.outcomes for run in outcome.runs]

    @property
    def passed(self) -> int:
        return sum(not (outcome.status or outcome.skipped) for outcome in self.outcomes)

    @property
    def failed(self) -> int:
        return sum(bool(outcome.status) for outcome in self.outcomes)

    @property
    def skipped(self) -> int:
        return sum(outcome.skipped for outcome in self.outcomes)

    @property
    def summary(self) -> str:
        """As in "2 of 35 failed". It says "matched" only if every test compared a screen."""
        if not self.outcomes:
            return "no trace was run"
        matched = all(any(run["screens"] for run in outcome.runs) for outcome in self.outcomes)
        count, word = (self.failed, "failed") if self.failed else (self.passed, "matched" if matched else "passed")
        return f"{count} of {len(self.outcomes)} {word}" + (f", {self.skipped} skipped" if self.skipped else "")


def is_page(path: Path) -> bool:
    """Whether this is a report that the rig wrote."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _PAGE_TITLE in file.read(_HEAD_BYTES)
    except OSError:
        return False
