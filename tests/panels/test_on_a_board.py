"""Panels behind real firmware, in the emulator."""

from pathlib import Path

import pytest

from rig.build.avr import build
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

SKETCH = Path(__file__).with_name("three_panels")


@pytest.fixture(scope="module")
def board():
    with open_target(find_project(None, config=SKETCH), Bench(firmware=build(SKETCH))) as target:
        target.reset(0, {})
        for _ in range(10):
            target.advance(frozenset(), 1)
        yield target


def test_an_lcd_whose_busy_flag_is_polled_shows_what_a_tft_answered(board):
    assert board.text() == ["9341 9C FF      ", "waited          "]


def test_several_panels_lie_one_below_another(board):
    rgb = board.look(None).screen.rgb()
    assert rgb.shape == (17 + 8 + 320, 240, 3)
    assert rgb[:17, :95].any()
    assert rgb[17:25].any(axis=2).nonzero()[1].tolist() == list(range(8))
    assert (rgb[25:] == (255, 0, 0)).all()
