"""Finds pairs of buttons that are really the two contacts of a rotary encoder."""

from collections.abc import Sequence
from functools import cache

from rig.core.screen import Screen
from rig.survey.draft import Draft
from rig.survey.observation import observe
from rig.survey.runner import STRIDE, Runner

_QUARTER = 2 * STRIDE  # of a click
_SETTLE = 0.3  # seconds
_MOST_BUTTONS = 4  # a board with more is most likely a game, and trying each pair would take long

Moves = tuple[tuple[str, ...], ...]  # the contacts that are closed, for each quarter of a click


def join_encoders(runner: Runner, draft: Draft) -> None:
    """`dt` does nothing by itself, before or after a click, and yet it changes what `clk` does."""

    @cache
    def outcome(moves: Moves) -> Screen:
        recording = observe(runner, draft, _SETTLE).recording
        for closed in moves * 2:
            runner.press(frozenset(closed))
            runner.run(_QUARTER)
        runner.run(_SETTLE)
        return recording.screen()

    def is_encoder(clk: str, dt: str) -> bool:
        alone, pause = ((), (clk,), (clk,), (), ()), ((),) * 3
        turns: Sequence[Moves] = (((dt,), (dt, clk), (clk,), (), ()), ((), (clk,), (clk, dt), (dt,), ()))
        matters = any(outcome(turn + pause) != outcome(alone + pause) for turn in turns)
        return matters and outcome((*alone, (dt,), (dt,), ())) == outcome(alone + pause)

    pins = {draft.board.pin(part["pin"]): name for name, part in draft.parts.items() if part["type"] == "button"}
    pairs = [(name, pins[pin + 1]) for pin, name in pins.items() if pin + 1 in pins]
    for first, second in pairs if len(pins) <= _MOST_BUTTONS else ():
        if roles := next((pair for pair in ((first, second), (second, first)) if is_encoder(*pair)), None):
            clk, dt = (draft.parts.pop(name)["pin"] for name in roles)
            remark = f"Those on {clk} and {dt} are a rotary encoder. If it turns the wrong way, swap clk and dt."
            draft.add_part("knob", {"type": "encoder", "clk": clk, "dt": dt}, remark)
            return
