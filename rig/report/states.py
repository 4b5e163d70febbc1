"""The model's state on the ticks that a session passes over, since nothing shows on them."""

from collections.abc import Iterator
from dataclasses import replace

from rig.core.game import Game
from rig.core.model import ModelTarget
from rig.core.session import Session
from rig.core.trace import Held, State, Trace


def states_from(first: int, game: Game, trace: Trace) -> Iterator[tuple[int, State]]:
    """Plays the trace on a new model, and gives its state at the end of every tick from `first` on."""
    model, trace = _SteppedModel(game), replace(trace, expect=(), breaks=None)
    session = Session(replace(game, model=None), model, trace, keep_going=True)
    if first == 0:
        yield 0, model.state()
    model.most_ticks = max(first, 1)
    for _ in session.playing(trace):
        model.most_ticks = max(first - session.tick, 1)
        if session.tick >= first:
            yield session.tick, model.state()


class _SteppedModel(ModelTarget):
    most_ticks = 1  # in one advance

    def advance(self, held: Held, ticks: int) -> int:
        return super().advance(held, min(ticks, self.most_ticks))
