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
    short = cover.covering_tests()
    assert next(short).path().moves == (B,)
    cover.count(Tour(Trace("game", 100), None, 1, 0b111, [(0, thumbnail(BLANK))]))
    assert not list(short)
    return cover


def test_a_long_test_passes_through_most_of_the_new_states():
    assert [node.depth for node in cover_of(100 * SMALL_TICKS).long_tests()] == [50]


def test_a_short_search_leaves_room_only_for_a_short_suite():
    assert [node.depth for node in cover_of(8400).long_tests()] == [10]
    assert not list(cover_of(400).long_tests())


def test_one_test_serves_for_all_the_kinds_of_screen_on_its_way():
    candidates = Candidates()
    for presses, ticks in ((1, 100), (2, 9000), (3, 9100), (4, 9200)):
        screen = Screen(8, 8, Format.MONO, bytes([255] * presses + [0] * (8 - presses)))
        candidates.add(Discovery(Path(0, (A,) * presses), ticks, screen, frozenset([Novelty.SCREEN]), 0))
    cover = Cover(candidates, -1, SMALL_TICKS)
    assert (next(cover.covering_tests(5000)).depth, next(cover.covering_tests()).depth) == (1, 4)
