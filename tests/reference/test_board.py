from reference.board import Board


def board(body, heading="right", deaf=(), size=6):
    return Board(range(size), range(2, 2 + size), body, [], heading, 1, True, frozenset(deaf))


def test_a_route_is_shortest_and_keeps_straight():
    assert board([(1, 3), (0, 3)]).route([(3, 5)]) == ["right", "right", "down", "down"]


def test_a_route_neither_reverses_nor_starts_with_a_deaf_button():
    assert board([(2, 3)], deaf=["up"]).route([(1, 3)]) == ["down", "left", "up"]


def test_a_route_does_not_wrap_round_an_edge():
    assert len(board([(5, 3), (4, 3)]).route([(0, 4)])) == 6


def test_there_is_no_route_off_the_board():
    assert board([(1, 3)]).route([(1, 1), (6, 3)]) == []


def test_a_snake_that_has_walled_itself_in_has_no_way_out():
    body = [(0, 3), (1, 3), (1, 2), (2, 2), (2, 3), (2, 4), (1, 4), (0, 4), (0, 5), (1, 5), (2, 5)]
    assert not board(body, "left").has_way_out()
    assert board(body[:5], "left").has_way_out()
