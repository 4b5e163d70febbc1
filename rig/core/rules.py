"""Checks the rules of fairness that a model declares."""

import inspect
from collections.abc import Callable, Iterator, Mapping

from rig.core.model import ModelTarget
from rig.core.target import Sight
from rig.core.trace import State
from rig.core.verdict import Failure, Kind

# A rule is asked whenever the model's screen changes or an event happens, with the state at the last such moment and
# the state now. Each has the screen's bytes under "screen". It returns whether it held; its docstring states it.
Rule = Callable[[State, State], bool]


class Referee:
    def __init__(self, reference: ModelTarget) -> None:
        self._reference = reference
        self._rules: Mapping[str, Rule] = getattr(reference.model, "rules", {})
        self.known: Mapping[str, str] = getattr(reference.model, "known_bugs", {})  # by the rule that each breaks
        self._views: object = None
        self._before: State | None = None

    def breaks(self, tick: int, sight: Sight) -> Iterator[Failure]:
        """The rules that the model has broken in reaching this sight."""
        if not self._rules or (sight.views is self._views and not sight.events) or (screen := sight.screen) is None:
            return
        before, after = self._before, {**self._reference.state(), "screen": screen.data}
        self._views, self._before = sight.views, after
        for name, rule in self._rules.items():
            if before is not None and not rule(before, after):
                stated = (inspect.getdoc(rule) or "").partition("\n")[0]
                yield Failure(Kind.RULE, tick, f"{name}: {stated}".rstrip(": "), name, screen)
