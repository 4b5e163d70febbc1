import copy
from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.bitmap import Bitmap
from reference.uno import Snake
from reference.uno.view import View
from rig.core.model import ModelTarget
from rig.core.session import replay
from rig.core.trace import Trace, read_trace
from rig.project.games import find_project

GAME = find_project("uno").game

seeds = st.integers(0, 1023)
maps = st.fixed_dictionaries(
    {"columns": st.integers(4, 20), "rows": st.integers(1, 20), "cell": st.integers(1, 3)}
    | {"start_length": st.integers(1, 3), "move_delay": st.integers(1, 4)}
)
players = st.sampled_from(["brief", "plain", "sloppy"])


def hold(snake, buttons="", ticks=1):
    for _ in range(ticks):
        snake.step(frozenset(buttons.split()))
    return snake


def moved(snake, *turns):
    """Started, and then moved once for each turn."""
    hold(snake, "right")
    for turn in turns:
        hold(snake, turn, snake.move_delay)
    return snake


def steered(snake, player, seed):
    """Lets a player play, and yields each span once it has been run."""
    for held, ticks in snake.players[player](Random(seed)):
        hold(snake, " ".join(held), ticks)
        yield held, ticks


def cell_picture(snake, cell):
    screen = Bitmap.from_bytes(snake.screen)
    return " ".join(
        "".join(".#"[screen[66 + 3 * cell[0] + x, 2 + 3 * cell[1] + y]] for x in range(3)) for y in range(3)
    )


def test_the_start_screen_stays_until_the_first_move():
    snake = Snake(7)
    start = snake.screen
    assert hold(hold(snake, "up"), ticks=29).screen == start
    assert hold(snake).screen != start
    assert snake.body[0] == (11, 10)


def test_segments_are_squares_and_the_fruit_is_a_diamond():
    snake = Snake(1)
    assert cell_picture(snake, (10, 10)) == "### ### ###"
    assert cell_picture(snake, (7, 9)) == ".#. #.# .#."


def test_a_meal_shows_one_move_late():
    snake = moved(Snake(1), "up", "left", "left", "left")
    assert snake.state()["score"] == 1
    assert cell_picture(snake, snake.fruit) == "... ... ..."
    assert cell_picture(hold(snake, ticks=30), snake.fruit) == ".#. #.# .#."


@pytest.mark.parametrize(
    ("held", "heading"), [("left", "right"), ("left down", "down"), ("down up", "up"), ("down right", "right")]
)
def test_the_first_button_that_is_no_reversal_wins(held, heading):
    assert moved(Snake(7), held).heading == heading


@pytest.mark.parametrize(("length", "phase"), [(3, "running"), (4, "gameover"), (5, "gameover")])
def test_every_segment_is_fatal_and_so_is_the_leaving_tail(length, phase):
    assert moved(Snake(7, start_length=length), "up", "left", "down").phase == phase


@pytest.mark.parametrize(("ghost_tail", "last"), [(True, (0, 0)), (False, (10, 10))])
def test_growth_adds_a_stale_slot_unless_it_is_mended(ghost_tail, last):
    assert moved(Snake(1, ghost_tail=ghost_tail), "up", "left", "left", "left").body[-1] == last


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"columns": 42}, "need 126 pixels"),
        ({"cell": 4}, "need 80 pixels"),
        ({"rows": 0}, "at least 1"),
        ({"move_delay": 0}, "move_delay"),
        ({"start_length": 12}, "does not fit"),
        ({"columns": 2, "rows": 1, "start_length": 2}, "no cell for the fruit"),
    ],
)
def test_settings_that_do_not_fit_are_refused(settings, words):
    with pytest.raises(ValueError, match=words):
        Snake(0, **settings)


def test_the_suite_holds_on_the_model(root):
    paths = sorted((root / "firmware/uno/suite").glob("*.trace.json"))
    assert len(paths) >= 30
    for path in paths:
        trace = read_trace(path)
        assert trace.description and trace.expect, path
        assert replay(GAME, trace, ModelTarget(GAME)).failure is None, path


def test_the_marathon_player_reaches_the_cap_and_the_snake_stops_growing():
    snake = Snake(0, move_delay=1)
    seen = {(snake.length, snake.fruit) for _ in steered(snake, "marathon", 0)}
    assert max(seen)[0] == 165
    assert sum(length == 165 for length, _ in seen) > 1


@given(seeds, maps, players)
def test_every_rule_holds_once_the_ghost_tail_is_mended(seed, settings, player):
    settings = {**settings, "ghost_tail": False}
    trace = Trace("uno", 0, seed, settings).with_spans(steered(Snake(seed, **settings), player, seed))
    verdict = replay(GAME, trace, ModelTarget(GAME))
    assert (verdict.failure, verdict.known_bugs) == (None, ())


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("visible-cause", {"phase": "gameover"}),
        ("free-fruit", {"food": [(9, 10)]}),
        ("earned-score", {"score": 1}),
    ],
)
def test_each_rule_can_break(rule, change):
    snake = Snake(1)
    state = {**snake.state(), "screen": snake.screen}
    assert [name for name, holds in snake.rules.items() if not holds(state, state | change)] == [rule]


@given(seeds, maps, players)
def test_the_snake_is_one_piece_on_the_map_but_for_its_newest_slot(seed, settings, player):
    snake = Snake(seed, **settings)
    for _ in steered(snake, player, seed):
        body = snake.body[: -1 if snake.length > snake.start_length else None]
        if len(set(snake.body)) < snake.columns * snake.rows:
            assert len(set(body)) == len(body) and all(map(snake.on_map, body))
            assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in pairwise(body))


@given(seeds, maps, players)
def test_redrawing_only_what_changed_equals_drawing_afresh(seed, settings, player):
    snake = Snake(seed, **settings)
    shape = settings["columns"], settings["rows"], settings["cell"]
    view = View(*shape)
    for _ in islice(steered(snake, player, seed), 40):
        scene = snake.phase, snake.body, snake.fruit, 0
        assert view.draw(*scene) == View(*shape).draw(*scene)


@given(seeds, players)
def test_a_copy_plays_on_by_itself(seed, player):
    snake, untouched = moved(Snake(seed), "up"), moved(Snake(seed), "up")
    twin = copy.deepcopy(snake)
    for held, ticks in list(steered(twin, player, seed)):
        for each in (snake, untouched):
            hold(each, " ".join(held), ticks)
        assert snake.screen == untouched.screen
    assert (twin.state(), twin.screen) == (snake.state(), snake.screen)
