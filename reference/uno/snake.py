"""The rules of the Uno snake, with the bugs of the original."""

from collections.abc import Mapping
from copy import copy
from types import MappingProxyType

from reference.checks import ate, common_situations, earned_score, entered, free_fruit
from reference.players import OPPOSITE, Board, Cell, Check, Player, State, ahead, snake_players
from reference.uno.view import HEIGHT, MARGIN, WIDTH, View

BUTTONS = ("left", "up", "right", "down")  # in the order that they are read
MAX_LENGTH = 165
MAX_MOVE_DELAY = 32767


class Snake:
    size = (WIDTH, HEIGHT)
    buttons = BUTTONS
    seeds = range(1024)  # a reading of A0
    tick_ms = 10
    variations: Mapping[str, tuple[int, ...]] = MappingProxyType(
        {
            "columns": (4, 9, 15, 31, 62),
            "rows": (1, 3, 8, 14, 30),
            "cell": (1, 2, 4, 7),
            "start_length": (1, 2, 3, 8),
            "move_delay": (1, 2, 7, 260),
            "ghost_tail": (False,),
        }
    )

    phase: str
    heading: str
    pending: str
    ticks_to_move: int

    def __init__(
        self,
        seed: int,
        columns: int = 20,
        rows: int = 20,
        cell: int = 3,
        start_length: int = 5,
        move_delay: int = 30,
        ghost_tail: bool = True,
    ) -> None:
        _check_settings(columns, rows, cell, start_length, move_delay)
        self.columns, self.rows, self.start_length = columns, rows, start_length
        self.move_delay, self.ghost_tail = move_delay, ghost_tail
        self.known_bugs = {"visible-cause": "the original's ghost tail"} if ghost_tail else {}
        self._view = View(columns, rows, cell)
        self._random = seed or 1
        self._slots = [(0, 0)] * MAX_LENGTH  # the body is the first `length`; the rest keep what they last held
        self._written = 0  # how many slots have ever been written
        self.pauses_ms = 0  # all the waits beyond each tick's own
        self._new_game()

    def __deepcopy__(self, _: object) -> "Snake":
        twin = copy(self)
        twin._slots, twin._view = self._slots.copy(), copy(self._view)
        return twin

    def step(self, held: frozenset[str]) -> None:
        if self.phase == "running":
            if held:
                allowed = (button for button in BUTTONS if button in held and button != OPPOSITE[self.heading])
                self.pending = next(allowed, self.pending)
            self.ticks_to_move -= 1
            if not self.ticks_to_move:
                self._move()
        elif held and self.phase == "start":
            self.phase = "running"
        elif held:
            self.pauses_ms += 500
            self._new_game()

    @property
    def body(self) -> list[Cell]:
        """Every cell that kills, head first."""
        return self._slots[: self.length]

    def state(self) -> State:
        return {
            "phase": self.phase,
            "score": self.length - self.start_length,
            "length": self.length,
            "heading": self.heading,
            "head": self._slots[0],
            "body": self.body,
            "food": [self.fruit],
        }

    def on_map(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def _new_game(self) -> None:
        self.phase = "start"
        self.heading = self.pending = "right"
        self.ticks_to_move = self.move_delay
        self.length = self.start_length
        self._slots[: self.length] = [(self.columns // 2 - index, self.rows // 2) for index in range(self.length)]
        self._place_fruit()
        self._draw()

    def _move(self) -> None:
        self.ticks_to_move = self.move_delay
        self.heading = self.pending
        body = self.body
        head = ahead(body[0], self.heading)
        if head in body or not self.on_map(head):
            self.phase = "gameover"
            self.pauses_ms += 1000
        else:
            self._slots[: self.length] = [head, *body[:-1]]
            self._written = max(self._written, self.length)
        self._draw()  # before eating, so a meal shows one move late
        if self._slots[0] == self.fruit:
            self._grow()
            self._place_fruit()

    def _grow(self) -> None:
        if self.length < MAX_LENGTH:
            if not self.ghost_tail:
                self._slots[self.length] = self._slots[self.length - 1]
            self.length += 1

    def _place_fruit(self) -> None:
        taken = set(self.body)
        if len(taken) == self.columns * self.rows:
            return  # the original searches a full map for ever; here the fruit stays under the head
        while True:
            self.fruit = (self._draw_number() % self.columns, self._draw_number() % self.rows)
            if self.fruit not in taken:
                return

    def _draw_number(self) -> int:
        self._random = self._random * 16807 % (2**31 - 1)
        return self._random

    def _draw(self) -> None:
        self._drawn = self.body
        self.screen = self._view.draw(self.phase, self._drawn, self.fruit, self.length - self.start_length)

    # The rules of fairness, and the hooks for a hunt.

    @property
    def rules(self) -> Mapping[str, Check]:
        return {"visible-cause": self._visible_cause, "free-fruit": free_fruit, "earned-score": earned_score}

    def _visible_cause(self, before: State, after: State) -> bool:
        """A death needs a cause that was on the screen: the border, or a drawn segment."""
        if after["phase"] != "gameover":
            return True
        return not self.on_map(entered(after)) or self._view.shows_square(before["screen"], entered(after))

    def form(self, rule: str) -> str:
        """Names a break after the fact, so that a hunt keeps one trace of each form. No player reads it."""
        if rule != "visible-cause":
            return ""
        return "left by boot" if self.length > self._written else "left by an earlier game"

    @property
    def situations(self) -> Mapping[str, Check]:
        return {
            "a wait on the start screen": lambda _, now: now["phase"] == "start" and not now["held"],
            **common_situations(self.on_map),
            "a score of 10": lambda _, now: now["score"] >= 10,
            "a meal at the length cap": lambda was, now: ate(was, now) and was["length"] == MAX_LENGTH,
        }

    @property
    def players(self) -> Mapping[str, Player]:
        return snake_players(self._board, restart=BUTTONS)

    def _board(self) -> Board:
        """Players know only the segments that were drawn, as a person does."""
        columns, rows, playing = range(self.columns), range(self.rows), self.phase == "running"
        return Board(columns, rows, self._drawn, [self.fruit], self.heading, self.ticks_to_move, playing)


def _check_settings(columns: int, rows: int, cell: int, start_length: int, move_delay: int) -> None:
    for name, value in (("columns", columns), ("rows", rows), ("cell", cell), ("start_length", start_length)):
        if value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}")
    if not 1 <= move_delay <= MAX_MOVE_DELAY:
        raise ValueError(f"move_delay must be from 1 to {MAX_MOVE_DELAY}, not {move_delay}")
    for name, count, room in (("columns", columns, WIDTH - 2 * MARGIN), ("rows", rows, HEIGHT - 2 * MARGIN)):
        if count * cell > room:
            raise ValueError(f"{count} {name} with a cell of {cell} need {count * cell} pixels; the screen fits {room}")
    if start_length > columns // 2 + 1:
        raise ValueError(f"a start_length of {start_length} does not fit: {columns} columns hold {columns // 2 + 1}")
    if start_length == columns * rows:
        raise ValueError(f"a start_length of {start_length} leaves no cell for the fruit")
