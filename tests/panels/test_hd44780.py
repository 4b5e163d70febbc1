import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core.compare import compare_screens
from rig.core.lcd_font import CHARACTERS
from rig.core.lcd_text import read_text
from tests.panels.bench import BACKPACK_SET_UP, Lcd, Rig, backpack_bytes


class Wired(Rig):
    """On eight data lines."""

    def __init__(self):
        super().__init__(type="hd44780", rs=10, rw=11, enable=12, **{f"d{bit}": bit + 2 for bit in range(8)})
        self.send(b"\x38\x0c\x06")

    def send(self, data, *high, wait=50e-6):
        for byte in data:
            lines = [*high, *(f"d{bit}" for bit in range(8) if byte >> bit & 1)]
            self.pins("enable", *lines)
            self.pins(*lines)
            self.wait(wait)

    def read(self, *high):
        self.pins("enable", "rw", *high)
        byte = sum(drive.level << drive.pin - 2 for drive in self.circuit.take_drives())
        self.pins("rw", *high)
        assert {drive.level for drive in self.circuit.take_drives()} == {None}
        return byte


def dots(lit):
    return ["".join(".#"[dot] for dot in row) for row in lit.astype(int)]


def test_text_in_dots():
    lcd = Lcd()
    lcd.write(b"Hi")
    assert lcd.lit().shape == (17, 95)
    assert dots(lcd.lit()[:8, :11]) == [
        *("#...#...#..", "#...#......", "#...#..##..", "#####...#..", "#...#...#..", "#...#...#..", "#...#..###."),
        "...........",
    ]
    assert lcd.part.text() == ["Hi" + " " * 14, " " * 16]


def test_every_character_is_read_back_from_its_dots():
    assert len(CHARACTERS) == 256
    for first in range(0x10, 0x100, 16):
        lcd = Lcd()
        lcd.write(bytes(range(first, first + 16)))
        assert read_text(lcd.part.screen())[0].replace("-", "ｰ") == CHARACTERS[first : first + 16].replace("-", "ｰ")


def test_the_rows_of_a_20x4_follow_each_other_as_1_3_2_4():
    lcd = Lcd(columns=20, rows=4)
    lcd.write(b"a" * 20 + b"b" * 20 + b"c" * 20 + b"d\xdf")
    assert lcd.text == ["a" * 20, "c" * 20, "b" * 20, "d°"]


@pytest.mark.parametrize(
    ("commands", "text"),
    [
        ("C3", ["abc", "   xy"]),
        ("A7", ["abc", "y"]),
        ("18", ["bcxy", ""]),
        ("1C 1C", ["  abcxy", ""]),
        ("10 10", ["axy", ""]),
        ("04", ["abyx", ""]),
        ("07", ["cxy", ""]),
        ("18 02", ["xyc", ""]),
        ("18 04 01", ["xy", ""]),
        ("C0 20", ["abc", ""]),
        ("08", ["", ""]),
    ],
)
def test_instructions(commands, text):
    lcd = Lcd()
    lcd.write(b"abc")
    lcd.command(commands)
    lcd.write(b"xy")
    assert lcd.text == text
    assert [row.rstrip() for row in read_text(lcd.part.screen())] == text


def test_a_custom_character_changes_where_it_is_already_shown():
    lcd = Lcd()
    lcd.write(b"\1\x09")
    assert lcd.lit().any()  # noise, until it is defined
    lcd.command("48")
    lcd.write(bytes([0x10, 0, 0, 0, 0, 0, 0, 0xE1]))
    assert np.argwhere(lcd.lit()).tolist() == [[0, 0], [0, 6], [7, 4], [7, 10]]
    lcd.write(b"lost")  # the firmware forgot to set the cursor again
    assert lcd.text == ["\1\1", ""]


def test_cursor_and_blink():
    lcd = Lcd()
    lcd.command("C1 0E")
    assert np.argwhere(lcd.lit()).tolist() == [[16, column] for column in range(6, 11)]
    lcd.command("0D")
    counts = []
    for _ in range(3):
        counts.append(lcd.lit().sum())
        lcd.wait(0.4)
    assert counts == [40, 0, 40]


def test_a_driver_that_skips_the_switch_to_four_bits_shows_nothing_right():
    lcd = Lcd(backpack_bytes(b"\x0c\x01\x06", 0))
    lcd.write(b"Hello")
    assert "Hello" not in lcd.text[0]


def test_the_set_up_works_again_in_the_middle_of_a_byte():
    lcd = Lcd(BACKPACK_SET_UP + b"\x8c\x88" + BACKPACK_SET_UP)
    lcd.write(b"ok")
    assert lcd.text == ["ok", ""]


@pytest.mark.parametrize("needed", [True, False])
def test_the_backlight(needed):
    lcd = Lcd(needs_backlight=needed)
    lcd.write(b"x")
    lcd.i2c(b"\0")
    assert ("backlight" in (lcd.end_tick().dark or "")) == needed
    assert lcd.lit().any() == (lcd.text == ["x", ""]) == (not needed)


def test_reads_through_a_backpack():
    lcd = Lcd()
    lcd.command("C5")
    lcd.wait(0.001)
    halves = []
    for _ in range(2):
        lcd.i2c(b"\xfa\xfe")
        halves.append(lcd.circuit.i2c_read(lcd.now, 0x27, True) >> 4)
    assert halves == [4, 5]


def test_the_busy_flag_and_reads_of_ram():
    lcd = Wired()
    lcd.send(b"ab", "rs")
    lcd.send(b"\2")
    assert lcd.read() == 0x80
    lcd.wait(0.002)
    assert [lcd.read(), lcd.read("rs"), lcd.read("rs"), lcd.read()] == [0, ord("a"), ord("b"), 2]


@pytest.mark.parametrize(("wait", "text"), [(0.002, "Hello"), (0.00091, "llo")])
def test_text_that_is_sent_too_soon_after_a_clear_is_lost(wait, text):
    lcd = Wired()
    lcd.send(b"\1", wait=wait)
    lcd.send(b"Hello", "rs")
    assert lcd.part.text()[0].rstrip() == text
    assert bool(lcd.circuit.notes()) == (text != "Hello")


def test_a_difference_is_also_shown_as_text():
    right, wrong = Lcd(), Lcd()
    right.write(b"21.5\xdfC")
    wrong.write(b"nan\xdfC")
    message = compare_screens(0, right.part.screen(), wrong.part.screen(), "bus").message
    assert message.splitlines()[2] == "  |21.5°C          |   |nan°C           |  <"


@given(st.binary(max_size=300), st.sampled_from([(8, 1), (16, 2), (20, 4), (40, 2)]))
def test_any_bytes_give_a_screen_and_a_text(data, size):
    lcd = Lcd(columns=size[0], rows=size[1], sliced=True)
    lcd.end_tick()
    lcd.i2c(data)
    lcd.circuit.i2c_read(lcd.now, 0x27, True)
    assert lcd.end_tick().screen.width == 6 * size[0] - 1
    assert [len(row) for row in lcd.part.text()] == [size[0]] * size[1]
