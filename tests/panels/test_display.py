"""What a tick shows, why a panel is dark, and how it is mounted."""

import numpy as np
import pytest

from rig.core.compare import compare_screens
from rig.core.errors import BadInput
from rig.core.screen import Screen
from rig.panels import PanelSpec
from tests.panels.bench import BACKPACK_SET_UP, OLED_SET_UP, Lcd, Oled, Rig

LIT = np.random.default_rng(3).random((64, 128)) < 0.5
PICTURE, BLANK = Screen.from_lit(LIT).data, bytes(1024)


@pytest.fixture
def sliced():
    oled = Oled(sliced=True)
    oled.draw(BLANK)
    oled.wait(0.2)
    return oled


def test_a_loop_that_leaves_out_the_first_place_drawn_shows_what_the_panel_holds(sliced):
    sliced.draw(b"\xff")
    for width in (1, 1, 1, 1, 5, 5):
        sliced.draw(b"\xff" * width, 2)
        sliced.draw(b"\xff" * 3, 4)
    assert sliced.end_tick().screen.lit().sum() == 8 * (1 + 5 + 3)


def test_drawing_that_never_comes_back_to_a_place_is_shown_too(sliced):
    for column in range(60):
        sliced.draw(b"\1", 3, 127 - column)
        sliced.wait(0.002)
    assert sliced.end_tick().screen.lit().sum() == 60


def test_a_loop_that_clears_and_draws_with_no_pause_shows_its_drawing(sliced):
    seen = set()
    for _ in range(4):
        sliced.draw(BLANK[:512])
        seen.add(sliced.end_tick().screen.lit().sum())
        sliced.draw(BLANK[:512], 4)
        sliced.draw(b"\xff", 1, 9)
    assert 8 in seen


def test_half_of_a_full_update_is_never_shown_however_slow(sliced):
    for column in range(100):
        sliced.draw(b"\0", 3, column)
        sliced.wait(0.002)
    for page in range(8):
        sliced.draw(PICTURE[128 * page :][:128], page)
        assert sliced.end_tick().screen.data == (PICTURE if page == 7 else BLANK)
        sliced.wait(0.05)


@pytest.mark.parametrize("start", ["01", "02", "C0"])
def test_an_lcd_that_is_rewritten_with_no_pause_shows_whole_texts(start):
    lcd = Lcd(sliced=True)
    lcd.write(b"Title")
    texts = []
    for count in range(10):
        lcd.command(start)
        lcd.write(b"n=")
        shown = lcd.end_tick().screen
        lcd.write(b"%d%d" % (count, count))
        texts.append(lcd.part.screen())
    assert shown == texts[-2]


def test_both_kinds_of_control_byte_and_a_write_in_pieces():
    rig = Rig()
    write = b"".join(bytes([0x80, code]) for code in bytes.fromhex(OLED_SET_UP)) + bytes([0xC0, PICTURE[0], 0x40])
    write += PICTURE[1:]
    for at in range(0, len(write), 7):
        rig.i2c(write[at : at + 7], more=at > 0)
    assert np.array_equal(rig.lit(), LIT)


@pytest.mark.parametrize(
    ("commands", "reason"),
    [("AE", "switched off"), ("8D 10", "charge pump"), ("81 00", "contrast"), ("81 00 D9 F1", None), ("81 01", None)],
)
def test_why_an_oled_is_dark(commands, reason):
    oled = Oled()
    oled.draw(PICTURE)
    oled.command(commands)
    dark = oled.end_tick().dark
    assert reason in dark if reason else dark is None
    assert oled.lit().any() == (reason is None)


def test_noise_is_no_picture():
    oled = Oled()
    oled.draw(b"\xff" * 20)
    assert "noise" in oled.end_tick().dark
    assert not oled.circuit.has_drawn()
    oled.draw(PICTURE)
    assert oled.end_tick().dark is None
    assert oled.circuit.has_drawn()


def test_a_panel_that_is_sent_another_devices_bytes_says_so():
    rig = Rig()
    rig.i2c(BACKPACK_SET_UP)
    assert "is [panel] type right" in rig.end_tick().dark


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_picture_is_named_and_then_passes(turn):
    meant, screens = Screen.from_lit(np.rot90(LIT, turn // 90)), []
    for oled in (Oled(), Oled(turn=turn)):
        oled.draw(PICTURE)
        screens.append(oled.end_tick().screen)
    message = compare_screens(0, meant, screens[0], "bus").message
    assert "`turn`" in message
    assert str(turn) in message
    assert screens[1] == meant


@pytest.mark.parametrize("turn", [90, 270])
def test_a_square_picture_tells_which_way_it_is_turned(turn):
    glass = LIT[:, :64]
    failure = compare_screens(0, Screen.from_lit(np.rot90(glass, turn // 90)), Screen.from_lit(glass), "bus")
    assert f"add {turn} to `turn`" in failure.message


@pytest.mark.parametrize(
    ("table", "size"),
    [
        ({"type": "ili9341", "turn": 90}, (320, 240)),
        ({"type": "ili9341", "turn": 90, "width": 320, "height": 240}, (320, 240)),
        ({"turn": 270, "width": 128, "height": 32}, (32, 128)),
        ({"type": "HD44780", "Columns": 20, "rows": 4}, (119, 35)),
        ({"type": "max7219", "chain": 8, "rows": 2, "turn": 90}, (16, 32)),
    ],
)
def test_sizes(table, size):
    spec = PanelSpec.parse(table)
    assert (spec.width, spec.height) == size


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"turn": 45}, "0, 90, 180 or 270"),
        ({"type": "hd44780", "width": 16}, "columns"),
        ({"type": "hd44780", "columns": 40, "rows": 4}, "80 characters"),
        ({"type": "hd44780", "address": 0x4E}, "write 0x27"),
        ({"type": "hd44780", "rs": 2, "enable": 3}, "d4"),
        ({"type": "hd44780", "bus": "i2c", "rs": 2}, "'rs'"),
        ({"type": "st7735", "bus": "i2c"}, "spi"),
        ({"type": "st7735", "dc": 9, "width": 240}, "cannot show"),
        ({"type": "max7219", "chain": 3, "rows": 2}, "2 rows"),
        ({"type": "max7219"}, "cs"),
        ({"type": "pcd8544"}, "D/C"),
    ],
)
def test_tables_that_could_not_work_are_refused(table, message):
    with pytest.raises(BadInput, match=message):
        Rig(**table)
