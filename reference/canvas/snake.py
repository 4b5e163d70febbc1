"""The rules of the canvas snake, with the quirks of the original."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from reference.canvas.view import SIDE, SQUARE, Point, View, shows_square

State = Mapping[str, Any]

STEPS = {"left": (-1, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1)}  # in the order that keys arrive
LANES = range(-SQUARE, SIDE + 2 * SQUARE, SQUARE)  # where the snake may be: the canvas, and three lanes outside it
MAX_DOTS = 10
ALERT_TICKS = 5


def head_is_visible(before: State, after: State) -> bool:
    """While the game goes on, the snake's head is on the screen."""
    return after["phase"] != "running" or shows_square(after["screen"], after["body"][0])


def death_has_visible_cause(before: State, after: State) -> bool:
    """A death needs a cause that was on the screen: the edge, or a drawn segment."""
    died = (before["phase"], after["phase"]) == ("running", "gameover")
    return not died or not within_walls(after["head"]) or shows_square(after["screen"], after["head"])


class Snake:
    size = (SIDE, SIDE)
    format = "rgb888"
    buttons = tuple(STEPS)
    tick_ms = 100
    rules: ClassVar[Mapping[str, Callable[[State, State], bool]]] = {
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

    def step(self, held: frozenset[str]) -> None:
        if self.phase == "running":
            for key in STEPS:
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


def ahead(point: Point, heading: str) -> Point:
    across, down = STEPS[heading]
    return point[0] + across * SQUARE, point[1] + down * SQUARE


def within_walls(point: Point) -> bool:
    return point[0] in LANES and point[1] in LANES


def overlap(one: Point, other: Point) -> bool:
    return abs(one[0] - other[0]) < SQUARE and abs(one[1] - other[1]) < SQUARE
