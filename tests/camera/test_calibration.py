import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.camera_accuracy import OLED, pattern
from rig.camera import Calibration
from rig.camera.simulate import Scene
from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Screen

SCENE = Scene(frame=(640, 416), scale=3.3, glare=0.04)


@pytest.fixture(scope="module")
def saved(screens, tmp_path_factory):
    rng, path = np.random.default_rng(1), tmp_path_factory.mktemp("camera") / "calibration.json"
    patterns = [pattern(screens[0], block, rng) for block in (4, 1)]
    Calibration.fit(OLED, [(each, SCENE.photograph(each, rng)) for each in patterns]).save(path)
    return path


@pytest.fixture
def calibration(saved):
    return Calibration.load(saved)


@pytest.mark.parametrize("density", [0, 1 / 8192, 0.02, 0.5, 0.98, 8191 / 8192, 1])
def test_any_screen_is_read_from_dark_to_fully_lit(calibration, rng, density):
    shown = Screen.from_lit(rng.permutation(8192).reshape(64, 128) < density * 8192)
    assert calibration.read(SCENE.photograph(shown, rng)).screen == shown


def test_a_shifted_picture_is_a_fault_of_the_panel_not_a_moved_camera(calibration, screens, rng):
    shifted = Screen.from_lit(np.roll(screens[0].lit(), -2, axis=1))
    assert calibration.read(SCENE.photograph(shifted, rng)).screen == shifted


@pytest.mark.parametrize("change", [{"shift": (3.3, 0.2)}, {"shift": (-40, 25)}, {"turn": 6}, {"frame": (800, 600)}])
def test_a_moved_camera_is_noticed(calibration, screens, rng, change):
    with pytest.raises(CannotSee, match="calibrate again") as refusal:
        calibration.read(replace(SCENE, **change).photograph(screens[0], rng))
    assert refusal.value.photo


@pytest.mark.parametrize("damage", [{"version": 0}, {"homography": [0] * 9}, {"optics": "sharp"}, {"surroundings": ""}])
def test_a_damaged_file_is_refused(saved, tmp_path, damage):
    (tmp_path / "damaged.json").write_text(json.dumps(json.loads(saved.read_text()) | damage))
    with pytest.raises(BadInput, match="calibrate again"):
        Calibration.load(tmp_path / "damaged.json")
