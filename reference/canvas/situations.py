"""What can happen in the canvas snake. A hunt reports which of these it reached, and the suite reaches them all."""

from collections.abc import Mapping
from functools import partial

from reference.canvas.field import SIDE, SQUARE, on_canvas, overlap, within_walls
from reference.checks import crashed
from reference.players import OPPOSITE, Check, State


def _meals(before: State, after: State) -> int:
    return int(after["length"] - before["length"])


def _hit_wall(heading: str, before: State, after: State) -> bool:
    return crashed(before, after) and after["heading"] == heading and not within_walls(after["head"])


def _bit(before: State, after: State) -> bool:
    return crashed(before, after) and within_walls(after["head"])


def _reversed(before: State, after: State) -> bool:
    return bool(after["heading"] == OPPOSITE[before["heading"]])


def _grazed(state: State) -> bool:
    x, y = state["head"]
    return any(max(abs(x - across), abs(y - down)) == SQUARE for across, down in state["food"])


SITUATIONS: Mapping[str, Check] = {
    "a meal": lambda was, now: _meals(was, now) > 0,
    "two meals on one pass": lambda was, now: _meals(was, now) > 1,
    "a dot skipped after a meal": lambda _, now: any(overlap(now["head"], dot) for dot in now["food"]),
    "a dot touched and not eaten": lambda _, now: _grazed(now),
    "a meal outside the canvas": lambda was, now: _meals(was, now) > 0 and not on_canvas(now["head"]),
    "a dot placed on the snake": lambda was, now: any(
        overlap(dot, segment) for dot in now["food"] if dot not in was["food"] for segment in now["body"]
    ),
    "a dot over the canvas's edge": lambda _, now: any(max(dot) > SIDE - SQUARE for dot in now["food"]),
    "a score of 10": lambda _, now: now["score"] >= 10,
    "a score of 100": lambda _, now: now["score"] >= 100,
    "several keys pressed at once": lambda _, now: now["phase"] == "running" and len(now["pressed"]) > 1,
    "a turn while another key is held": lambda was, now: (
        was["heading"] != now["heading"] and was["heading"] in now["held"]
    ),
    "a harmless reversal": lambda was, now: _reversed(was, now) and now["phase"] == "running",
    "a fatal reversal": lambda was, now: _reversed(was, now) and _bit(was, now),
    "a return from outside the canvas": lambda was, now: not on_canvas(was["body"][0]) and on_canvas(now["body"][0]),
    "a crash into the left wall": partial(_hit_wall, "left"),
    "a crash into the top wall": partial(_hit_wall, "up"),
    "a crash into the right wall": partial(_hit_wall, "right"),
    "a crash into the bottom wall": partial(_hit_wall, "down"),
    "a crash into the body": lambda was, now: _bit(was, now) and now["head"] in now["body"][2:-1],
    "a crash into the leaving tail": lambda was, now: _bit(was, now) and now["head"] in now["body"][2:][-1:],
    "the alert": lambda _, now: now["alerts"] > 0,
    "a key after the alert": lambda was, now: was["alerts"] > 0 and bool(now["held"]),
}
