"""Telling the states of a menu apart, in made-up RAM."""

from random import Random

import numpy as np

from rig.search.states import States
from rig.search.tree import Move, Tree
from rig.search.variables import Variables

WAIT, PRESS = Move(seconds=0.05), Move(frozenset("a"), 0.05, 0.05)
CURSOR, PAGE, SPARKS = 0, 1, range(2, 66)


def test_sparks_that_seldom_change_any_one_byte_are_not_taken_for_state():
    """The page turns in the wait after a press, as at the end of a transition."""
    random, variables, ram, last = Random(0), Variables(66), bytes(66), WAIT
    for move in [WAIT] * 800 + [PRESS, PRESS, WAIT] * 200:
        after = bytearray(ram[:2] + bytes(len(SPARKS)))
        after[random.choice(SPARKS)] = 1
        if move is PRESS:
            after[CURSOR] = random.randrange(6)
        if last is PRESS:
            after[PAGE] = ram[CURSOR]
        variables.promise(ram, bytes(after), move)
        ram, last = bytes(after), move
    assert np.flatnonzero(variables.steady()).tolist() == [CURSOR, PAGE]


def test_states_that_turn_out_to_be_one_are_surveyed_once_from_nearest_to_power_on():
    tree, states = Tree(), States()
    nodes = [tree.below(tree.root(0), [PRESS] * depth) for depth in range(5)]
    both, first = (lambda: np.array([True, True])), (lambda: np.array([True, False]))
    for depth, ram in ((2, [0, 7]), (1, [0, 8]), (4, [1, 9])):
        assert states.add(bytes(ram), nodes[depth], both)
    assert not states.add(bytes([1, 5]), nodes[3], first)
    assert [states.next_to_survey() for _ in range(3)] == [(nodes[1], 0), (nodes[3], 0), (nodes[1], 1)]
