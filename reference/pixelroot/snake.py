"""The rules of the PixelRoot snake, with the bugs of the original."""

from collections import deque
from collections.abc import Mapping
from copy import copy
from itertools import compress
from operator import not_
from types import MappingProxyType

from reference.checks import common_situations, earned_score, entered, free_fruit
from reference.pixelroot.buttons import Buttons
from reference.pixelroot.situations import situations
from reference.pixelroot.view import BODY, FOOD, HEAD, SIDE, View, colours_at
from reference.players import OPPOSITE, Board, Cell, Check, Player, State, ahead, snake_players

TURNS = ("up", "down", "left", "right")  # in the order that presses are tried
COLUMNS, ROWS = range(24), range(2, 24)
CELLS = len(COLUMNS) * len(ROWS)
START = ((12, 12), (11, 12), (10, 12), (9, 12))
SLOWEST_MS, FASTEST_MS, SPEED_UP_MS = 150, 50, 2
MEAL_POINTS = 10


class Snake:
    size = (SIDE, SIDE)
    format = "rgb332"
    buttons = (*TURNS, "a", "b")
    tick_ms = 16
    pauses_ms = 0  # it never waits beyond a tick
    variations: Mapping[str, tuple[int, ...]] = MappingProxyType({"visible_segments": (4, 7, 12, CELLS)})

    phase: str
    heading: str
    pending: str
    waited_ms: int  # since the last move
    interval_ms: int

    def __init__(self, seed: int, visible_segments: int = 63) -> None:
        if not len(START) <= visible_segments <= CELLS:
            raise ValueError(f"visible_segments must be from {len(START)} to {CELLS}, not {visible_segments}")
        self.visible_segments = visible_segments
        broken = ("visible-snake", "visible-cause") if visible_segments < CELLS else ()
        self.known_bugs = dict.fromkeys(broken, "the original's invisible segments")
        self.screen: bytes | None = None
        self.events: tuple[str, ...] = ()
        self._pad = Buttons()
        self._view = View()
        self._random = seed
        self._new_game()

    def __deepcopy__(self, _: object) -> "Snake":
        twin = copy(self)
        twin.body, twin.visible = self.body.copy(), self.visible.copy()
        twin._pad, twin._view = copy(self._pad), copy(self._view)
        return twin

    def step(self, held: frozenset[str]) -> None:
        self.events = ()
        presses = self._pad.presses(held, self.tick_ms)
        if self.phase == "running":
            if presses:
                allowed = (turn for turn in TURNS if turn in presses and turn != OPPOSITE[self.heading])
                self.pending = next(allowed, self.pending)
            self.waited_ms += self.tick_ms
            if self.waited_ms >= self.interval_ms:
                self._move()
                self._draw()
        elif "a" in presses:
            self._new_game()
            self._draw()
        if self.screen is None:
            self._draw()

    @property
    def score(self) -> int:
        return (len(self.body) - len(START)) * MEAL_POINTS

    def state(self) -> State:
        return {
            "phase": self.phase,
            "score": self.score,
            "length": len(self.body),
            "heading": self.heading,
            "head": self.body[0],
            "body": list(self.body),
            "food": [self.food],
            "interval_ms": self.interval_ms,
            "invisible": list(compress(self.body, map(not_, self.visible))),
            "accepted": sorted(self._pad.held),  # the buttons that the game takes to be down
        }

    def _new_game(self) -> None:
        self.phase = "running"
        self.heading = self.pending = "right"
        self.waited_ms, self.interval_ms = 0, SLOWEST_MS
        self.body = deque(START)
        self.visible = deque([True] * len(START))  # of each segment, head first
        self._place_food()

    def _move(self) -> None:
        self.waited_ms = 0
        self.heading = self.pending
        head = ahead(self.body[0], self.heading)
        if head in self.body or not on_map(head):
            self.phase, self.events = "gameover", ("crash",)
            return
        self.body.appendleft(head)
        if head == self.food:
            self.events = ("step", "eat")
            self.visible.appendleft(len(self.body) <= self.visible_segments)
            self.interval_ms = max(self.interval_ms - SPEED_UP_MS, FASTEST_MS)
            self._place_food()
        else:
            self.events = ("step",)
            self.body.pop()
            self.visible.rotate()  # the tail segment becomes the head, seen or unseen as it was

    def _place_food(self) -> None:
        if len(self.body) == CELLS:
            return  # the original searches a full map for ever; here the food stays over the head
        while True:
            self.food = (COLUMNS[self._draw_number() % len(COLUMNS)], ROWS[self._draw_number() % len(ROWS)])
            if self.food not in self.body:
                return

    def _draw_number(self) -> int:
        """newlib's rand()."""
        self._random = (self._random * 6364136223846793005 + 1) % 2**64
        return self._random >> 32 & 0x7FFFFFFF

    def _draw(self) -> None:
        colours = dict.fromkeys(compress(self.body, self.visible), BODY)
        if self.visible[0]:
            colours[self.body[0]] = HEAD
        colours[self.food] = FOOD
        self.screen = self._view.draw(colours, self.score, over=self.phase == "gameover")

    # The rules of fairness, and the hooks for a hunt.

    @property
    def rules(self) -> Mapping[str, Check]:
        return {
            "visible-snake": _visible_snake,
            "visible-cause": _visible_cause,
            "free-fruit": free_fruit,
            "earned-score": earned_score,
        }

    @property
    def situations(self) -> Mapping[str, Check]:
        return {**common_situations(on_map), **situations(FASTEST_MS)}

    @property
    def players(self) -> Mapping[str, Player]:
        return snake_players(self._board, restart=["a"])

    def _board(self) -> Board:
        """Players remember where the snake has been, so they know its invisible segments too."""
        wait = max(1, -((self.waited_ms - self.interval_ms) // self.tick_ms))
        deaf = self._pad.deaf(wait * self.tick_ms)
        return Board(COLUMNS, ROWS, list(self.body), [self.food], self.heading, wait, self.phase == "running", deaf)


def on_map(cell: Cell) -> bool:
    return cell[0] in COLUMNS and cell[1] in ROWS


def _visible_snake(before: State, after: State) -> bool:
    """Every segment that can kill is on the screen."""
    return after["length"] == CELLS or colours_at(after["screen"], after["body"]) <= {HEAD, BODY}


def _visible_cause(before: State, after: State) -> bool:
    """A death needs a cause that was on the screen: the border, or a drawn segment."""
    if after["phase"] != "gameover":
        return True
    return not on_map(entered(after)) or colours_at(before["screen"], [entered(after)]) == {BODY}
