"""What every failure leaves behind: a trace, a picture, and the command that repeats it."""

import os
import re
import shlex
import subprocess
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from rig.core.screen import GREY, Pixels, Screen
from rig.core.trace import SUFFIX
from rig.core.verdict import Verdict
from rig.project.games import Project
from rig.targets.bench import Bench

_PANEL_PIXELS = 400  # each of the three pictures is enlarged to about this width
_MARGIN, _CAPTION = 12, 28
_MISSING, _EXTRA = (0, 170, 255), (255, 60, 60)


@dataclass(frozen=True)
class Evidence:
    trace: Path
    picture: Path | None
    photo: Path | None
    command: str


def leave(verdict: Verdict, folder: Path, name: str, project: Project, bench: Bench, *more: str) -> Evidence | None:
    """Save a run, if it failed. The files are named for their content, so one failure never overwrites another."""
    failure = verdict.failure
    if not failure:
        return None
    trace = replace(verdict.trace, description=f"{failure.kind} at tick {failure.tick}: {failure.message}")
    name = re.sub(r"[^\w.-]+", "-", re.sub(r"(-tick\d+-[0-9a-f]{8})?(\.trace\.json|\.capture)?$", "", name))
    stem = f"{name[:100].strip('-.')}-tick{failure.tick}-{zlib.crc32(ascii(trace.text()).encode()):08x}"
    path, picture, photo = folder / f"{stem}{SUFFIX}", None, None
    trace.save(path)
    if failure.expected and failure.actual:
        picture = folder / f"{stem}.png"
        triptych(failure.expected, failure.actual).save(picture)
    if failure.photo:
        photo = folder / f"{stem}.jpg"
        photo.write_bytes(failure.photo)
    return Evidence(path, picture, photo, replay_command(path, project, bench, *more))


def replay_command(path: Path, project: Project, bench: Bench, *more: str) -> str:
    words = ["rig", "replay", str(path), *bench.options(), *project.options, *more]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def difference(expected: Screen, actual: Screen) -> Pixels:
    """The expected screen, dimmed, with pixels that are wrongly dark in blue and other wrong ones in red."""
    picture = expected.rgb() // 4
    if actual.unreadable is not None:
        picture[actual.unreadable] = GREY
    wrong = expected.differences(actual)
    picture[wrong] = np.where(actual.lit()[wrong, None], _EXTRA, _MISSING)
    return picture


def triptych(expected: Screen, actual: Screen) -> Image.Image:
    """Expected, actual and difference, side by side and enlarged."""
    pictures = {"expected": expected.rgb(), "actual": actual.rgb()}
    if pictures["expected"].shape == pictures["actual"].shape:
        pictures["difference"] = difference(expected, actual)
    scale = -(-_PANEL_PIXELS // expected.width)
    width, height = scale * max(expected.width, actual.width), scale * max(expected.height, actual.height)
    sheet = Image.new("RGB", (_MARGIN + len(pictures) * (width + _MARGIN), _CAPTION + height + _MARGIN), "#303030")
    pen = ImageDraw.Draw(sheet)
    for index, (caption, rgb) in enumerate(pictures.items()):
        left = _MARGIN + index * (width + _MARGIN)
        pen.text((left, 5), caption, fill="white", font_size=16)
        sheet.paste(Image.fromarray(rgb.repeat(scale, axis=0).repeat(scale, axis=1)), (left, _CAPTION))
    return sheet
