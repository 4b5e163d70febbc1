"""The rules of the canvas snake, with the quirks of the original."""

from collections.abc import Mapping
from copy import copy
from math import ceil
from typing import ClassVar

from reference.canvas.field import LANES, SIDE, SQUARE, Point, ahead, overlap, within_walls
from reference.canvas.situations import SITUATIONS
from reference.canvas.view import View, shows_square
from reference.checks import crashed
from reference.players import Board, Check, Player, State, snake_players

BUTTONS = ("left", "up", "right", "down")  # in the order that their keys arrive
MAX_DOTS = 10
ALERT_TICKS = 5


def head_is_visible(before: State, after: State) -> bool:
    """While the game goes on, the snake's head is on the screen."""
    return after["phase"] != "running" or shows_square(after["screen"], after["body"][0])


def death_has_visible_cause(before: State, after: State) -> bool:
    """A death needs a cause that was on the screen: the edge, or a drawn segment."""
    return not crashed(before, after) or not within_walls(after["head"]) or shows_square(after["screen"], after["head"])


class Snake:
    size = (SIDE, SIDE)
    format = "rgb888"
    buttons = BUTTONS
    tick_ms = 100
    situations = SITUATIONS
    rules: ClassVar[Mapping[str, Check]] = {
        "visible-head": head_is_visible,
        "visible-cause": death_has_visible_cause,
    }
    known_bugs: ClassVar[Mapping[str, str]] = {
        "visible-head": "the original's snake leaves the canvas",
        "visible-cause": "the original's snake bites itself outside the canvas",
    }

    def __init__(self, seed: int) -> None:
        self.phase = "running"
        self.heading = "right"
        self.position = (0, 0)  # one step ahead of the drawn head
        self.length = 1
        self.body: list[Point] = []
        self.dots: list[Point] = []
        self.events: tuple[str, ...] = ()
        self.held = frozenset[str]()
        self.ticks_over = 0
        self._random = seed
        self._view = View()
        self._pass()

    def __deepcopy__(self, _: object) -> "Snake":
        twin = copy(self)
        twin.dots, twin._view = self.dots.copy(), self._view.copy()
        return twin

    def step(self, held: frozenset[str]) -> None:
        if self.phase == "running":
            for key in BUTTONS:
                if key in held and key not in self.held:
                    self.heading = key  # even straight back
            self._pass()
        else:
            self.ticks_over += 1
            self.events = ("alert",) if self.ticks_over == ALERT_TICKS else ()
        self.held = held

    def state(self) -> State:
        return {
            "phase": self.phase,
            "score": self.length - 1,
            "length": self.length,
            "heading": self.heading,
            "head": self.position,
            "body": self.body,
            "food": list(self.dots),
            "alerts": int(self.ticks_over >= ALERT_TICKS),
        }

    def _pass(self) -> None:
        self.body = [self.position, *self.body[: self.length - 1]]
        self.position = ahead(self.position, self.heading)
        if len(self.dots) < MAX_DOTS:
            self.dots.append((self._draw_coordinate(), self._draw_coordinate()))
        self.screen = self._view.draw(self.body, self.dots)
        self._eat()
        if not within_walls(self.position) or self.position in self.body:
            self.phase = "gameover"

    def _eat(self) -> None:
        index = 0
        while index < len(self.dots):
            if overlap(self.position, self.dots[index]):
                del self.dots[index]  # the next dot takes this place, and so is skipped on this pass
                self.length += 1
            index += 1

    def _draw_coordinate(self) -> int:
        self._random = (self._random * 1664525 + 1013904223) % 2**32
        return self._random * SIDE >> 32

    @property
    def players(self) -> Mapping[str, Player]:
        return snake_players(self._board)

    def _board(self) -> Board:
        """Players use the hidden lanes, and take a dot by its bottom right cell, which may lie in one."""
        body, food = (
            [(ceil(x / SQUARE), ceil(y / SQUARE)) for x, y in points]
            for points in ([self.position, *self.body[: self.length - 1]], self.dots)
        )
        cells = range(LANES.start // SQUARE, LANES.stop // SQUARE)
        return Board(cells, cells, body, food, self.heading, wait=1, playing=self.phase == "running")
