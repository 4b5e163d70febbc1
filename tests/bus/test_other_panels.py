"""Captures of panels other than the SSD1306, and of turned ones."""

import numpy as np
import pytest

from rig.bus.decoder import BusCapture
from rig.bus.simulate import I2cAnalyser, SpiAnalyser
from rig.core.errors import CannotSee
from rig.core.lcd_text import read_text
from rig.panels import PanelSpec
from tests.bus.test_captures import FRAMES, NAMELESS, i2c
from tests.panels.bench import BACKPACK_SET_UP, backpack_bytes


def screens(bus, tmp_path, table, *, start=0, guess_size=False):
    bus.wait(0.01)
    path = bus.save(tmp_path / "capture.sr", 1_000_000, names=NAMELESS[: len(bus.names)], start=start)
    return list(BusCapture(path, PanelSpec.parse(table), guess_size=guess_size))


def test_a_turned_panel(tmp_path):
    upright, turned = (screens(i2c(), tmp_path, {"turn": turn})[-1].lit() for turn in (0, 90))
    assert np.array_equal(turned, np.rot90(upright))


@pytest.mark.parametrize("start", [0, 0.0101, 0.0103])
def test_a_character_lcd_even_from_the_middle_of_a_byte(tmp_path, start):
    bus = I2cAnalyser(100_000)
    writes = [BACKPACK_SET_UP + backpack_bytes(b"Starting", 1)]
    writes += [backpack_bytes(b"\1", 0) + backpack_bytes(text, 1) for text in (b"One", b"Two")]
    for write in writes:
        for port in write:
            bus.write(bytes([port]), 0x3F)
        bus.wait(0.02)
    texts = [read_text(screen)[0].rstrip() for screen in screens(bus, tmp_path, {"type": "hd44780"}, start=start)]
    assert texts == ["Starting"] * (start == 0) + ["One", "Two"]


def test_a_pcd8544(tmp_path):
    bus = SpiAnalyser(200_000)
    bus.send(bytes.fromhex("21 B8 04 14 20 0C"), dc=0)
    for frame in FRAMES:
        bus.send(b"\x40\x80", dc=0)
        bus.send(frame[:504], dc=1)
    assert [screen.data for screen in screens(bus, tmp_path, {"type": "pcd8544"})] == [frame[:504] for frame in FRAMES]
    with pytest.raises(CannotSee, match="looks like an PCD8544"):
        screens(bus, tmp_path, {})


def test_a_chain_of_max7219s_tells_its_length(tmp_path):
    bus = SpiAnalyser(200_000)
    for register, values in [(0x0B, b"\7\7"), (0x0C, b"\1\1"), *((row + 1, FRAMES[0][2 * row :]) for row in range(8))]:
        bus.send(bytes([register, values[0], register, values[1]]), dc=0)
    (screen,) = screens(bus, tmp_path, {"type": "max7219"}, guess_size=True)
    assert np.packbits(screen.lit()).tobytes() == FRAMES[0][:16]


def test_an_st7735_tells_its_glass(tmp_path):
    bus, words = SpiAnalyser(250_000), (FRAMES[0] * 25)[: 80 * 160 * 2]
    for command in ["11", " B1 01 2C 2D", " 3A 05", " 36 C0", " 29", " 2A 0018 0067", " 2B 0000 009F"]:
        bus.send(bytes.fromhex(command)[:1], dc=0)
        bus.send(bytes.fromhex(command)[1:], dc=1)
    bus.send(b"\x2c", dc=0)
    bus.send(words, dc=1)
    assert [screen.data for screen in screens(bus, tmp_path, {"type": "st7735"}, guess_size=True)] == [words]


def test_a_word_that_the_end_of_the_capture_cuts_is_not_latched(tmp_path):
    bus = SpiAnalyser(200_000)
    for words in ("0B07 0B07", "0C01 0C01", *(f"0{digit}0F 0{digit}0F" for digit in range(1, 9)), "01"):
        bus.send(bytes.fromhex(words), dc=0)
    assert [screen.lit().sum() for screen in screens(bus, tmp_path, {"type": "max7219", "chain": 2})] == [64]


def test_a_custom_character_from_before_the_capture_is_unreadable(tmp_path):
    bus = I2cAnalyser(100_000)
    bus.write(backpack_bytes(b"x", 1) + backpack_bytes(b"\1", 0) + backpack_bytes(b"a\2", 1), 0x27)
    assert screens(bus, tmp_path, {"type": "hd44780"})[-1].unreadable.sum() == 5 * 8
