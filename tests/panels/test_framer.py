from random import Random

import pytest

from rig.bus.simulate import OLED_SET_UP
from rig.panels import Framer, PanelSpec, make_panel
from rig.panels.signals import COMMAND, DATA

FRAMES = [Random(seed).randbytes(1024) for seed in range(3)]


class Oled(Framer):
    def __init__(self):
        self.ended = []
        super().__init__(make_panel(PanelSpec()), lambda screen: self.ended.append(screen.data))
        self.command(OLED_SET_UP)

    def command(self, data):
        self.take(COMMAND, data)

    def data(self, data):
        self.take(DATA, data)

    def span(self, page, column, data):
        self.command(bytes([0xB0 | page, column & 15, 0x10 | column >> 4]))
        self.data(data)

    def pages(self, frame, pages=range(8), pause=0.0):
        for page in pages:
            self.span(page, 0, frame[128 * page :][:128])
            self.idle(pause)


@pytest.fixture
def dark():
    oled = Oled()
    oled.data(bytes(1024))
    return oled


@pytest.mark.parametrize("piece", [1, 31, 5000])
def test_full_frames_with_no_pause_and_no_command_between(piece):
    oled, stream = Oled(), b"".join(FRAMES) + bytes(500)
    for at in range(0, len(stream), piece):
        oled.data(stream[at : at + piece])
    assert oled.ended == FRAMES
    assert oled.unfinished


def test_pauses_between_pages_do_not_end_a_screen():
    oled = Oled()
    for frame in FRAMES:
        oled.pages(frame, pause=0.03)
    assert oled.ended == FRAMES


def test_joining_in_the_middle_does_not_tear_every_screen():
    oled = Oled()
    oled.pages(FRAMES[0], range(3, 8))
    for frame in FRAMES[1:]:
        oled.pages(frame)
    assert oled.ended == FRAMES[1:]


@pytest.mark.parametrize("pause", [0, 0.05])
@pytest.mark.parametrize("joined_at", [7, 3])
def test_frames_that_are_written_from_the_bottom_up(pause, joined_at):
    oled = Oled()
    for frame, first in zip(FRAMES, (joined_at, 7, 7), strict=True):
        oled.pages(frame, range(first, -1, -1))
        oled.idle(pause)
    assert oled.ended[-2:] == FRAMES[1:]


def test_two_pages_from_the_bottom_up_in_an_endless_loop_still_give_screens(dark):
    for _ in range(5):
        dark.pages(FRAMES[0], [3, 2])
    assert dark.ended == [bytes(256) + FRAMES[0][256:512] + bytes(512)]


def test_partial_updates_end_when_the_bus_goes_quiet(dark):
    dark.span(5, 9, b"\1")
    dark.idle(0.001)
    dark.span(1, 9, b"\1")
    assert dark.ended == []
    dark.idle(0.01)
    assert [sum(data) for data in dark.ended] == [2]
    assert not dark.unfinished


def test_updates_of_one_whole_page_are_not_lost(dark):
    for value in (1, 2, 3):
        dark.span(2, 0, bytes([value]) * 128)
        dark.idle(0.02)
    dark.idle(0.2)
    assert [data[256] for data in dark.ended] == [1, 2, 3]


def test_erasing_and_drawing_is_one_screen(dark):
    dark.span(0, 0, b"\xff" * 8)
    dark.span(0, 0, b"\1" * 8)
    dark.idle(0.01)
    assert [data[0] for data in dark.ended] == [1]


def test_a_small_window_in_an_endless_loop_still_gives_screens(dark):
    for value in range(1, 8):
        dark.span(0, 0, bytes([value]) * 8)
    assert [data[0] for data in dark.ended] == [3, 4, 5, 6]


def test_a_writer_of_half_the_glass_with_no_pause(dark):
    for frame in FRAMES:
        dark.command(bytes.fromhex("21 00 7F 22 00 03"))
        dark.data(frame[:512])
    dark.finish()
    assert dark.ended == [frame[:512] + bytes(512) for frame in FRAMES]


def test_a_command_alone_can_make_a_screen(dark):
    dark.command(b"\xa7")
    dark.idle(0.01)
    assert dark.ended == [b"\xff" * 1024]
