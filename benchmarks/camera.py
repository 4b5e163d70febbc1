"""Decoding photos and hand-held 720p video, beside OpenCV merely reading the same file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np

from benchmarks.figure import RIG, Figure, timed, timed_command
from reference.uno import Snake
from rig import Trace, find_project
from rig.camera import decode
from rig.camera.raster import Array
from rig.camera.simulate import BLUE, Scene
from rig.core.model import model_screens
from rig.core.pictures import save_png
from rig.core.screen import Format, Screen
from rig.panels import PanelSpec

FPS = 30
_FRAMES_A_MOVE = 10
_EXPOSURES = 3  # the photos taken of each screen; a film uses them in turn
_COLOUR_TICKS = 300
_MAX_PHOTO_MB = 1000
_READ = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"


def measure(scratch: Path) -> Iterator[Figure]:
    scene = Scene(frame=(1280, 720), scale=4.5, turn=-9, tint=BLUE)
    start, hint, out = next(circling()), scratch / "like.png", scratch / "screens"
    save_png(start, hint)
    for moves in (15, 150):
        video, frames = scratch / f"{moves}.mp4", moves * _FRAMES_A_MOVE
        screens = list(islice(circling(), moves))
        film(video, scene, [(screen, _FRAMES_A_MOVE) for screen in screens], shake=0.3)
        plain, ours = timed(partial(_read, video), 1), timed(partial(_decode, video, screens), 1)
        yield Figure(
            f"`decode()`, hand-held 720p, {frames:,} frames",
            f"{frames / ours:.0f} frames/s",
            f"OpenCV only reading: {frames / plain:.0f} frames/s ({ours / plain:.1f}x the time)",
            "150 frames/s, or twice the time",
            frames / ours >= 150 or ours <= 2 * plain,
        )
        command = timed_command(RIG, "decode", video, "--like", hint, "--out", out)
        reading = timed_command(sys.executable, "-c", _READ, video)
        baseline = f"OpenCV only reading: {reading.seconds:.2f} s, {reading.peak_mb:.0f} MB"
        yield Figure("`rig decode`, the same", f"{command.seconds:.2f} s", baseline, peak_mb=command.peak_mb)

    photo, picture = scratch / "photo.jpg", scene.photograph(start, np.random.default_rng(0))
    for times in (1, 4, 10.5):
        cv2.imwrite(str(photo), cv2.resize(picture, None, fx=times, fy=times))
        corners = ",".join(f"{value:.0f}" for value in ((scene.corners + 0.5) * times - 0.5).flat)
        for option in (("--corners", corners), ("--like", hint)):
            command = timed_command(RIG, "decode", photo, *option, "--out", out)
            what = f"`rig decode {option[0]}`, a {picture.size * times**2 / 3e6:.0f}-megapixel photo"
            met = command.peak_mb < _MAX_PHOTO_MB
            yield Figure(what, f"{command.seconds:.2f} s", "", f"under {_MAX_PHOTO_MB:,} MB", met, command.peak_mb)

    yield _colour_video(scratch / "colour.mp4")


def _colour_video(video: Path) -> Figure:
    """PixelRoot at its own pace, on a tripod."""
    game, panel = find_project("pixelroot").game, PanelSpec.parse({"type": "st7789", "cell": 10})
    ticks, screens = zip(*model_screens(game, Trace(game.name, _COLOUR_TICKS, 7)), strict=True)
    lengths = [round((end - start) * game.tick_ms / 1000 * FPS) for start, end in pairwise([*ticks, _COLOUR_TICKS])]
    script = [(screen, max(length, 3)) for screen, length in zip(screens, lengths, strict=True)]
    scene = Scene((240, 240), (1280, 960), 3.3, lcd=True, bloom=0.01, glare=0.002, dust=0, bands=0)
    film(video, scene, script, exposures=1)

    def read() -> None:
        if not all(map(Screen.shows, seen := list(decode(video, panel, like=screens[0])), screens)):
            raise AssertionError(f"{video} was misread")
        if len(seen) != len(screens):
            raise AssertionError(f"{video} gave {len(seen)} screens, not {len(screens)}")

    frames = sum(length for _, length in script)
    rate = frames / timed(read, 1)
    what = "`decode()`, a colour panel at 1280x960"
    size = f"{frames} frames of {len(screens)} screens"
    return Figure(what, f"{rate:.0f} frames/s", size, f"{FPS} frames/s", rate >= FPS)


def circling() -> Iterator[Screen]:
    """The Uno game's start screen, then each move of a snake that goes round and round."""
    snake = Snake(7, move_delay=1)
    yield Screen(*snake.size, Format.MONO, snake.screen)
    snake.step(frozenset(["right"]))
    while True:
        for heading in ("right", "down", "left", "up"):
            for _ in range(4):
                snake.step(frozenset([heading]))
                yield Screen(*snake.size, Format.MONO, snake.screen)


def film(
    path: Path,
    scene: Scene,
    script: Iterable[tuple[Screen, int]],
    shake: float = 0,
    spoil: Callable[[int, Array], Array] | None = None,
    exposures: int = _EXPOSURES,
) -> None:
    """Film each screen for so many frames. The first of four or more catches it half written.

    `shake` is the hand's unsteadiness, in camera pixels a frame. `spoil` may alter a frame, given its number.
    """
    rng, scene = np.random.default_rng(0), replace(scene, quality=0)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, scene.frame)
    photos: dict[tuple[bytes, bytes | None, int], Array] = {}
    pose, speed, number = np.zeros(3), np.zeros(3), 0
    before: Screen | None = None
    for screen, frames in script:
        for index in range(frames):
            caught = before if index == 0 and frames >= 4 else None
            key = screen.data, caught.data if caught else None, index % exposures
            if key not in photos:
                photos[key] = scene.photograph(screen, rng, caught)
            speed = 0.8 * speed - 0.03 * pose + rng.normal(0, shake, 3)
            pose = pose + speed
            motion = cv2.getRotationMatrix2D((scene.frame[0] / 2, scene.frame[1] / 2), pose[2] / 7, 1 + pose[2] / 1000)
            motion[:, 2] = motion[:, 2] + pose[:2]
            frame = cv2.warpAffine(photos[key], motion, scene.frame, borderMode=cv2.BORDER_REFLECT)
            writer.write(spoil(number, frame) if spoil else frame)
            number += 1
        before = screen
    writer.release()


def _decode(video: Path, screens: list[Screen]) -> None:
    if list(decode(video, PanelSpec(), like=screens[0])) != screens:
        raise AssertionError(f"{video} was misread")


def _read(video: Path) -> None:
    capture = cv2.VideoCapture(str(video))
    while capture.read()[0]:
        pass
