from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from rig.core.capture import load_trace
from rig.core.errors import BadInput
from rig.core.game import Game
from rig.core.model import model_screens
from rig.core.screen import Screen
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.project.games import find_project
from rig.recordings.infer import infer


class Safe:
    """Shows how often a wheel was turned, but not which way, until the third turn. Its seed shows later still."""

    size, buttons, seeds = (8, 8), ("left", "right"), range(50)

    def __init__(self, seed):
        self.seed, self.turns, self.held = seed, [], frozenset()

    def step(self, held):
        self.turns += sorted(held - self.held)[:1]
        self.held = held

    @property
    def screen(self):
        ways = [len(way) for way in self.turns[:3]] if len(self.turns) >= 3 else [0, 0, 0]
        return bytes([1, len(self.turns), *ways, self.seed * (len(self.turns) > 4), 0, 0])


def screens(game, trace):
    return [screen for _, screen in model_screens(game, trace)]


def mashed(game, seed, spans, **settings):
    """Taps, chords and long holds, through crashes and restarts."""
    random = Random(seed)
    presses = [(frozenset(random.sample(game.buttons, random.randrange(3))), random.randint(1, 60)) for _ in spans]
    return Trace(game.name, 0, seed, settings).with_spans(presses)


@pytest.fixture(scope="module")
def uno():
    return find_project("uno").game


@pytest.mark.parametrize(
    ("name", "seed", "settings"),
    [("uno", 0, {}), ("uno", 1023, {}), ("uno", 77, {"move_delay": 1, "columns": 9, "rows": 4}), ("pixelroot", 1, {})],
)
def test_the_inferred_trace_shows_the_same_screens(name, seed, settings):
    game = find_project(name).game
    seen = screens(game, mashed(game, seed, range(200), **settings))
    verdict = infer(game, Trace(name, 0, 0, settings), seen, "bus")
    assert verdict.failure is None
    assert screens(game, verdict.trace) == seen
    assert verdict.screens == len(seen) > 100


def test_seeds_that_look_alike_until_a_later_fruit(uno):
    for seed in (seed for seed in uno.seeds if uno.new_model(seed, {}).fruit[1] == 10):
        trace = Trace("uno", 400, seed, buttons=((1, frozenset(["right"])),))
        seen = screens(uno, trace)
        if infer(uno, Trace("uno", 0), seen[:2], "bus").trace.seed != seed == infer(uno, trace, seen, "bus").trace.seed:
            return
    pytest.fail("no seed was told from a lower one by its second fruit")


def test_a_wrong_guess_with_a_hidden_effect_is_undone():
    game = Game.of_model("safe", Safe)
    ways = ["right", "right", "left", "left", "right", "left"]
    trace = Trace("safe", 0, 41).with_spans((frozenset(held), 2) for way in ways for held in ([way], []))
    verdict = infer(game, Trace("safe", 0), screens(game, trace), "bus")
    assert (verdict.failure, verdict.trace.seed) == (None, 41)
    assert screens(game, verdict.trace) == screens(game, trace)


@pytest.mark.parametrize("index", [0, 9])
def test_one_wrong_pixel_cannot_be_explained(uno, index):
    seen = screens(uno, mashed(uno, 5, range(30)))
    right, lit = seen[index], seen[index].lit().copy()
    lit[60, 60] ^= True
    seen[index] = Screen.from_lit(lit)
    verdict = infer(uno, Trace("uno", 0), seen, "bus")
    assert (verdict.status, verdict.screens) == (1, index)
    assert (verdict.failure.expected, verdict.failure.actual) == (right, seen[index])
    assert screens(uno, verdict.trace)[-1] == right


def test_a_missing_screen_is_bridged_only_where_something_was_unreadable_and_is_no_pass(uno):
    seen = list(islice(screens(uno, Trace("uno", 300, 3, buttons=((1, frozenset(["up"])),))), 8))
    assert infer(uno, Trace("uno", 0), seen[:3] + seen[4:], "glass").status == 1
    covered = replace(seen[3], unreadable=np.ones((64, 128), bool))
    verdict = infer(uno, Trace("uno", 0), [*seen[:3], covered, *seen[4:]], "glass")
    assert verdict.failure.kind is Kind.UNSEEN
    assert screens(uno, verdict.trace) == seen


def test_a_turn_outside_the_canvas_is_recovered():
    project = find_project("canvas")
    trace = load_trace(project.config.suite / "lap-outside.trace.json")
    seen = screens(project.game, trace)
    verdict = infer(project.game, Trace("canvas", 0, trace.seed), seen, "bus", any_seed=False)
    assert verdict.failure is None and screens(project.game, verdict.trace) == seen


def test_the_firmware_is_not_blamed_while_seeds_are_left_untried(monkeypatch):
    monkeypatch.setattr("rig.recordings.infer.MAX_SEEDS", 3)
    game = find_project("pixelroot").game
    verdict = infer(game, Trace("pixelroot", 0), screens(game, Trace("pixelroot", 30, 77)), "bus")
    assert verdict.status == 3 and "--seed" in verdict.notes[-1]


def test_a_dark_recording_is_no_pass(uno):
    assert infer(uno, Trace("uno", 0), [Screen.from_lit(np.zeros((64, 128), bool))], "glass").status == 3


def test_a_model_that_cannot_be_copied_is_refused():
    class Lazy(Safe):
        def __init__(self, seed):
            self.numbers = (number for number in range(seed))

    with pytest.raises(BadInput, match="cannot be copied"):
        infer(Game.of_model("lazy", Lazy), Trace("lazy", 0), [], "bus")
