"""What can happen in the Uno snake. A hunt reports which of these it reached, and the suite reaches them all."""

from collections.abc import Callable, Mapping
from functools import partial

from reference.players import OPPOSITE, Cell, Check, State, ahead


def situations(on_map: Callable[[Cell], bool], longest: int) -> Mapping[str, Check]:
    def hit_wall(heading: str, before: State, after: State) -> bool:
        return _crashed(before, after) and after["heading"] == heading and not on_map(_entered(after))

    return {
        "a wait on the start screen": lambda _, now: now["phase"] == "start" and not now["held"],
        "a wait on game over": lambda was, now: was["phase"] == now["phase"] == "gameover",
        "a meal": _ate,
        "a meal beside a wall": lambda was, now: (
            _ate(was, now) and not all(on_map(ahead(now["head"], heading)) for heading in OPPOSITE)
        ),
        "a score of 10": lambda _, now: now["score"] >= 10,
        "a score of 100": lambda _, now: now["score"] >= 100,
        "a meal at the length cap": lambda was, now: _ate(was, now) and was["length"] == longest,
        "a turn on the tick of a move": lambda was, now: _turned(was, now) and now["heading"] in now["pressed"],
        "a turn by a button since released": lambda was, now: _turned(was, now) and not now["held"],
        "a move with several buttons held": lambda was, now: _moved(was, now) and len(now["held"]) > 1,
        "a refused reversal": lambda was, now: _moved(was, now) and OPPOSITE[was["heading"]] in now["held"],
        "a crash into the left wall": partial(hit_wall, "left"),
        "a crash into the top wall": partial(hit_wall, "up"),
        "a crash into the right wall": partial(hit_wall, "right"),
        "a crash into the bottom wall": partial(hit_wall, "down"),
        "a crash into the body": lambda was, now: _crashed(was, now) and _entered(now) in now["body"][:-1],
        "a crash into the leaving tail": lambda was, now: _crashed(was, now) and _is_tail(_entered(now), now["body"]),
        "a restart": _restarted,
        "a restart after a meal": lambda was, now: _restarted(was, now) and was["score"] > 0,
        "a button held through a restart": lambda was, now: _restarted(was, now) and not now["pressed"],
    }


def _moved(before: State, after: State) -> bool:
    return bool(after["phase"] == "running" and before["head"] != after["head"])


def _turned(before: State, after: State) -> bool:
    return _moved(before, after) and before["heading"] != after["heading"]


def _ate(before: State, after: State) -> bool:
    return _moved(before, after) and after["head"] in before["food"]


def _crashed(before: State, after: State) -> bool:
    return bool(before["phase"] != after["phase"] == "gameover")


def _restarted(before: State, after: State) -> bool:
    return bool(before["phase"] == "gameover" != after["phase"])


def _entered(state: State) -> Cell:
    return ahead(state["head"], state["heading"])


def _is_tail(cell: Cell, body: list[Cell]) -> bool:
    return cell == body[-1] and any(ahead(cell, heading) in body[-2:-1] for heading in OPPOSITE)
