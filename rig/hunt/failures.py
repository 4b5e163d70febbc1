"""A failure that was found, and what it means for two runs to fail in the same way."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import NamedTuple

from rig.core.errors import BadInput
from rig.core.game import Game, hooks_of
from rig.core.trace import Trace
from rig.core.verdict import BOOTLOADER, Failure, Kind, Verdict
from rig.search.station import MODEL

_SETTING_COST = 1000  # a trace with no settings replays on any build, which is worth a much longer one
_SMALL = 1 / 200  # of the screen: a few misplaced pixels, rather than a wrong screen
_LONGEST_NAME = 60
_FILLER = re.compile(r"\S*/|\b(at )?N\b|^the firmware( is)?")  # folders, and where the numbers were
_LAST_WORDS = re.compile(r"[.;] [Ii]t last printed .*")


class FailureSignature(NamedTuple):
    kind: Kind
    subject: str  # the view or the rule
    manner: str

    def __str__(self) -> str:
        return ", ".join(filter(None, self))


@dataclass(frozen=True)
class Finding:
    signature: FailureSignature
    verdict: Verdict  # it has a failure, and its trace ends there
    known: str = ""  # the model's name for this bug, if it is kept on purpose
    repeats: bool = True

    @property
    def trace(self) -> Trace:
        return self.verdict.trace

    @property
    def failure(self) -> Failure:
        assert self.verdict.failure
        return self.verdict.failure

    @property
    def status(self) -> int:
        """The exit status, which is that of a replay but for a known bug."""
        return BadInput.status if self.signature.subject == MODEL else self.verdict.status

    @property
    def name(self) -> str:
        kind, subject, manner = self.signature
        what = subject if kind is Kind.RULE else f"{kind} {subject}"
        words = re.findall(r"\w+", f"{self.trace.game} {what} {_FILLER.sub(' ', manner)}".lower())
        return textwrap.wrap(" ".join(words), _LONGEST_NAME)[0].replace(" ", "-")

    def described(self, origin: str) -> Trace:
        """The trace to keep, with what it shows and where it came from."""
        kind, _, manner = self.signature
        sentences = (
            f"{kind.capitalize()} at tick {self.failure.tick} on the {self.verdict.origin.kind}",
            self.failure.message.partition("\n")[0],
            f"Its form: {manner}" if kind is Kind.RULE and manner else "",
            "" if self.repeats else "It did not fail again when it was replayed",
            origin,
        )
        return replace(self.trace, description=" ".join(f"{words.rstrip('.')}." for words in sentences if words))


def size(trace: Trace) -> tuple[int, int, bool]:
    """Smaller is simpler."""
    presses = sum(len(held) for _, held in trace.buttons)
    presses += sum(len(data) for _, data in trace.serial) + sum(len(str(values)) for _, values in trace.values)
    rows = len(trace.buttons) + len(trace.values) + len(trace.serial) + len(trace.reboots)
    return (trace.ticks + 1) * (rows + 1) * _SETTING_COST ** len(trace.settings), presses, trace.seed != 0


def is_unjudged(verdict: Verdict) -> bool:
    """A run that saw no picture, for want of time, is no pass, but neither is it a find."""
    failure = verdict.failure
    return failure is not None and failure.kind is Kind.UNSEEN and failure.subject in ("dark", "no screen", "budget")


def findings(game: Game, verdict: Verdict) -> list[Finding]:
    """A run's failure, and then each known bug that it met."""
    found = []
    is_no_bug = is_unjudged(verdict) or (verdict.failure and verdict.failure.subject == BOOTLOADER)
    for failure in filter(None, (None if is_no_bug else verdict.failure, *verdict.known_bugs)):
        alone, known = replace(verdict, failure=failure, known_bugs=()), ""
        if failure.kind is Kind.RULE:
            alone = replace(alone, trace=replace(verdict.trace.cut(failure.tick), breaks=failure.subject))
            manner, known = _ask_model(game, alone.trace, failure.subject)
        else:
            manner = _manner(failure)
        found.append(Finding(FailureSignature(failure.kind, failure.subject, manner), alone, known))
    return found


def _ask_model(game: Game, trace: Trace, rule: str) -> tuple[str, str]:
    """The form in which a rule breaks at the end of a trace, and the known bug that does it."""
    model = game.new_model(trace.seed, trace.settings)
    hooks = hooks_of(model)
    known = hooks.known_bugs.get(rule, "")
    if not hooks.form:
        return "", known
    for held, ticks in trace.spans():
        for _ in range(ticks):
            model.step(held)
    return hooks.form(rule), known


def _manner(failure: Failure) -> str:
    expected, actual = failure.expected, failure.actual
    if failure.kind in (Kind.FAULT, Kind.LOST) or failure.subject == "events":
        return re.sub(r"0x[0-9a-f]+|\b\d+\b", "N", _LAST_WORDS.sub("", failure.message.partition("\n")[0]))
    if failure.kind is not Kind.MISMATCH or not expected or not actual or expected.rgb().shape != actual.rgb().shape:
        return ""
    wrong = expected.differences(actual)
    if wrong.mean() > _SMALL:
        return "many pixels"
    if not actual.lit()[wrong].any():
        return "a few pixels missing"
    return "a few pixels wrong" if expected.lit()[wrong].any() else "a few pixels extra"
