import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.panels import Framer, PanelSpec, make_panel
from rig.panels.signals import COMMAND, DATA

TFT_ESPI = "11, 13, 36 08, B6 0A 82, B0 00 E0, 3A 55, C0 0C, 21, 29"
ADAFRUIT = "01, 11, 3A 55, 36 00, 21, 13, 29"
WORDS = np.random.default_rng(2).integers(0, 1 << 16, (240, 240)).astype(">u2")


def send(panel, commands):
    for command in map(bytes.fromhex, commands.split(",")):
        panel.command(command[:1])
        panel.data(command[1:])
    return panel


def lcd(commands=TFT_ESPI, width=240, height=240):
    return send(make_panel(PanelSpec("st7789", width, height)), commands)


def draw(panel, data, x=0, y=0, width=240, height=240):
    send(panel, f"2A {x:04X} {x + width - 1:04X}, 2B {y:04X} {y + height - 1:04X}, 2C").data(data)
    return glass(panel)


def glass(panel):
    screen = panel.screen()
    return np.frombuffer(screen.data, ">u2").reshape(screen.height, screen.width)


@pytest.mark.parametrize("set_up", [TFT_ESPI, ADAFRUIT])
def test_the_usual_set_ups_show_the_words_as_sent(set_up):
    panel = lcd(set_up)
    assert np.array_equal(draw(panel, WORDS.tobytes()), WORDS)
    assert panel.unmodelled == []


@pytest.mark.parametrize("left_out", ["11, ", "36 08, ", "3A 55, ", "C0 0C, ", "21, ", ", 29"])
def test_a_driver_that_forgets_part_of_the_set_up_fails(left_out):
    assert not np.array_equal(draw(lcd(TFT_ESPI.replace(left_out, "")), WORDS.tobytes()), WORDS)


@pytest.mark.parametrize(("madctl", "x", "y", "turns"), [("60", 0, 0, -1), ("C0", 0, 80, 2), ("A0", 80, 0, 1)])
def test_rotations_with_the_offsets_that_drivers_use(madctl, x, y, turns):
    assert np.array_equal(draw(lcd(f"{ADAFRUIT}, 36 {madctl}"), WORDS.tobytes(), x, y), np.rot90(WORDS, turns))


def test_smaller_glass_lies_in_the_middle_of_ram():
    upright, wide = WORDS[:, :135], WORDS[:135]
    assert np.array_equal(draw(lcd(ADAFRUIT, 135, 240), upright.tobytes(), 52, 40, 135, 240), upright)
    assert np.array_equal(draw(lcd(f"{ADAFRUIT}, 36 60", 240, 135), wide.tobytes(), 40, 53, 240, 135), wide)


@pytest.mark.parametrize(
    ("commands", "pixels", "words"),
    [
        ("3A 53", "F0 00 FF", [0xF800, 0x07FF]),
        ("3A 66", "FC 00 00 00 FC FC", [0xF800, 0x07FF]),
        ("B0 00 E8", "00 F8 FF 07", [0xF800, 0x07FF]),
        ("36 00", "F8 00 07 FF", [0x001F, 0xFFE0]),
        ("20", "F8 00 07 FF", [0x07FF, 0xF800]),
        ("39", "80 0F 7C 10", [0xF800, 0x07FF]),
    ],
)
def test_pixel_formats_and_colour_settings(commands, pixels, words):
    assert draw(lcd(f"{TFT_ESPI}, {commands}"), bytes.fromhex(pixels))[0, :2].tolist() == words


def test_a_window_wraps_and_what_lies_outside_ram_is_lost():
    panel = lcd()
    draw(panel, bytes(115200))
    shown = draw(panel, np.arange(1, 10, dtype=">u2").tobytes(), 238, 5, 4, 2)
    assert shown[5:7, 238:].tolist() == [[9, 2], [5, 6]]
    assert np.count_nonzero(shown) == 4


def test_scrolling():
    panel = lcd()
    draw(panel, WORDS.tobytes())
    assert np.array_equal(glass(send(panel, "33 0000 00F0 0050, 37 000A")), np.roll(WORDS, -10, axis=0))


def test_partial_mode_is_reported():
    assert "partial mode" in lcd(f"{TFT_ESPI}, 12").unmodelled[0]


CODES = st.sampled_from(bytes.fromhex("01 12 13 20 2A 2B 2C 2C 33 36 37 39 3A 3C B0 C0 E4"))
ARGUMENTS = st.binary(max_size=40) | st.lists(st.sampled_from([0, 0, 1, 3, 5, 6, 0x60]), max_size=6).map(bytes)


@given(st.lists(st.tuples(CODES, ARGUMENTS), max_size=20))
def test_any_traffic_gives_one_picture_however_it_is_cut_up(traffic):
    whole, cut = Framer(lcd()), lcd()
    for code, data in traffic:
        whole.take(COMMAND, bytes([code]))
        whole.take(DATA, data)
        cut.command(bytes([code]))
        for byte in data:
            cut.data(bytes([byte]))
    assert whole.panel.screen() == cut.screen()
