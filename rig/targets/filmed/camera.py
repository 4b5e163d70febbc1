"""What the rig needs of a camera, and a real one through OpenCV."""

import re
import threading
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from rig.camera.footage import hush
from rig.camera.raster import Array
from rig.core.errors import BadInput, CannotRun, CannotSee

SILENCE = 5.0  # seconds without a frame, after which a camera is given up
_RETRY = 0.01  # seconds after an empty frame

# A webcam's default of 640x480 is too coarse, and over USB 2 it gives more only as MJPEG. One that lacks these picks
# the nearest that it has.
_WISHES = {
    cv2.CAP_PROP_FOURCC: int.from_bytes(b"MJPG", "little"),
    cv2.CAP_PROP_FRAME_WIDTH: 1920,
    cv2.CAP_PROP_FRAME_HEIGHT: 1080,
}


class Camera(Protocol):
    name: str  # for verdicts
    identity: str  # under which its calibration is saved

    def film(self, delay: float) -> Iterator[tuple[float, Array]]:
        """BGR frames that arrive `delay` seconds from now or later, each with the seconds from now to its arrival."""

    def close(self) -> None: ...


def photograph(camera: Camera, delay: float, frames: int) -> Array:
    """The mean of several frames, which evens out scan bands and noise."""
    film = (frame for _, frame in islice(camera.film(delay), frames))
    total = next(film).astype(np.uint16)
    for frame in film:
        total += frame
    return cv2.convertScaleAbs(total, alpha=1 / frames)


def check_device(device: str) -> None:
    if Path(device).is_file():
        raise BadInput(f"{device} is a file, not a live camera; to judge a film, use `rig replay TRACE --on FILE`")
    if not (device.isdecimal() or "://" in device or Path(device).is_char_device()):
        raise BadInput(f"there is no camera {device!r}: give its number, its device's path, a URL, or 'simulated'")


class Webcam:
    """A thread takes every frame as it comes, so that none waits in a driver's buffer to be mistaken for a new one."""

    def __init__(self, device: str) -> None:
        self.name = self.identity = "camera " + re.sub(r"(?<=://)[^/]*@|\?.*", "", device)  # less any password
        hush()
        self._capture = cv2.VideoCapture(int(device[:9])) if device.isdecimal() else cv2.VideoCapture(device)
        if not self._capture.isOpened():
            raise CannotRun(
                f"{self.name} cannot be opened: plug it in, close any program that is using it, and allow this one "
                "to use it (on Linux, join the group 'video')"
            )
        for setting, value in _WISHES.items():
            self._capture.set(setting, value)
        self._news = threading.Condition()
        self._latest: tuple[float, Array] = (-np.inf, np.zeros(0))
        self._running = True
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    def film(self, delay: float) -> Iterator[tuple[float, Array]]:
        start = time.monotonic()
        arrival, first = self._after(start + delay)
        frame = first
        while frame.shape == first.shape:
            yield arrival - start, frame
            arrival, frame = self._after(arrival)
        raise CannotSee(f"{self.name} changed the size of its pictures: fix its resolution")

    def close(self) -> None:
        self._running = False
        self._thread.join(SILENCE)

    def _after(self, moment: float) -> tuple[float, Array]:
        with self._news:
            patience = max(moment - time.monotonic(), 0) + SILENCE
            self._news.wait_for(lambda: self._latest[0] > moment or not self._running, patience)
            if self._latest[0] <= moment:
                raise CannotSee(f"{self.name} has stopped sending pictures: check its cable or its connection")
            return self._latest

    def _drain(self) -> None:
        try:
            while self._running:
                taken, frame = self._capture.read()
                if not taken or frame is None or not frame.size:  # webcams send such frames, above all as they start
                    time.sleep(_RETRY)
                    continue
                with self._news:
                    self._latest = time.monotonic(), frame
                    self._news.notify_all()
        finally:
            with self._news:
                self._running = False
                self._news.notify_all()
            self._capture.release()
