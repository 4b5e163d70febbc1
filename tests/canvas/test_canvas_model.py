from copy import deepcopy
from random import Random

import numpy as np
import pytest

from reference.canvas import Snake
from rig.core.model import ModelTarget
from rig.core.session import replay
from rig.core.trace import NONE, read_trace
from rig.project.games import find_project

PROJECT = find_project("canvas")
SUITE = sorted(PROJECT.config.suite.glob("*.trace.json"))


def play(snake, *keys):
    for key in keys:
        snake.step(frozenset(key.split()))
    return snake


def test_dots_come_from_the_seeded_generator():
    first, second = 1013904223, (1013904223 * 1664525 + 1013904223) % 2**32
    assert Snake(0).dots == [(int(first / 2**32 * 400), int(second / 2**32 * 400))]


@pytest.mark.parametrize(("dots", "left"), [([0, 1, 9], [1, 9]), ([0, 9, 1], [9]), ([0, 1, 2], [1])])
def test_the_dot_after_an_eaten_one_is_skipped(dots, left):
    places = {0: (20, 0), 1: (25, 5), 2: (11, 9), 9: (30, 0)}
    snake = Snake(0)
    snake.dots = [places[dot] for dot in dots]
    assert play(snake, "").dots[:-1] == [places[dot] for dot in left]


@pytest.mark.parametrize("seed", range(3))
def test_repainting_only_changes_equals_drawing_afresh(seed):
    snake = Snake(seed)
    for held, ticks in snake.players["plain"](Random(seed)):
        for _ in range(ticks):
            if snake.phase == "running":
                dots, twin = list(snake.dots), deepcopy(snake)
                if len(dots) < 10:
                    dots.append((twin._draw_coordinate(), twin._draw_coordinate()))
            snake.step(held)
            fresh = np.full((430, 430, 3), 238, np.uint8)
            for squares, colour in ((snake.body, (0, 0, 0)), (dots, (255, 0, 0))):
                for x, y in squares:
                    fresh[y + 10 : y + 20, x + 10 : x + 20] = colour
            assert snake.screen == fresh[10:410, 10:410].tobytes()


def test_a_copy_plays_by_itself():
    snake = Snake(3)
    play(deepcopy(snake), "down", "", "")
    assert play(snake, "", "").screen == play(Snake(3), "", "").screen


def test_the_suite_holds_and_reaches_every_situation():
    missed = dict(Snake.situations)
    before = {}

    def spot(moment):
        after = {**moment.state, "held": moment.held, "pressed": moment.held - before.get("held", NONE)}
        for name in [name for name, check in missed.items() if moment.tick and check(before, after)]:
            del missed[name]
        before.update(after)

    for path in SUITE:
        assert replay(PROJECT.game, read_trace(path), ModelTarget(PROJECT.game), observers=[spot]).failure is None
    assert not missed


def test_leaving_the_canvas_breaks_a_rule_and_an_ordinary_crash_does_not():
    def broken(name):
        verdict = replay(PROJECT.game, read_trace(PROJECT.config.suite / name), ModelTarget(PROJECT.game))
        return [(bug.subject, bug.tick) for bug in verdict.known_bugs]

    assert broken("lap-outside.trace.json") == [("visible-head", 2)]
    assert broken("wall-left.trace.json") == broken("bite.trace.json") == []


def test_a_hunt_finds_the_snake_that_leaves_the_canvas(rig, tmp_path):
    rig("hunt", "canvas", "--on", "model", "--first", "--jobs", 1, "--out", "found", status=1)
    assert read_trace(tmp_path / "found" / "canvas-visible-head.trace.json").breaks == "visible-head"
