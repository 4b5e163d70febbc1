"""A panel whose picture lies turned on its glass, by `[panel] turn`."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.camera import film
from rig.camera import Calibration, decode
from rig.camera.simulate import BLUE, Scene
from rig.core.screen import Screen
from rig.panels import PanelSpec

SCENE = Scene(frame=(560, 560), scale=3.3, tint=BLUE, gap=2, bands=0.45)


def upright(glass, turn):
    return Screen.from_lit(np.rot90(glass.lit(), turn // 90).copy())


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_two_colour_panel_is_read_upright(tmp_path, screens, rng, turn):
    panel, scene = PanelSpec.parse({"turn": turn}), replace(SCENE, turn=3 - turn)
    cv2.imwrite(str(tmp_path / "a.bmp"), scene.photograph(screens[0], rng))
    corners = np.roll(scene.corners, -scene.corners.sum(axis=1).argmin(), axis=0)  # from the photo's top left
    shown = upright(screens[0], turn)
    assert list(decode(tmp_path / "a.bmp", panel, corners)) == [shown]
    assert list(decode(tmp_path / "a.bmp", panel, like=shown)) == [shown]


@pytest.mark.parametrize("turn", [90, 180])
def test_a_video_of_a_turned_panel_has_no_half_written_screens(tmp_path, screens, turn):
    film(tmp_path / "a.mp4", replace(SCENE, bands=0.2), [(screen, 5) for screen in screens[:3]], exposures=2)
    shown = [upright(screen, turn) for screen in screens[:3]]
    assert list(decode(tmp_path / "a.mp4", PanelSpec.parse({"turn": turn}), like=shown[0])) == shown


def test_a_fixed_camera_is_calibrated_on_a_turned_panel(screens, rng):
    scene = replace(SCENE, gap=0, bands=0, turn=-88)
    blocks = np.pad(np.kron(rng.random((15, 31)) < 0.5, np.ones((4, 4), bool)), 2, constant_values=True)
    patterns = [Screen.from_lit(blocks), Screen.from_lit(rng.random((64, 128)) < 0.5)]
    shots = [(upright(each, 90), scene.photograph(each, rng)) for each in patterns]
    calibration = Calibration.fit(PanelSpec.parse({"turn": 90}), shots)
    assert calibration.read(scene.photograph(screens[0], rng)).screen == upright(screens[0], 90)
