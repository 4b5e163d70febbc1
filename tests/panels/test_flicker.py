import pytest

from rig.panels.flicker import FlickerWatch
from tests.panels.bench import Lcd, Oled, Rig

PICTURE, BLANK = b"\x55" * 1024, bytes(1024)


@pytest.fixture
def oled():
    oled = Oled()
    oled.draw(BLANK)
    oled.draw(PICTURE)
    assert oled.end_tick().flicker is None  # nothing was steady before the first picture
    return oled


def test_clear_send_draw_send(oled):
    oled.draw(BLANK)
    oled.draw(PICTURE)
    flicker = oled.end_tick().flicker
    assert flicker.pixels > 3500
    assert flicker.ms == pytest.approx(25, abs=5)
    assert flicker.screen.lit().sum() == 4096 - flicker.pixels
    assert oled.end_tick().flicker is None


def test_a_clearing_is_seen_however_quick_the_bus_is():
    rig = Rig(bus="spi", dc=9)
    rig.spi(bytes.fromhex("8D 14 20 00 A1 C8 AF"))
    rig.spi(PICTURE, "dc")
    rig.end_tick()
    rig.spi(BLANK + PICTURE, "dc")
    assert rig.end_tick().flicker.pixels == 4096


@pytest.mark.parametrize(("wait", "pixels"), [(0, None), (0.01, None), (0.05, 4 * 24)])
def test_a_small_area_flickers_only_if_it_stays_erased(oled, wait, pixels):
    oled.draw(bytes(24), 2, 40)
    oled.wait(wait)
    oled.draw(PICTURE[:24], 2, 40)
    oled.wait(0.1)
    oled.draw(b"\xff", 7, 0)
    flicker = oled.end_tick().flicker
    assert (flicker and flicker.pixels) == pixels


@pytest.mark.parametrize(("there", "back"), [("AE", "AF"), ("A7", "A6"), ("A5", "A4")])
def test_a_blink_by_commands(oled, there, back):
    oled.command(there)
    oled.wait(0.1)
    oled.command(back)
    assert oled.end_tick().flicker.ms == pytest.approx(100, abs=1)


def test_sending_the_same_picture_twice_is_no_flicker(oled):
    oled.draw(PICTURE)
    oled.draw(PICTURE)
    assert oled.end_tick().flicker is None


def test_nothing_is_played_again_unless_a_cell_is_written_twice(oled, monkeypatch):
    monkeypatch.delattr(FlickerWatch, "_play_again")
    oled.command("A6 AF 40")
    oled.draw(BLANK)
    assert oled.end_tick().flicker is None


def test_what_moves_through_a_slice_of_time_does_not_flicker_but_a_clearing_does():
    oled, frames = (
        Oled(sliced=True),
        [(bytes(at) + b"\xff" * 8).ljust(1016, b"\0") + b"\1" * 8 for at in (0, 8, 16, 24)],
    )
    oled.draw(frames[0])
    oled.end_tick()
    for frame in frames[1:]:
        oled.draw(frame)
    assert oled.end_tick().flicker is None
    oled.draw(BLANK)
    oled.draw(frames[-1])
    assert oled.end_tick().flicker


@pytest.mark.parametrize(("command", "flickers"), [("01", True), ("02", False)])
def test_an_lcd_that_is_cleared_before_it_is_written(command, flickers):
    lcd = Lcd()
    lcd.write(b"Count 1")
    lcd.end_tick()
    lcd.command(command)
    lcd.write(b"Count 2")
    assert bool(lcd.end_tick().flicker) == flickers


def test_a_colour_panel_that_is_filled_before_it_is_drawn_on():
    rig = Rig(type="ili9341", dc=9)

    def paint(*colours):
        for colour, count in zip(colours, (240 * 320, 100), strict=True):
            rig.spi(b"\x2c")
            rig.spi(colour * count, "dc")
        return rig.end_tick().flicker

    rig.spi(b"\x11\x29\x3a")
    rig.spi(b"\x55", "dc")
    assert paint(b"\0\x1f", b"\xff\xff") is None
    assert paint(b"\0\x1f", b"\xff\xff").pixels == 100
