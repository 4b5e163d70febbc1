"""Players that steer a hunt through any snake game: they eat, crash in some way, and start again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, repeat
from random import Random
from typing import Any

from reference.board import OPPOSITE, STEPS, Board, Cell, ahead

__all__ = ["OPPOSITE", "STEPS", "Board", "Cell", "Check", "Player", "State", "ahead", "snake_players"]

State = Mapping[str, Any]
Check = Callable[[State, State], bool]  # a rule or a situation: of the state before, and the state after
Spans = Iterator[tuple[frozenset[str], int]]  # buttons, and for how many ticks to hold them
Player = Callable[[Random], Spans]

NONE: frozenset[str] = frozenset()
MARATHON_MEALS = 170
_MOST_MOVES_TO_CRASH = 150
_MOST_PRESSES_TO_START = 20


def snake_players(look: Callable[[], Board], restart: Sequence[str] = ()) -> Mapping[str, Player]:
    """`look` gives the board as it is now. Any of the `restart` buttons leads from game over to a new game."""

    def play(meals: Sequence[int], sloppy: bool, random: Random) -> Spans:
        player = (_Sloppy if sloppy else _Plain)(look, restart, random)
        return player.play([random.choice(meals), *random.choices(range(1, 4), k=random.randrange(3))])

    return {
        "brief": partial(play, range(3), False),
        "plain": partial(play, range(1, 20), False),
        "sloppy": partial(play, range(8), True),
        "long": partial(play, range(20, 100), False),
        "marathon": partial(play, [MARATHON_MEALS], False),
    }


class _Plain:
    """Holds each direction until the next turn, which makes short traces."""

    def __init__(self, look: Callable[[], Board], restart: Sequence[str], random: Random) -> None:
        self.look, self.restart, self.random = look, restart, random
        self.held = NONE
        self.board = look()

    def play(self, games: Sequence[int]) -> Spans:
        """One game for each number of meals."""
        for meals in games if self.restart else games[:1]:
            yield from self.start()
            self.board = self.look()
            for heading in chain(self.eat(meals), islice(self.crash(), _MOST_MOVES_TO_CRASH)):
                if not self.board.playing:
                    break
                yield from self.move(heading)
                self.board = self.look()
        yield NONE, self.board.wait + 10  # game over should stay as it is

    def eat(self, meals: int) -> Iterator[str]:
        patience = 2 * len(self.board.columns) * len(self.board.rows)
        for _ in range(meals):
            food = set(self.board.food)
            for heading in islice(self.seek(), patience):
                yield heading
                if not food.issubset(self.board.food):
                    break
            else:
                return

    def seek(self) -> Iterator[str]:
        """Head for food if there is a way out afterwards, and otherwise wait in safety."""
        while True:
            board = self.board
            route = board.route(board.food)
            if not route or not board.after(route, growth=1).has_way_out():
                route = [self.safest_turn()]
            for heading in route:
                planned = ahead(self.board.body[0], heading)
                yield heading
                if self.board.body[0] != planned:
                    break

    def safest_turn(self) -> str:
        board = self.board
        clear = [turn for turn in board.turns() if board.is_clear(ahead(board.body[0], turn))]
        self.random.shuffle(clear)
        for spare in (2, 1, 0):
            for turn in clear:
                if board.after([turn], growth=ahead(board.body[0], turn) in board.food).has_way_out(spare):
                    return turn
        return clear[0] if clear else board.heading

    def crash(self) -> Iterator[str]:
        """Stop looking, and go any way: straight on to a wall, or round a loop no longer than the snake."""
        heading = self.random.choice(self.board.turns())
        if self.random.random() < 0.5:
            side = self.random.choice([turn for turn in STEPS if turn not in (heading, OPPOSITE[heading])])
            to_the_tail = max(1, (len(self.board.body) - 1) // 2)  # allowing for a segment not yet drawn
            reach = self.random.choice([to_the_tail, self.random.randint(1, to_the_tail)])
            yield from [*[heading] * reach, side, *[OPPOSITE[heading]] * reach, OPPOSITE[side]]
        yield from repeat(heading)

    def start(self) -> Spans:
        for attempt in range(_MOST_PRESSES_TO_START):
            if self.look().playing or not self.restart:
                return
            if attempt % 3 == 2:  # some games want a fresh press
                self.held = NONE
            elif self.held.isdisjoint(self.restart):
                self.held = frozenset([self.random.choice(self.restart)])
            yield self.held, 1 if self.held else 10

    def move(self, heading: str) -> Spans:
        if heading != self.board.heading:
            self.held = frozenset([heading])
        yield self.held, self.board.wait


class _Sloppy(_Plain):
    """Means the same moves, but taps, presses early or at the last moment, and hits other buttons too."""

    def start(self) -> Spans:
        for _ in range(self.random.randrange(3)):
            if not self.look().playing:
                yield self.random.choice([NONE, self.chord()]), self.random.choice([1, 1, 2, 3, 9, 40, 70])
        yield from super().start()

    def move(self, heading: str) -> Spans:
        random, wait = self.random, self.board.wait
        if heading == self.board.heading and random.random() < 0.6:
            yield NONE, wait
            return
        before = random.choice([0, wait - 1, random.randrange(wait)])
        ticks = random.choice([1, wait - before, random.randint(1, wait - before)])
        behind = frozenset([OPPOSITE[self.board.heading]])
        others = random.choices([NONE, behind, self.chord()], [8, 1, 1])[0]
        first, last = (random.choices([NONE, behind, self.chord()], [6, 1, odds])[0] for odds in (2, 0.3))
        spans = (first, before), (others | {heading}, ticks), (last, wait - before - ticks)
        yield from (span for span in spans if span[1])

    def chord(self) -> frozenset[str]:
        return frozenset(self.random.choices([*STEPS, *self.restart], k=self.random.randint(1, 3)))
