"""Finds pairs of buttons that are really the two contacts of a rotary encoder."""

from collections.abc import Callable
from functools import cache, partial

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
    """Each pair of neighbouring pins is tried. A knob may work only once a button has opened a menu."""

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
        if _counts_both_ways(after, clk, dt) or _is_steered(after, clk, dt):
            return True
        is_idle = all(after(_alone(contact)) == after(_NO_CLICK) for contact in (clk, dt))
        others = [name for name in pins.values() if name not in (clk, dt)] if is_idle else []
        return any(_is_steered(partial(after, _alone(button)), clk, dt) for button in others)

    pins = {draft.board.pin(part["pin"]): name for name, part in draft.parts.items() if part["type"] == "button"}
    pairs = [(name, pins[pin + 1]) for pin, name in pins.items() if pin + 1 in pins]
    for first, second in pairs if len(pins) <= _MOST_BUTTONS else ():
        if roles := next((pair for pair in ((first, second), (second, first)) if is_encoder(*pair)), None):
            clk, dt = (draft.parts.pop(name)["pin"] for name in roles)
            remark = f"Those on {clk} and {dt} are a rotary encoder. If it turns the wrong way, swap clk and dt."
            draft.add_part("knob", {"type": "encoder", "clk": clk, "dt": dt}, remark)
            return


def _counts_both_ways(after: Callable[..., Screen], clk: str, dt: str) -> bool:
    """A click one way changes the screen, a click back undoes that, and a second click onwards does not.

    Buttons for more and less can seem to do the same, but each of those also does something alone.
    """
    onwards, back, untouched = _click(clk, dt), _click(dt, clk), after(_NO_CLICK, _NO_CLICK)
    if after(onwards, back) != untouched:
        return False
    moved = after(onwards, _NO_CLICK)
    if moved == untouched or after(onwards, onwards) == untouched:
        return False
    return any(after(onwards, _alone(contact)) == moved for contact in (clk, dt))


def _is_steered(after: Callable[..., Screen], clk: str, dt: str) -> bool:
    """`dt` does nothing alone, and a pulse of `clk` does one thing while that is open and another when it is not."""
    untouched = after(_NO_CLICK)
    if after(_alone(dt)) != untouched:
        return False
    while_open = after(((), (clk,), (), ()))
    return while_open != untouched and after(((dt,), (dt, clk), (dt,), ())) not in (untouched, while_open)


def _alone(contact: str) -> Click:
    return (contact,), (contact,), (contact,), ()


def _click(first: str, second: str) -> Click:
    return (first,), (first, second), (second,), ()
