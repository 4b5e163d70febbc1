"""Which tests are chosen from a made-up search."""

from rig import Screen, Trace
from rig.core.screen import Format
from rig.explore.candidates import Candidates
from rig.explore.cover import SMALL_TICKS, Cover
from rig.explore.tour import Tour
from rig.search.plan import Discovery, Novelty
from rig.search.screens import thumbnail
from rig.search.tree import Move, Path

BLANK = Screen(8, 8, Format.MONO, bytes(8))
A, B = Move(frozenset("a"), 1), Move(frozenset("b"), 1)


def cover_of(ticks_searched):
    """Pressing b reaches all the code. Pressing a again and again reaches none that is new, but new values."""
    candidates = Candidates()
    candidates.add(Discovery(Path(0, (B,)), 100, BLANK, frozenset([Novelty.CODE]), 0b111))
    for presses in range(1, 51):
        candidates.add(Discovery(Path(0, (A,) * presses), 100 * presses, BLANK, frozenset([Novelty.VALUE]), 0b001))
    cover = Cover(candidates, -1, ticks_searched)
    short = cover.short_tests()
    assert next(short).path().moves == (B,)
    cover.count(Tour(Trace("game", 100), None, 1, 0b111, [(0, thumbnail(BLANK))]))
    assert not list(short)
    return cover


def test_a_long_test_passes_through_most_of_the_new_states():
    assert [node.depth for node in cover_of(100 * SMALL_TICKS).long_tests()] == [50]


def test_a_short_search_leaves_room_only_for_a_short_suite():
    assert [node.depth for node in cover_of(8400).long_tests()] == [10]
    assert not list(cover_of(400).long_tests())
