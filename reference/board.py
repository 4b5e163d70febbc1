"""What every snake game has in common: a board of cells, and safe ways across it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

Cell = tuple[int, int]

STEPS = {"left": (-1, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1)}
OPPOSITE = {"left": "right", "up": "down", "right": "left", "down": "up"}

_TAIL_IS_FREE = 2  # the first move that may enter the tail's cell, which is still fatal on the next one


def ahead(cell: Cell, heading: str) -> Cell:
    across, down = STEPS[heading]
    return cell[0] + across, cell[1] + down


@dataclass(slots=True)
class Board:
    """A snake game between two ticks, as a player knows it."""

    columns: range
    rows: range
    body: Sequence[Cell]  # head first
    food: Sequence[Cell]
    heading: str
    wait: int  # ticks up to and including the next move
    playing: bool
    deaf: frozenset[str] = frozenset()  # directions whose press would not be heard by the next move

    def turns(self) -> list[str]:
        """The headings that the next move can be given, straight on first."""
        behind = OPPOSITE[self.heading]
        return [self.heading, *(turn for turn in STEPS if turn not in (self.heading, behind) and turn not in self.deaf)]

    def is_clear(self, cell: Cell) -> bool:
        return cell[0] in self.columns and cell[1] in self.rows and cell not in self.body

    def after(self, route: Sequence[str], growth: int = 0) -> "Board":
        """The board once the snake has gone this way."""
        trail = [self.body[0]]
        for heading in route:
            trail.append(ahead(trail[-1], heading))
        body = [*trail[:0:-1], *self.body][: len(self.body) + growth]
        return replace(self, body=body, heading=route[-1], deaf=frozenset())

    def has_way_out(self, spare: int = 1) -> bool:
        """Whether the head can reach a cell that the body has left by then, and so could follow the tail for ever.

        The tail is taken to linger for `spare` moves, as it does for one after a meal.
        """
        return len(self.body) <= _TAIL_IS_FREE or bool(self._flood(self.body[1:], spare))

    def route(self, goals: Iterable[Cell]) -> list[str]:
        """The headings of a shortest way to one of these cells, with few turns. Empty if there is none."""
        waves = self._flood(goals, spare=1)
        for move in reversed(range(len(waves) - 1)):  # keep only the cells that lead to a goal
            waves[move] &= self._spread(waves[move + 1])
        cell, choices, route = self.body[0], self.turns(), []
        for wave in waves:
            heading = next(turn for turn in choices if wave & self._bits([ahead(cell, turn)]))
            route.append(heading)
            cell, choices = ahead(cell, heading), [heading, *STEPS]
        return route

    def _flood(self, goals: Iterable[Cell], spare: int) -> list[int]:
        """The cells first reached on each move, ending with the nearest goals. Empty if none can be reached."""
        width, goal, leaving = len(self.columns), self._bits(goals), list(self.body)
        every_row = ((1 << (width + 1) * len(self.rows)) - 1) // ((1 << width + 1) - 1)
        free = every_row * ((1 << width) - 1) & ~self._bits(self.body)
        wave = self._bits(ahead(self.body[0], turn) for turn in self.turns())
        waves: list[int] = []
        while wave := wave & free:
            if wave & goal:
                return [*waves, wave & goal]
            waves.append(wave)
            free ^= wave
            if leaving and len(waves) + 1 >= _TAIL_IS_FREE + spare:
                free |= self._bits([leaving.pop()])
            wave = self._spread(wave)
        return []

    def _bits(self, cells: Iterable[Cell]) -> int:
        """A set of cells as one number, row after row. A spare bit ends each row, so that a shift cannot wrap."""
        columns, rows, bits = self.columns, self.rows, 0
        left, top, stride = columns.start, rows.start, len(columns) + 1
        for x, y in cells:
            if x in columns and y in rows:
                bits |= 1 << (y - top) * stride + x - left
        return bits

    def _spread(self, bits: int) -> int:
        stride = len(self.columns) + 1
        return bits << 1 | bits >> 1 | bits << stride | bits >> stride
