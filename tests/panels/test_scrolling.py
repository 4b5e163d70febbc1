import numpy as np
import pytest

from rig.core.screen import Screen
from tests.panels.bench import Oled

LIT = np.random.default_rng(4).random((64, 128)) < 0.5
FRAME = 54 * 64 / 370_000  # seconds, by the datasheet's formula, with the settings after a reset


def scrolled(commands, frames, **keys):
    oled = Oled(**keys)
    oled.draw(Screen.from_lit(LIT).data)
    oled.command(commands)
    oled.wait((frames + 0.5) * FRAME)
    return oled


def with_part(place, part):
    lit = LIT.copy()
    lit[place] = part
    return lit


@pytest.mark.parametrize(
    ("commands", "lit"),
    [
        ("26 00 00 00 07 00 FF 2F", np.roll(LIT, 2, axis=1)),
        ("27 00 01 07 02 00 FF 2F", with_part(np.s_[8:24], np.roll(LIT[8:24], -5, axis=1))),
        ("29 00 00 00 07 01 2F", np.roll(LIT, (-2, 2), axis=(0, 1))),
        ("A3 08 10 2A 00 07 00 00 03 2F", with_part(np.s_[8:24], np.roll(LIT[8:24], -6, axis=0))),
        ("2D 00 00 01 07 00 FF", np.roll(LIT, -1, axis=1)),
        ("26 00 00 00 07 00 FF", LIT),
        ("D6 01", LIT[:32].repeat(2, axis=0)),
    ],
)
@pytest.mark.parametrize("sliced", [False, True])
def test_ten_frames_later(commands, lit, sliced):
    assert np.array_equal(scrolled(commands, 10, sliced=sliced).end_tick().screen.lit(), lit)


def test_firmware_that_stops_scrolling_and_does_not_redraw_keeps_a_shifted_picture():
    oled = scrolled("29 00 00 00 07 01 2F", 15)
    oled.command("2E")
    oled.wait(1)
    assert np.array_equal(oled.lit(), np.roll(LIT, 3, axis=1))


def test_the_ssd1309_has_no_pump_and_longer_scroll_commands():
    oled = scrolled("8D 10 26 00 00 07 07 00 10 1F 2F", 3, type="ssd1309")
    assert np.array_equal(oled.lit(), with_part(np.s_[:, 16:32], np.roll(LIT[:, 16:32], 3, axis=1)))


def test_a_locked_ssd1309_ignores_all_but_the_unlocking():
    assert np.array_equal(scrolled("FD 16 AE FD 12 A7", 0, type="ssd1309").lit(), ~LIT)
