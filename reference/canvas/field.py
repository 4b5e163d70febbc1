"""Where things can be in the canvas snake. Everything is a square, placed by its top left pixel."""

from reference.players import STEPS

Point = tuple[int, int]

SIDE = 400
SQUARE = 10
LANES = range(-SQUARE, SIDE + 2 * SQUARE, SQUARE)  # the canvas, one lane before it and two after it


def ahead(point: Point, heading: str) -> Point:
    across, down = STEPS[heading]
    return point[0] + across * SQUARE, point[1] + down * SQUARE


def on_canvas(point: Point) -> bool:
    return 0 <= point[0] < SIDE and 0 <= point[1] < SIDE


def within_walls(point: Point) -> bool:
    return point[0] in LANES and point[1] in LANES


def overlap(one: Point, other: Point) -> bool:
    return abs(one[0] - other[0]) < SQUARE and abs(one[1] - other[1]) < SQUARE
