"""Players that need to know nothing about a game, and the choice of who plays next."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from random import Random
from typing import Any

from rig.core.controls import Control
from rig.core.errors import BadInput
from rig.core.game import Game, Model, hooks_of
from rig.core.hooks import Player
from rig.core.trace import NONE, Settings, Span, Trace

GENERAL = ("random", "curious")  # their games have no natural end, so they may be cut anywhere

_HEAD_START = 100  # work that each player does before the next joins in, so that a slow board sees short games first
_TRAVEL = 30  # the most clicks that an encoder is turned from where it starts


def players(game: Game, model: Model | None) -> Mapping[str, Player]:
    """Everyone who can play the run that `model` is the reference of."""
    general: dict[str, Player] = {"random": partial(_mash, game.buttons)}
    if model is not None and game.buttons:
        general["curious"] = partial(_explore, model)
    return {**general, **hooks_of(model).players}


class Rota:
    """Gives every player an equal share of the work, however long their games are."""

    def __init__(self, game: Game, seed: int, settings: Settings) -> None:
        names = players(game, game.new_model(seed, settings) if game.model else None)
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


def any_seed(seeds: Sequence[int], random: Random) -> int:
    """Mistakes gather at the ends of a range, so those come up more often."""
    return random.choices([seeds[0], seeds[-1], random.choice(seeds)], [1, 1, 18])[0]


def any_value(control: Control, random: Random) -> float:
    """Mistakes gather at the ends of its range, and most of what is meant to happen near where it starts."""
    if control.travels:
        control = control._replace(
            low=max(control.low, control.initial - _TRAVEL), high=min(control.high, control.initial + _TRAVEL)
        )
    reach = (control.high - control.low) / _about(1000, random)
    near = min(max(control.initial + random.uniform(-reach, reach), control.low), control.high)
    value = random.choices([control.low, control.high, near], [1, 1, 8])[0]
    return round(value) if control.is_whole else value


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


def _explore(model: Model, random: Random) -> Iterator[Span]:
    """Tries every button on a copy of the model, and presses the one that leads where it has been least."""
    visits: Counter[int] = Counter()
    ticks = _about(32, random)
    has_state = hooks_of(model).state is not dict

    def outcome(press: tuple[Span, Span]) -> int:
        twin: Any = deepcopy(model)
        for held, count in press:
            for _ in range(count):
                twin.step(held)
        return hash((None if twin.screen is None else bytes(twin.screen), has_state and repr(twin.state())))

    try:
        deepcopy(model)
    except TypeError:  # it holds a generator, say
        return
    presses = [((frozenset([button]), ticks), (NONE, ticks)) for button in model.buttons]
    for _ in range(_about(400, random)):
        random.shuffle(presses)
        places = {}
        for press in presses:
            try:
                places[press] = outcome(press)
            except Exception:  # the run itself will meet this, and report it
                yield from press
                return
        press = min(places, key=lambda press: visits[places[press]])
        visits[places[press]] += 1
        yield from press


def _about(most: int, random: Random) -> int:
    """From 1 to `most`, with every order of magnitude as likely."""
    return round(math.pow(most, random.random()))
