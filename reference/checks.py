"""Rules of fairness and situations that hold for any snake on a walled board. Each asks of a state and the next."""

from collections.abc import Callable, Mapping
from functools import partial

from reference.players import OPPOSITE, Cell, Check, State, ahead


def free_fruit(before: State, after: State) -> bool:
    """A new fruit is never placed on the snake."""
    return bool(after["food"] == before["food"] or after["food"][0] not in after["body"])


def earned_score(before: State, after: State) -> bool:
    """The score rises only when the snake reaches the fruit."""
    return bool(after["score"] <= before["score"] or before["food"][0] in after["body"])


def common_situations(on_map: Callable[[Cell], bool]) -> Mapping[str, Check]:
    def hit_wall(heading: str, before: State, after: State) -> bool:
        return crashed(before, after) and after["heading"] == heading and not on_map(entered(after))

    return {
        "a wait on game over": lambda was, now: was["phase"] == now["phase"] == "gameover",
        "a meal": ate,
        "a meal beside a wall": lambda was, now: (
            ate(was, now) and not all(on_map(ahead(now["head"], heading)) for heading in OPPOSITE)
        ),
        "a score of 100": lambda _, now: now["score"] >= 100,
        "a turn on the tick of a move": lambda was, now: _turned(was, now) and now["heading"] in now["pressed"],
        "a turn by a button since released": lambda was, now: _turned(was, now) and not now["held"],
        "a move with several buttons held": lambda was, now: moved(was, now) and len(now["held"]) > 1,
        "a refused reversal": lambda was, now: moved(was, now) and OPPOSITE[was["heading"]] in now["held"],
        "a crash into the left wall": partial(hit_wall, "left"),
        "a crash into the top wall": partial(hit_wall, "up"),
        "a crash into the right wall": partial(hit_wall, "right"),
        "a crash into the bottom wall": partial(hit_wall, "down"),
        "a crash into the body": lambda was, now: crashed(was, now) and entered(now) in now["body"][:-1],
        "a crash into the leaving tail": lambda was, now: crashed(was, now) and _is_tail(entered(now), now["body"]),
        "a restart": restarted,
        "a restart after a meal": lambda was, now: restarted(was, now) and was["score"] > 0,
        "a button held through a restart": lambda was, now: restarted(was, now) and bool(now["held"] - now["pressed"]),
    }


def moved(before: State, after: State) -> bool:
    return bool(after["phase"] == "running" and before["head"] != after["head"])


def ate(before: State, after: State) -> bool:
    return moved(before, after) and after["head"] in before["food"]


def crashed(before: State, after: State) -> bool:
    return bool(before["phase"] != after["phase"] == "gameover")


def restarted(before: State, after: State) -> bool:
    return bool(before["phase"] == "gameover" != after["phase"])


def entered(state: State) -> Cell:
    """The cell ahead of the head: after a crash, the one that was hit."""
    return ahead(state["head"], state["heading"])


def _turned(before: State, after: State) -> bool:
    return moved(before, after) and before["heading"] != after["heading"]


def _is_tail(cell: Cell, body: list[Cell]) -> bool:
    return cell == body[-1] and any(ahead(cell, heading) in body[-2:-1] for heading in OPPOSITE)
