import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.camera import film
from benchmarks.camera_accuracy import CELLS, OLED
from rig import Trace, find_project
from rig.camera import decode, watch
from rig.camera.simulate import Scene
from rig.core.errors import CannotSee
from rig.core.model import model_screens
from rig.core.screen import Screen

SCENE = Scene(frame=(640, 416), scale=3.3)
DARK = Screen.from_lit(np.zeros((64, 128), bool))


@pytest.fixture
def video(tmp_path):
    def make(script, scene=SCENE, **options):
        film(tmp_path / "vidéo 1.mp4", scene, script, **{"exposures": 2, **options})
        return tmp_path / "vidéo 1.mp4"

    return make


def lasting(screens, frames):
    return [(screen, frames) for screen in screens]


def test_a_hand_held_film_from_power_on_gives_each_screen_once(video, screens):
    path = video(lasting([DARK, *screens], 6), shake=1)
    assert list(decode(path, OLED, like=screens[0])) == [DARK, *screens]


def test_a_film_of_a_colour_panel_is_read_to_the_cell(video):
    shown = [screen for _, screen in model_screens(find_project("pixelroot").game, Trace("pixelroot", 40, 7))]
    scene = Scene((240, 240), (1040, 1040), 3.5, lcd=True, bloom=0.01, glare=0.002, dust=0, bands=0)
    seen = decode(video(lasting(shown, 3), scene, exposures=1), CELLS, like=shown[0])
    assert [[screen.shows(each) for each in shown] for screen in seen] == np.eye(len(shown), dtype=bool).tolist()


def test_screens_that_last_two_frames_are_kept(video, screens):
    path = video([(screens[0], 5), *lasting(screens[1:], 2)])
    assert list(decode(path, OLED, SCENE.corners)) == screens


def test_a_pixel_that_flickers_for_one_frame_is_kept(video, screens):
    lit = screens[1].lit().copy()
    lit[40, 20] = True
    script = [(screens[1], 5), (Screen.from_lit(lit), 1), (screens[1], 3)]
    assert list(decode(video(script), OLED, like=screens[1])) == [screen for screen, _ in script]


@pytest.mark.parametrize("surroundings", [True, False])
def test_scrolling_is_not_taken_for_a_moving_camera(video, screens, surroundings):
    text = screens[0].lit() * (np.arange(128) < 62)
    scrolled = [Screen.from_lit(np.roll(text, step, axis=1)) for step in range(4)]
    glass = cv2.fillPoly(np.zeros(SCENE.frame[::-1], np.uint8), [SCENE.corners.astype(int)], 1)
    glass = cv2.dilate(glass, np.ones((9, 9)))[..., None]
    path = video(lasting(scrolled, 3), spoil=lambda _, frame: frame if surroundings else frame * glass)
    assert list(decode(path, OLED, SCENE.corners)) == scrolled


def test_a_jolt_and_blurred_frames_change_nothing(video, screens):
    def spoil(number, frame):
        jolted = np.roll(frame, (20, 45), (0, 1)) if number >= 15 else frame
        return cv2.blur(jolted, (7, 1)) if number % 7 == 3 else jolted

    assert list(decode(video(lasting(screens[:4], 6), spoil=spoil), OLED, like=screens[0])) == screens[:4]


def test_a_hand_over_the_panel_is_an_unreadable_screen_with_its_photo(video, screens):
    def spoil(number, frame):
        return cv2.rectangle(frame, (250, 0), (640, 416), (110, 140, 190), -1) if 6 <= number < 16 else frame

    before, covered, after = watch(video([(screens[0], 22)], spoil=spoil), OLED, like=screens[0])
    assert before.screen == after.screen == screens[0]
    assert covered.screen.unreadable.any()
    assert covered.advice
    assert covered.photo().startswith(b"\xff\xd8")
    assert covered.seconds == pytest.approx(0.2, abs=0.04)


def test_deep_scan_bands_are_filled_from_other_frames(video, screens):
    path = video(lasting(screens[:3], 10), replace(SCENE, bands=0.9), exposures=10)
    assert list(decode(path, OLED, like=screens[0])) == screens[:3]


def test_a_screen_that_only_the_last_frame_shows_is_not_trusted(video, screens):
    *_, last = watch(video([(screens[1], 5), (screens[2], 1)]), OLED, like=screens[1])
    assert last.screen.unreadable.any()
    assert "ends" in last.advice


def test_a_film_of_a_dark_panel_is_refused(video, screens):
    with pytest.raises(CannotSee, match="no panel"):
        list(decode(video([(DARK, 5)]), OLED, like=screens[0]))


def test_memory_does_not_grow_with_length(video, screens):
    path = video(lasting(screens[1:3] * 20, 3), exposures=1)
    tracemalloc.start()
    try:
        used = [tracemalloc.get_traced_memory()[0] for _ in decode(path, OLED, SCENE.corners)]
    finally:
        tracemalloc.stop()
    assert len(used) == 40
    assert max(used[25:]) < max(used[:15]) + 500_000  # less than one frame
