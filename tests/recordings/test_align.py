import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core.align import align
from rig.core.screen import Screen
from rig.core.verdict import Kind

PICTURES = np.random.default_rng(0).random((40, 8, 16)) < 0.5
SCREENS = [Screen.from_lit(lit) for lit in PICTURES]
MODEL = [(10 * index, screen) for index, screen in enumerate(SCREENS[:30])]
A, B, C, D, E = SCREENS[:5]
WRONG, DARK = SCREENS[-1], Screen.from_lit(np.zeros((8, 16), bool))


def blurred(lit):
    return Screen.from_lit(lit, np.arange(128).reshape(8, 16) < 5)


TORN = blurred(np.concatenate([PICTURES[2][:4], PICTURES[1][4:]]))


@pytest.mark.parametrize("seen", [[A, B, C, D], [DARK, A, B, B, C, D], [A, B, C, D, E]])
def test_every_screen_in_order_passes(seen):
    result = align(MODEL, seen, "glass", 35)
    assert (result.failure, result.matched) == (None, {0, 10, 20, 30})


@pytest.mark.parametrize(
    ("seen", "view", "kind", "tick", "words"),
    [
        ([A, B, WRONG, D], "glass", Kind.MISMATCH, 20, "pixels differ"),
        ([A, B, WRONG, C, D], "glass", Kind.MISMATCH, 20, "pixels differ"),
        ([A, B, DARK, C, D], "glass", Kind.MISMATCH, 20, "dark panel"),
        ([A, B, A, C, D], "glass", Kind.MISMATCH, 20, "pixels differ"),
        ([WRONG, A, B, C, D], "glass", Kind.MISMATCH, 0, "pixels differ"),
        ([A, B, C, D, WRONG], "glass", Kind.MISMATCH, 31, "further screen"),
        ([A, B, blurred(PICTURES[-1]), D], "glass", Kind.MISMATCH, 20, "pixels differ"),
        ([A, blurred(PICTURES[1]), C, WRONG], "glass", Kind.MISMATCH, 30, "pixels differ"),
        ([A, B, D], "bus", Kind.MISMATCH, 20, "skips 1"),
        ([A, B, D], "glass", Kind.UNSEEN, 20, "skips 1"),
        ([A, B, C], "glass", Kind.UNSEEN, 30, "ends early"),
        ([], "glass", Kind.UNSEEN, 0, "ends early"),
        ([C, D], "bus", Kind.UNSEEN, 0, "starts late, with the screen of tick 20"),
        (SCREENS[25:28], "bus", Kind.UNSEEN, 0, "tick 250"),
        ([A, B, blurred(PICTURES[2]), D], "glass", Kind.UNSEEN, 20, "5 pixels could not be read"),
        ([A, B, TORN, C, D], "glass", Kind.UNSEEN, 20, "could not be read"),
    ],
)
def test_what_does_not_pass(seen, view, kind, tick, words):
    failure = align(MODEL, seen, view, 35).failure
    assert (failure.kind, failure.tick) == (kind, tick)
    assert words in failure.message


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([None, A, B, C, D, WRONG, DARK, TORN])), max_size=3))
def test_nothing_passes_but_the_model_s_own_screens(edits):
    seen = [A, B, C, D]
    for at, screen in edits:
        seen[at : at + (screen is None)] = [screen] if screen else []
    distinct = [screen for screen, last in zip(seen, [DARK, *seen], strict=False) if screen != last]
    assert (align(MODEL[:4], seen, "glass", 35).failure is None) == (distinct == [A, B, C, D])


BLIND = Screen.from_lit(PICTURES[0], np.ones((8, 16), bool))
DUSTY = [blurred(lit) for lit in PICTURES[:30]]


@pytest.mark.parametrize(
    "seen", [DUSTY, [A, BLIND, *SCREENS[25:30]], [A, BLIND, *DUSTY[25:]], [BLIND, *SCREENS[25:30]], DUSTY[20:]]
)
def test_a_long_stretch_that_cannot_be_read_is_no_mismatch_and_hides_none_after_it(seen):
    assert align(MODEL, seen, "glass", 290).failure.kind is Kind.UNSEEN
    failure = align(MODEL, [*seen[:-1], blurred(PICTURES[-1])], "glass", 290).failure
    assert (failure.kind, failure.tick) == (Kind.MISMATCH, 290)
