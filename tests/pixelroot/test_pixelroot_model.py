from copy import deepcopy
from random import Random

import pytest

from reference.pixelroot import Snake
from reference.pixelroot.snake import CELLS, COLUMNS, ROWS
from rig.core.model import ModelTarget
from rig.core.screen import Format, Screen
from rig.core.session import replay
from rig.core.trace import NONE, Trace, read_trace
from rig.hunt.runner import Runner
from rig.targets.bench import Bench


def run(snake, ticks, *held):
    for _ in range(ticks):
        snake.step(frozenset(held))
    return snake


def colour(snake, x, y):
    return tuple(Screen(240, 240, Format.RGB332, snake.screen).rgb()[y, x])


def test_nothing_is_drawn_before_the_first_tick():
    assert Snake(1).screen is None
    assert len(run(Snake(1), 1).screen) == 240 * 240


@pytest.mark.parametrize(("seed", "food"), [(0, (0, 23)), (1, (5, 23)), (849, (0, 10))])
def test_food_follows_newlibs_generator(seed, food):
    assert Snake(seed).food == food


def test_colours_are_those_that_the_panel_is_sent():
    snake = run(Snake(1), 1)
    assert colour(snake, 239, 239) == colour(snake, 129, 120) == (0, 36, 0)
    assert colour(snake, 238, 238) == colour(snake, 0, 20) == colour(snake, 118, 128) == (0, 73, 0)
    assert colour(snake, 120, 120) == (74, 109, 90)
    assert colour(snake, 50, 238) == (148, 182, 0)
    assert colour(snake, 3, 2) == (255, 255, 255)


def test_each_cue_lasts_one_tick():
    snake = Snake(1)
    snake.food = (13, 12)
    assert [run(snake, ticks).events for ticks in (9, 1, 1, 9, 100, 1)] == [
        (), ("step", "eat"), (), ("step",), ("crash",), ()
    ]  # fmt: skip


@pytest.mark.parametrize("count", [3, CELLS + 1])
def test_visible_segments_out_of_range_are_refused(count):
    with pytest.raises(ValueError, match="visible_segments must be from 4 to 528"):
        Snake(0, visible_segments=count)


def test_a_full_board_ends_in_a_crash_and_not_a_hang():
    snake = Snake(0)
    winding = [(x, y) for y in ROWS for x in (COLUMNS if y % 2 else reversed(COLUMNS))]
    snake.body.clear()
    snake.body.extendleft(winding[:-1])
    snake.visible.extend([True] * (CELLS - 5))
    snake.food = winding[-1]
    assert run(snake, 10).state()["length"] == CELLS
    assert run(snake, 10).phase == "gameover"


def test_a_copy_plays_apart_from_its_original():
    snake = run(Snake(1), 12, "up")
    run(deepcopy(snake), 200, "left")
    assert run(snake, 30, "right").screen == run(run(Snake(1), 12, "up"), 30, "right").screen
    assert snake.state()["head"] == (15, 11)


def test_the_suite_holds_and_reaches_every_situation(project, suite):
    situations, reached = Snake(0).situations, set()
    for trace in suite.values():
        moments = []
        assert replay(project.game, trace, ModelTarget(project.game), observers=[moments.append]).failure is None
        before, last = {**moments[0].state, "held": NONE}, 0
        for moment in moments[1:]:
            pressed = moment.held - before["held"] if moment.tick == last + 1 else NONE
            after = {**moment.state, "held": moment.held, "pressed": pressed}
            reached |= {name for name, check in situations.items() if check(before, after)}
            before, last = after, moment.tick
    assert set(situations) - reached == set()


def test_a_hunts_player_finds_the_invisible_segments_only_where_they_are(project):
    with Runner(project, Bench("model")) as runner:

        def bugs(trace):
            runs = (runner.play(trace, "marathon", Random(seed), lambda: True, limit=8000) for seed in range(3))
            return {bug.subject for run in runs for bug in (run.verdict.failure, *run.verdict.known_bugs) if bug}

        assert "visible-snake" in bugs(Trace("pixelroot", 0))
        assert bugs(Trace("pixelroot", 0, settings={"visible_segments": CELLS})) == set()


def test_the_kept_bugs_break_their_rules_on_their_last_tick(project, root):
    traces = [read_trace(path) for path in root.glob("captures/bugs/pixelroot-*.trace.json")]
    assert {trace.breaks for trace in traces} == set(Snake(0).known_bugs)
    for trace in traces:
        verdict = replay(project.game, trace, ModelTarget(project.game))
        assert (trace.breaks, trace.ticks) in [(bug.subject, bug.tick) for bug in verdict.known_bugs]
