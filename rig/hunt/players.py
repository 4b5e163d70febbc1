"""Players that need to know nothing about a game, and the choice of who plays next."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from random import Random

from rig.core.errors import BadInput
from rig.core.game import Game, Model, hooks_of
from rig.core.hooks import Player
from rig.core.trace import NONE, Settings, Span, Trace
from rig.search.inputs import about

RANDOM = "random"  # its games have no natural end, so they may be cut anywhere

_HEAD_START = 100  # work that each player does before the next joins in, so that a slow board sees short games first


def players(game: Game, model: Model | None) -> Mapping[str, Player]:
    """Everyone who can play the run that `model` is the reference of."""
    return {RANDOM: partial(_mash, game.buttons), **hooks_of(model).players}


class Rota:
    """Gives every player an equal share of the work, however long their games are."""

    def __init__(self, game: Game, seed: int, settings: Settings, *others: str) -> None:
        names = [*players(game, game.new_model(seed, settings) if game.model else None), *others]
        self._work: dict[str, float] = {name: place * _HEAD_START for place, name in enumerate(names)}
        self._shares = dict.fromkeys(names, 1)

    def next(self) -> str:
        return min(self._work, key=self._work.__getitem__)

    def charge(self, name: str, work: int) -> None:
        self._work[name] += work / self._shares[name]

    def favour(self, name: str) -> None:
        """Give a player the next game, and a larger share from now on."""
        self._work[name] = min(self._work.values()) - 1
        self._shares[name] += 3


def fits(game: Game, start: Trace) -> bool:
    """Whether the model takes these settings together."""
    try:
        return not start.settings or game.new_model(start.seed, start.settings) is not None
    except BadInput:
        return False


def roll_call(buttons: Sequence[str]) -> list[Span]:
    """Every button in turn, for a tick and then for longer."""
    return [(held, ticks) for ticks in (1, 3, 10) for button in buttons for held in (frozenset([button]), NONE)]


def _mash(buttons: Sequence[str], random: Random) -> Iterator[Span]:
    """Each game has its own favourite buttons and pace: an even mix would undo its own presses and get nowhere."""
    some = random.sample(buttons, random.randint(min(1, len(buttons)), len(buttons)))
    weights = [random.random() ** 2 for _ in some]
    pace, chords, pauses = _about(64, random), random.choice([0, 0.1, 0.5]), random.choice([0.3, 1])
    for _ in range(_about(80, random) * random.choice([1, 1, 1, 8])):
        count = random.randint(2, 4) if random.random() < chords else 1
        held = frozenset(random.choices(some, weights, k=count)) if some else NONE
        for span in (held, NONE) if random.random() < pauses else (held,):
            yield span, _about(4000, random) if random.random() < 0.01 else random.randint(1, pace)


def _about(most: int, random: Random) -> int:
    return round(about(1, most, random))
