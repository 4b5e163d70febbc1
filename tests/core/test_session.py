from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig import Bitmap, Trace, replay
from rig.core.errors import BadInput, DeviceLost
from rig.core.game import Game
from rig.core.model import ModelTarget
from rig.core.verdict import Kind

PRESS = frozenset({"a"})


class Lamp:
    """Lit while the button is held, and clicks on tick 5. The settings make it go wrong on one tick."""

    size, buttons = (8, 8), ("a",)

    def __init__(self, seed, flicker=-1, click=5, lose=-1, excused=False):
        self.faults = flicker, click, lose
        self.known_bugs = {"brief": "on purpose"} if excused else {}
        self.rules = {"brief": lambda before, after: after["tick"] - before["tick"] < 50}
        self.tick, self.screen = -1, Bitmap(8, 8)  # one picture, drawn on again and again
        self.step(frozenset())

    def step(self, held):
        flicker, click, lose = self.faults
        self.tick += 1
        if self.tick == lose:
            raise DeviceLost("gone")
        self.screen.pixel(0, 0, bool(held) != (self.tick == flicker))
        self.events = ["click"] * (self.tick == click)

    def state(self):
        return {"tick": self.tick, "place": (1, 2)}


GAME = Game.of_model("lamp", Lamp)
IDLE = Trace("lamp", 20)


def device(**faults):
    return ModelTarget(replace(GAME, model=lambda seed, **settings: Lamp(seed, **faults, **settings)))


@given(st.lists(st.tuples(st.sampled_from([PRESS, frozenset()]), st.integers(1, 6)), min_size=1, max_size=8), st.data())
def test_a_screen_that_is_wrong_for_any_one_tick_is_blamed_on_that_tick(spans, data):
    trace = IDLE.with_spans(spans)
    wrong = data.draw(st.integers(0, trace.ticks))
    assert replay(GAME, trace, device()).status == 0
    verdict = replay(GAME, trace, device(flicker=wrong))
    assert (verdict.failure.kind, verdict.failure.tick, verdict.trace) == (Kind.MISMATCH, wrong, trace.cut(wrong))


def test_a_change_that_only_the_model_makes_is_caught():
    model = replace(GAME, model=lambda seed: Lamp(seed, flicker=9))
    assert replay(model, IDLE, device()).failure.tick == 9


@pytest.mark.parametrize(("click", "tick"), [(3, 3), (8, 5), (-1, 5)])
def test_events_are_compared_like_screens(click, tick):
    failure = replay(GAME, IDLE, device(click=click)).failure
    assert (failure.subject, failure.tick) == ("events", tick)


def test_a_lost_device_gives_the_last_good_tick_and_a_trace_that_reaches_the_loss():
    verdict = replay(GAME, IDLE, device(lose=12))
    assert (verdict.status, verdict.last_good_tick, verdict.trace.ticks) == (3, 5, 20)


def test_expected_state():
    assert (
        replay(GAME, replace(IDLE, expect=((0, {"tick": 0}), (7, {"tick": 7, "place": [1, 2]}))), device()).status == 0
    )
    failure = replay(GAME, replace(IDLE, expect=((20, {"tick": 3}),)), device()).failure
    assert (failure.kind, failure.tick) == (Kind.EXPECTATION, 20)


@pytest.mark.parametrize(
    ("press_at", "excused", "kind"),
    [(90, False, Kind.RULE), (90, True, None), (20, True, Kind.EXPECTATION), (20, False, None)],
)
def test_a_known_bug_must_show_and_any_other_must_not(press_at, excused, kind):
    trace = Trace("lamp", 100, settings={"excused": excused}, buttons=((press_at, PRESS),), breaks="brief")
    verdict = replay(GAME, trace, device())
    assert (verdict.failure and verdict.failure.kind) == kind
    assert len(verdict.known_bugs) == (excused and press_at == 90)


def test_a_run_that_compared_nothing_is_not_a_pass():
    class Blank:
        size, buttons, screen = (8, 8), (), None

        def __init__(self, seed): ...
        def step(self, held): ...

    game = Game.of_model("blank", Blank)
    assert replay(game, Trace("blank", 9), ModelTarget(game)).status == 3


def test_a_model_whose_screen_has_the_wrong_size_is_told():
    with pytest.raises(BadInput, match="must be 16 bytes"):
        replay(replace(GAME, size=(16, 8)), IDLE, device())
