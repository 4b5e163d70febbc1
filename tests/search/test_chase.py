"""Steering to a coin, in a made-up game whose RAM also holds a clock and an enemy."""

from itertools import islice
from random import Random

import pytest

from rig.search.chase import Axis, Chase, find_axes
from rig.search.progress import Progress
from rig.search.tree import Move, Tree

SCORE, X, Y, COIN_X, COIN_Y, CLOCK, ENEMY_X, ENEMY_Y = range(8)
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "fire": (0, 0)}
SIDE, STEPS_A_SECOND = 16, 5


class Coins:
    def __init__(self, seed, scores_by_the_clock=False):
        self.ram, self.random = bytearray([0, 8, 8, 3, 12, 0, 0, 0]), Random(seed)
        self.scores_by_the_clock = scores_by_the_clock

    def variables(self):
        return bytes(self.ram)

    def make(self, move):
        ram, [button] = self.ram, move.held
        for _ in range(round(move.seconds * STEPS_A_SECOND)):
            for index, step in zip((X, Y), WAYS[button], strict=True):
                ram[index] = min(max(ram[index] + step, 0), SIDE - 1)
            ram[CLOCK] = (ram[CLOCK] + 1) % 256
            ram[ENEMY_X], ram[ENEMY_Y] = self.anywhere()
            if ram[CLOCK] == 0 if self.scores_by_the_clock else (ram[X], ram[Y]) == (ram[COIN_X], ram[COIN_Y]):
                ram[SCORE] += 1
                ram[COIN_X], ram[COIN_Y] = self.anywhere()

    def anywhere(self):
        return self.random.randrange(SIDE), self.random.randrange(SIDE)


def axes_after_random_play(game):
    progress, node = Progress(), Tree().root(0)
    rises = progress.rises(SCORE)
    while len(rises) < 12:
        before = game.variables()
        game.make(Move(frozenset([game.random.choice(list(WAYS))]), game.random.uniform(0.2, 0.8)))
        progress.learn(before, game.variables(), node)
    return find_axes(rises, progress.activity(slice(0)))


@pytest.mark.parametrize("seed", range(3))
def test_the_player_and_the_coin_are_found(seed):
    assert axes_after_random_play(Coins(seed)) == (Axis(X, COIN_X), Axis(Y, COIN_Y))


@pytest.mark.parametrize("seed", range(3))
def test_there_is_nothing_to_chase_if_the_score_does_not_come_from_the_coin(seed):
    assert axes_after_random_play(Coins(seed, scores_by_the_clock=True)) == ()


@pytest.mark.parametrize(("goals", "least", "most"), [((COIN_X, COIN_Y), 50, 255), ((ENEMY_X, ENEMY_Y), 0, 15)])
def test_a_chase_learns_the_buttons_and_takes_coin_after_coin(goals, least, most):
    game, chase = Coins(0), Chase([Axis(X, goals[0]), Axis(Y, goals[1])], list(WAYS))
    for move in islice(chase.moves(game.variables, Random(0)), 500):
        game.make(move)
    assert least <= game.ram[SCORE] <= most
