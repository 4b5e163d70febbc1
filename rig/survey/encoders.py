"""Finds pairs of buttons that are really the two contacts of a rotary encoder."""

from functools import cache

from rig.core.screen import Screen
from rig.survey.draft import Draft
from rig.survey.observation import observe
from rig.survey.runner import STRIDE, Runner

_QUARTER = 2 * STRIDE  # of a click
_SETTLE = 0.2  # seconds
_MOST_BUTTONS = 4  # a board with more is most likely a game, and trying each pair would take long

Click = tuple[tuple[str, ...], ...]  # the contacts that are closed, in each quarter of it
_NO_CLICK: Click = ((),) * 4


def join_encoders(runner: Runner, draft: Draft) -> None:
    """A click one way changes the screen, a click back undoes that, and a second click onwards does not.

    Buttons for more and less can seem to do the same, but each of those also does something alone.
    """

    @cache
    def after(*clicks: Click) -> Screen:
        recording = observe(runner, draft, _SETTLE, pictures=True).recording
        for click in clicks:
            for closed in click:
                runner.press(frozenset(closed))
                runner.run(_QUARTER)
            runner.run(_SETTLE)
        return recording.screen()

    def is_encoder(clk: str, dt: str) -> bool:
        onwards, back, untouched = _click(clk, dt), _click(dt, clk), after(_NO_CLICK, _NO_CLICK)
        if after(onwards, back) != untouched:
            return False
        moved = after(onwards, _NO_CLICK)
        if moved == untouched or after(onwards, onwards) == untouched:
            return False
        return any(after(onwards, _alone(contact)) == moved for contact in (clk, dt))

    pins = {draft.board.pin(part["pin"]): name for name, part in draft.parts.items() if part["type"] == "button"}
    pairs = [(name, pins[pin + 1]) for pin, name in pins.items() if pin + 1 in pins]
    for first, second in pairs if len(pins) <= _MOST_BUTTONS else ():
        if roles := next((pair for pair in ((first, second), (second, first)) if is_encoder(*pair)), None):
            clk, dt = (draft.parts.pop(name)["pin"] for name in roles)
            remark = f"Those on {clk} and {dt} are a rotary encoder. If it turns the wrong way, swap clk and dt."
            draft.add_part("knob", {"type": "encoder", "clk": clk, "dt": dt}, remark)
            return


def _alone(contact: str) -> Click:
    return (contact,), (contact,), (contact,), ()


def _click(first: str, second: str) -> Click:
    return (first,), (first, second), (second,), ()
