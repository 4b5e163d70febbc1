"""The code that a real camera goes through, with OpenCV's capture replaced."""

import threading
import time
from collections import deque
from functools import lru_cache
from itertools import cycle, islice

import cv2
import numpy as np
import pytest

from rig.cli.main import run
from rig.core.errors import CannotRun, CannotSee
from rig.core.screen import Screen
from rig.panels import PanelSpec
from rig.targets import filmed
from rig.targets.avr.shared_screen import shared_screen
from rig.targets.filmed import camera
from rig.targets.filmed.simulated import scene_for


class Driver:
    """A VideoCapture that hands each frame over three reads after it was taken, as a driver's queue does."""

    def __init__(self, take):
        self.take, self.queue, self.plugged, self.released = take, deque(), True, threading.Event()

    def isOpened(self):
        return self.plugged

    def set(self, *_):
        return False

    def read(self):
        time.sleep(0.02)
        while len(self.queue) < 4:
            self.queue.append(self.take())
        return (True, self.queue.popleft()) if self.plugged else (False, None)

    def release(self):
        self.released.set()


@pytest.fixture
def plug(monkeypatch, tmp_path):
    monkeypatch.setattr(filmed, "cache_folder", lambda: tmp_path)

    def attach(take):
        driver = Driver(take)
        monkeypatch.setattr(cv2, "VideoCapture", lambda _: driver)
        return driver

    return attach


def test_a_board_on_a_port_is_calibrated_and_then_judged(plug, emulate, trace_file, tmp_path, capsys):
    port, scene, rng, stuck = emulate().port, scene_for(PanelSpec()), np.random.default_rng(0), []
    glass = shared_screen(port)

    @lru_cache
    def photo(data, *pixels):
        lit = Screen(128, 64, glass().format, data).lit().copy()
        for pixel in pixels:
            lit[pixel] ^= True
        return scene.photograph(Screen.from_lit(lit), rng)

    def rig(*arguments):
        plug(lambda: photo(glass().data, *stuck))
        status = run([*map(str, arguments), "--on", port, "--camera", "0", "--out", str(tmp_path)])
        return status, capsys.readouterr().out

    status, said = rig("calibrate", "uno")
    [saved] = (tmp_path / "calibrations").iterdir()
    assert status == 0 and str(saved) in said
    made = saved.stat().st_mtime_ns

    status, said = rig("replay", trace_file(ticks=70))
    assert status == 0 and "seen by camera 0" in said and "simulated" not in said
    assert saved.stat().st_mtime_ns == made

    stuck.append((12, 30))
    status, said = rig("replay", trace_file(ticks=70))
    assert status == 1 and "1 pixel differs" in said and list(tmp_path.glob("*.jpg"))


def test_frames_are_drained_while_nobody_looks(plug):
    taken, many = [], threading.Event()

    def take():
        taken.append(np.full((2, 2, 3), len(taken) % 256, np.uint8))
        if len(taken) == 20:
            many.set()
        return taken[-1]

    driver, webcam = plug(take), camera.Webcam("0")
    assert many.wait(60)
    numbers = [int(frame[0, 0, 0]) for _, frame in islice(webcam.film(0), 3)]
    webcam.close()
    assert 16 <= numbers[0] < numbers[1] < numbers[2] and driver.released.is_set()


def test_empty_frames_are_passed_over(plug):
    picture = np.full((2, 2, 3), 7, np.uint8)
    reads = cycle([(False, None), (True, None), (True, np.zeros((0, 0, 3), np.uint8)), (True, picture)])
    plug(None).read = lambda: next(reads)
    webcam = camera.Webcam("0")
    assert (camera.photograph(webcam, 0, 3) == picture).all()
    webcam.close()


def test_an_unplugged_camera_is_named(plug, monkeypatch):
    monkeypatch.setattr(camera, "SILENCE", 0.5)
    driver, webcam = plug(lambda: np.zeros((2, 2, 3), np.uint8)), camera.Webcam("0")
    driver.plugged = False
    with pytest.raises(CannotSee, match="camera 0 has stopped sending"):
        camera.photograph(webcam, 0, 8)
    webcam.close()


def test_a_camera_that_hangs_is_given_up(plug, monkeypatch):
    monkeypatch.setattr(camera, "SILENCE", 0.1)
    freed = threading.Event()
    plug(lambda: freed.wait() and None)
    webcam = camera.Webcam("0")
    with pytest.raises(CannotSee, match="has stopped sending"):
        camera.photograph(webcam, 0, 1)
    webcam.close()
    freed.set()


def test_a_cameras_password_stays_out_of_its_name(plug):
    plug(None).plugged = False
    with pytest.raises(CannotRun, match=r"camera rtsp://bench\.invalid/live cannot be opened"):
        camera.Webcam("rtsp://me:se@cret@bench.invalid/live?token=1")


def test_firmware_that_cannot_show_patterns_is_told_what_to_add(plug, stand, edited):
    rig = stand(calibrated=False, firmware=edited(", oled.flush());", ");"))
    plug(lambda: np.zeros((2, 2, 3), np.uint8))
    rig.target.camera = camera.Webcam("0")
    with pytest.raises(CannotRun, match="give RIGLINK_SCREEN a fifth argument"):
        rig.run()
