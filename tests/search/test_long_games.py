"""The parts of the search that play on for minutes, given made-up RAM."""

from random import Random

from rig.search.archive import Archive
from rig.search.climber import Climber
from rig.search.marathon import Marathon
from rig.search.plan import Novelty
from rig.search.progress import Progress
from rig.search.tree import Move, Tree

LEVEL, CLOCK, CURSOR, PIXELS, UPTIME = range(5)
NO_PIXELS = slice(0)
BUTTONS = ["a", "b"]


def played(moves):
    """A level that rises at every 20th move of a game, and a game of 90 moves. Gives the progress, and each state."""
    tree, progress, random = Tree(), Progress(), Random(0)
    nodes, ram = [tree.root(0)], bytes([1, 0, 0, 0, 0])
    for move in range(1, moves + 1):
        nodes.append(tree.below(nodes[-1], [Move(seconds=1)]))
        cursor = abs(move // 15 % 6 - 3)
        before, ram = ram, bytes([1 + move % 90 // 20, move % 50, cursor, random.choice([0] * 30 + [7]), move // 40])
        progress.learn(before, ram, nodes[-1])
    return progress, nodes, tree


def test_a_level_is_told_from_clocks_a_cursor_and_pixels():
    progress, nodes, _ = played(300)
    assert list(progress.measures(NO_PIXELS)) == [LEVEL]
    assert not progress.measures(framebuffer=slice(LEVEL + 1))
    assert progress.best[LEVEL] is nodes[80]


def test_a_climb_goes_back_a_little_when_the_level_is_lost():
    progress, nodes, tree = played(300)
    climber = Climber(BUTTONS, progress, bytes, Random(0))
    first = climber.leg(NO_PIXELS)
    assert (first.start, first.guarded) == (nodes[80], LEVEL)
    climber.rest(LEVEL, tree.below(first.start, [Move(seconds=2)] * 30), 1, is_setback=True)
    assert 80 + 30 - 4 <= climber.leg(NO_PIXELS).start.depth <= 80 + 30 - 2


def test_a_climb_that_keeps_failing_tries_from_further_back_but_keeps_coming_back_to_its_record():
    progress, _, tree = played(300)
    climber, depths = Climber(BUTTONS, progress, bytes, Random(0)), []
    for _ in range(200):
        start = climber.leg(NO_PIXELS).start
        depths.append(start.depth)
        climber.rest(LEVEL, tree.below(start, [Move(seconds=2)]), 1, is_setback=True)
    assert min(depths[100:]) < 40 < min(depths[:10]) and max(depths[100:]) >= 78


def test_a_marathon_carries_on_until_it_is_stuck():
    _, nodes, _ = played(100)
    starts = Archive({Novelty.CODE: 1})
    starts.keep(nodes[1], {Novelty.CODE: 1})
    marathon, depths = Marathon(BUTTONS, starts, Random(0)), []
    for end, worth in ((30, 5), (50, 0), (70, 0), (90, 0)):
        marathon.rest(nodes[end], worth, ran_new_code=True)
        depths.append(marathon.leg().start.depth)
    assert depths[:3] == [30, 50, 70] and depths[3] <= 1


def test_a_marathon_that_finds_new_states_but_no_new_code_gives_way_to_other_games():
    _, nodes, _ = played(100)
    starts = Archive({Novelty.CODE: 1})
    starts.keep(nodes[1], {Novelty.CODE: 1})
    marathon, depths = Marathon(BUTTONS, starts, Random(0)), set()
    for _ in range(200):
        marathon.rest(nodes[90], 5, ran_new_code=False)
        depths.add(marathon.leg().start.depth)
    assert depths == {0, 1, 90}
