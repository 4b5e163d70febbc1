"""A worker's open target, and the build that it is compared with, if any."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from rig.core.capabilities import Restorable
from rig.core.errors import BadInput
from rig.core.session import Observer, Session
from rig.core.target import Target
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.open import open_target

MODEL = "in the model"  # the subject of a fault that is the model's own exception


class Station:
    def __init__(self, project: Project, bench: Bench, reference: Bench | None = None) -> None:
        self.project, self.game = project, project.game
        self._benches = [bench, reference] if reference else [bench]
        self._open: list[Target] = []
        self.sides()

    @property
    def target(self) -> Target:
        return self.sides()[0]

    def sides(self) -> list[Target]:
        """The target, and then any other build. Those that are closed are opened."""
        for bench in self._benches[len(self._open) :]:
            self._open.append(open_target(self.project, bench))
        return self._open

    def boot(self, start: Trace, observers: Sequence[Observer] = ()) -> Session:
        target, *others = self.sides()
        start = replace(start.cut(0), description="", expect=(), breaks=None)
        return Session(self.game, target, start, reference=others[0] if others else None, observers=observers)

    def recover(self, session: Session) -> None:
        """Call when a run is over. A port or a browser that was lost is opened afresh for the next."""
        if session.aborted and not all(isinstance(side, Restorable) for side in self._open):
            self.close()

    def close(self) -> None:
        while self._open:
            self._open.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def blame_model(session: Session, error: BadInput) -> None:
    """End a run in which the model raised, as that is worth a short trace too. Other errors are raised again."""
    if error.__cause__ is None:
        raise error
    session.failure = session.aborted = Failure(Kind.FAULT, session.tick + 1, str(error), MODEL)
    session.stopped = True
