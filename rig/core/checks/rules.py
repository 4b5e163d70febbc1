"""The model keeps the rules of fairness that it declares."""

import inspect
from dataclasses import replace

from rig.core.checks.check import Check, Summary
from rig.core.model import ModelTarget
from rig.core.target import Sight
from rig.core.trace import State
from rig.core.verdict import Failure, Kind


class Rules(Check):
    """`breaks` is the rule that the trace was kept to show."""

    def __init__(self, model: ModelTarget, breaks: str | None) -> None:
        self._model, self._breaks = model, breaks
        self._known = model.hooks.known_bugs
        self._bugs: dict[str, Failure] = {}  # the first break of each rule that is known to break
        self._views: object = None
        self._before: State | None = None

    def rebooted(self, tick: int) -> None:
        self._before = None

    def judge(self, tick: int, expected: Sight, seen: Sight) -> Failure | None:
        if (expected.views is self._views and not expected.events) or (screen := expected.screen) is None:
            return None
        before, after = self._before, {**self._model.state(), "screen": screen.data}
        self._views, self._before = expected.views, after
        failure = None
        for name, rule in self._model.hooks.rules.items():
            if before is not None and not rule(before, after):
                stated = (inspect.getdoc(rule) or "").partition("\n")[0]
                broken = Failure(Kind.RULE, tick, f"{name}: {stated}".rstrip(": "), name, screen)
                if name in self._known:
                    self._bugs.setdefault(name, replace(broken, message=f"{broken.message} ({self._known[name]})"))
                else:
                    failure = failure or broken
        return failure

    def conclude(self, summary: Summary) -> None:
        summary.known_bugs += self._bugs.values()
        if summary.failure or summary.no_picture or not self._breaks:
            return
        if self._breaks not in self._known:
            summary.notes.append(f"{self._breaks} holds: the bug that this trace was kept for is gone")
        elif self._breaks not in self._bugs:
            message = f"{self._breaks} held, and the trace expects it to break"
            summary.fail(Failure(Kind.EXPECTATION, summary.tick, message, "breaks"))
