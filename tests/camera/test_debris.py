"""Dust and the edge of a protective film are never lit pixels, and a stray lit pixel is never dust."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.camera import film
from benchmarks.camera_accuracy import OLED
from rig.camera import decode
from rig.camera.reading import gaps
from rig.camera.simulate import BLUE, WHITE, Scene
from rig.core.screen import Screen

SCENE = Scene(frame=(640, 416), scale=4, lens=0, tint=BLUE, dust=0, bands=0, quality=90)
PANELS = {"blue": SCENE, "white": replace(SCENE, tint=WHITE), "two-colour": replace(SCENE, gap=2)}
SPECKS = [((x, y), (x + 0.7, y + 0.2)) for x, y in ((20.2, 50.9), (44.9, 56.1), (91.0, 46.9), (70.8, 58.2))]
FILM_EDGE = [((100.3, 40.1), (125, 40.9)), ((100.3, 40.1), (101.2, 61))]


def soiled(photo, scene, strokes, light=0.25):
    """White marks on the glass, each from one place on the panel to another."""
    outline = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32((128, 64 + scene.gap))
    onto = cv2.getPerspectiveTransform(outline, scene.corners.astype("f4"))
    marks = np.zeros(photo.shape[:2], np.uint8)
    for start, end in (cv2.perspectiveTransform(np.float32(strokes), onto) * 16).astype(int).tolist():
        cv2.line(marks, start, end, 255, 2, cv2.LINE_AA, shift=4)
    linear = (photo / 255) ** 2.2 + cv2.GaussianBlur(marks / 255 * light, (0, 0), 0.7)[..., None]
    return (linear.clip(0, 1) ** (1 / 2.2) * 255).astype(np.uint8)


def with_dots(screen, *pixels):
    lit = screen.lit().copy()
    for x, y in pixels:
        lit[y, x] = True
    return Screen.from_lit(lit)


@pytest.mark.parametrize("panel", PANELS)
def test_marks_are_not_lit_and_stray_pixels_are(tmp_path, screens, rng, panel):
    scene, shown = PANELS[panel], with_dots(screens[1], (30, 48), (90, 4))
    cv2.imwrite(str(tmp_path / "a.png"), soiled(scene.photograph(shown, rng), scene, SPECKS + FILM_EDGE))
    (seen,) = decode(tmp_path / "a.png", OLED, scene.corners)
    assert not seen.differences(shown).any()
    assert not gaps(seen)[shown.lit()].any()
    if panel != "white":
        assert seen == shown


def test_a_dusty_video_shows_a_pixel_that_lights_under_a_speck(tmp_path, screens):
    shown = [screens[1], screens[2], with_dots(screens[2], (20, 50)), screens[3]]
    film(tmp_path / "a.mp4", SCENE, [(each, 9) for each in shown], spoil=lambda _, frame: soiled(frame, SCENE, SPECKS))
    seen = list(decode(tmp_path / "a.mp4", OLED, SCENE.corners))
    assert (seen[:2], seen[3:]) == (shown[:2], shown[3:])
    assert not seen[2].shows(screens[2])
    assert not seen[2].differences(shown[2]).any()


def test_specks_that_stand_still_stay_dark_on_a_screen_with_no_light_to_compare_them_with(tmp_path, screens):
    shown = [screens[1], Screen.from_lit(np.zeros((64, 128), bool)), screens[2]]
    film(tmp_path / "a.mp4", SCENE, [(each, 8) for each in shown], spoil=lambda _, frame: soiled(frame, SCENE, SPECKS))
    assert list(decode(tmp_path / "a.mp4", OLED, SCENE.corners)) == shown


def test_an_edge_that_follows_the_grid_of_a_white_panel_is_not_lit(tmp_path, screens, rng):
    scene, shown = PANELS["white"], with_dots(screens[1], (30, 48))
    edge = [((100.5, 40.5), (140, 40.5)), ((100.5, 40.5), (100.5, 75))]
    cv2.imwrite(str(tmp_path / "a.png"), soiled(scene.photograph(shown, rng), scene, edge, light=0.4))
    (seen,) = decode(tmp_path / "a.png", OLED, scene.corners)
    assert not seen.differences(shown).any()
    assert seen.lit()[48, 30] and not gaps(seen)[48, 30]
