"""Searches a model for button presses that give a recording's screens. It knows nothing of any game's rules.

From each screen, the few things that a person usually does are tried first. Where none of them gives the next screen,
the search goes back a few screens, to undo a wrong guess with a hidden effect: with other taps, and then with every
input on every tick.
"""

from __future__ import annotations

import io
import pickle
from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

from rig.core.align import is_blank
from rig.core.errors import BadInput
from rig.core.game import Game, Model
from rig.core.screen import Screen
from rig.core.trace import NONE, Held, Settings, Span
from rig.recordings.clues import Clues

_PATIENCE = 1_000  # ticks for which a screen is waited on
_LONG_PATIENCE = 40_000  # the same, as a last resort
_STILL = 64  # ticks after which a model is checked for having come to rest
_BACK = (0, 1, 2, 4)  # how many screens the thorough search goes back, in turn
_HIDDEN = 3  # screens that an unreadable stretch may hide
_STATES = 5_000  # tried for one screen


@dataclass(slots=True)
class Play:
    """A model, and the input that led to it."""

    model: Model
    seed: int
    explained: int = 0  # how many clues it has shown
    hidden: int = 0  # how many other screens since the last of them
    screen: bytes | None = None
    history: tuple[Any, ...] = ()  # (earlier history, span), shared between plays

    def fork(self) -> Play:
        return Play(deepcopy(self.model), self.seed, self.explained, self.hidden, self.screen, self.history)

    def spans(self) -> list[Span]:
        spans, history = [], self.history
        while history:
            history, span = history
            spans.append(span)
        return spans[::-1]


class Search:
    def __init__(self, game: Game, settings: Settings, clues: Clues) -> None:
        self.ticks = 0  # run so far
        self.states = 0  # tried by thorough searches so far
        self.gave_up = False  # whether one of those stopped with states left to try
        self.nearest: Play | None = None  # of the plays that went wrong on the furthest clue, the one that erred least
        self._nearness = (0, 0)
        self._game, self._settings, self._clues = game, settings, clues
        try:
            _fingerprint(deepcopy(game.new_model(game.seeds[0], settings)))
        except TypeError as error:
            raise BadInput(f"the search plays copies of the model, and this one cannot be copied: {error}") from None
        singles = [frozenset([button]) for button in game.buttons]
        self._singles, self._pairs = singles, [first | second for first, second in combinations(singles, 2)]

    def follow(self, seed: int, *, thorough: bool) -> Play:
        """The play from this seed that explains most."""
        play = Play(self._game.new_model(seed, self._settings), seed)
        if self.is_done(play):
            return play
        if self._look(play) is False:
            self._missed(play)
            return play
        recent = deque([play], maxlen=max(_BACK) + 1)
        while not self.is_done(play):
            found = self._usual(play, _PATIENCE)
            for back in range(1, len(recent)) if thorough and not found else ():
                if retried := self._retry(recent[-1 - back], play.explained + 1):
                    for _ in range(back):  # those were wrong guesses
                        recent.pop()
                    *between, found = retried
                    recent.extend(between)
                    break
            limit = self.states + _STATES
            for back in _BACK if thorough else ():
                if not found and back < len(recent) and self.states < limit:
                    start = recent[-1 - back]
                    found = self._anything(start, play.explained + 1, limit)
                    while found and recent[-1] is not start:  # those were wrong guesses
                        recent.pop()
            if not found and thorough:
                found = self._usual(play, _LONG_PATIENCE)
            if not found:
                break
            recent.append(play := found)
        return play

    def is_done(self, play: Play) -> bool:
        return self._clues.get(play.explained) is None

    def _usual(self, start: Play, patience: int) -> Play | None:
        return next(self._onward(start, self._plans(patience)), None)

    def _retry(self, start: Play, goal: int) -> list[Play] | None:
        """Depth first, by waiting and tapping alone: a play for each screen up to the goal."""
        if start.explained == goal:
            return []
        for play in self._onward(start, islice(self._plans(_PATIENCE), 1 + len(self._singles))):
            if (rest := self._retry(play, goal)) is not None:
                return [play, *rest]
        return None

    def _onward(self, start: Play, plans: Iterator[list[Span]]) -> Iterator[Play]:
        """Each play that one of the plans takes to the next screen."""
        for plan in plans if start.explained else [next(plans)]:  # few people press a button at power-on
            play = start.fork()
            for held, ticks in plan:
                if (right := self._run(play, held, ticks)) is not None:
                    break
            if right and not play.hidden:
                yield play

    def _plans(self, patience: int) -> Iterator[list[Span]]:
        """Do nothing, tap, hold, tap twice, or hold two buttons."""
        wait = NONE, patience
        yield [wait]
        yield from ([(button, 1), wait] for button in self._singles)
        yield from ([(button, patience)] for button in self._singles)
        yield from ([(first, 1), (second, 1), wait] for first, second in product(self._singles, repeat=2))
        yield from ([(pair, patience)] for pair in self._pairs)

    def _anything(self, start: Play, goal: int, limit: int) -> Play | None:
        """Breadth first, a tick at a time, never trying one state twice."""
        queue, known = deque([start]), set()
        while queue and self.states < limit:
            parent = queue.popleft()
            self.states += 1
            for held in (NONE, *self._singles, *self._pairs):
                play = parent.fork()
                if self._run(play, held, 1) is False:
                    continue
                if play.explained == goal:
                    return play
                if (state := (play.explained, play.hidden, _fingerprint(play.model))) not in known:
                    known.add(state)
                    queue.append(play)
        self.gave_up |= bool(queue)
        return None

    def _run(self, play: Play, held: Held, ticks: int) -> bool | None:
        """Run until the screen changes, and say whether the recording allows that. None if it does not change."""
        model, screen, right, ran = play.model, play.model.screen, None, 0
        while ran < ticks and right is None:
            resting = _fingerprint(model) if ran == _STILL else None
            model.step(held)
            ran += 1
            if model.screen is not screen or type(screen) is not bytes:
                screen, right = model.screen, self._look(play)
            if resting and resting == _fingerprint(model):
                break
        self.ticks += ran
        play.history = play.history, (held, ran)
        if right is False:
            self._missed(play)
        return right

    def _missed(self, play: Play) -> None:
        distance = self._clues.distance(play.explained, play.screen or b"")
        if distance is not None and (self.nearest is None or (play.explained, -distance) > self._nearness):
            self.nearest, self._nearness = play, (play.explained, -distance)

    def _look(self, play: Play) -> bool | None:
        screen = None if play.model.screen is None else bytes(play.model.screen)
        if screen is None or screen == play.screen:
            return None
        play.screen = screen
        clue = self._clues.get(play.explained)
        if clue and clue.key == hash(screen):
            play.explained, play.hidden = play.explained + 1, 0
            return True
        if clue and clue.after_gap and play.hidden < _HIDDEN:
            play.hidden += 1
            return True
        return None if not play.explained and is_blank(Screen(*self._game.size, self._game.format, screen)) else False


class _StatePickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Functions and classes are not state, and often cannot be pickled."""
        return (int, ()) if callable(value) and value is not int else NotImplemented


def _fingerprint(model: Model) -> int:
    """Equal for two models only if they are in the same state."""
    _StatePickler(buffer := io.BytesIO()).dump(model)
    return hash(buffer.getvalue())
