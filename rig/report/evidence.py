"""What every failure leaves behind: a trace, a picture, and the command that repeats it."""

import os
import re
import shlex
import subprocess
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rig.core.errors import BadInput
from rig.core.output import open_output, spare_folder, write_new, write_output, writing_to
from rig.core.screen import GREY, Pixels, Screen
from rig.core.trace import SUFFIX, Trace
from rig.core.verdict import Failure, Verdict
from rig.core.verify import capture_for
from rig.project.games import Project
from rig.targets.bench import Bench

if TYPE_CHECKING:
    from PIL import Image

_PANEL_PIXELS = 400  # each of the three pictures is enlarged to about this width
_MARGIN, _CAPTION = 12, 28
_MISSING, _EXTRA = (0, 170, 255), (255, 60, 60)


@dataclass(frozen=True)
class Evidence:
    trace: Path | None  # None if it could be saved nowhere
    picture: Path | None
    photo: Path | None
    command: str
    trouble: str | None = None  # why the files are not where they were asked for


def save_evidence(
    verdict: Verdict,
    folder: Path,
    name: str,
    project: Project,
    bench: Bench,
    *more: str,
    command: str | None = None,
    captions: tuple[str, str] | None = None,
) -> Evidence | None:
    """Save a run, if it failed; in a temporary folder if `folder` cannot be written. That never changes a verdict.

    The evidence's command replays the saved trace with the options in `more`, unless another `command` is given.
    """
    if not verdict.failure:
        return None
    trouble, captions = None, captions or ("expected", actual_caption(verdict.failure))
    try:
        try:
            trace, picture, photo = _save(verdict.trace, verdict.failure, folder, name, captions)
        except BadInput as error:
            trouble = str(error)
            trace, picture, photo = _save(verdict.trace, verdict.failure, spare_folder(), name, captions)
    except BadInput:
        return Evidence(None, None, None, command or "", trouble)
    return Evidence(trace, picture, photo, command or replay_command(trace, project, bench, *more), trouble)


def _save(
    played: Trace, failure: Failure, folder: Path, name: str, captions: tuple[str, str]
) -> tuple[Path, Path | None, Path | None]:
    """The files are named for their content, so one failure never overwrites another."""
    text = replace(played, description=f"{failure.kind} at tick {failure.tick}: {failure.message}").text()
    data = text.encode(errors="backslashreplace")
    name = re.sub(r"[^\w.-]+", "-", re.sub(r"(-tick\d+-[0-9a-f]{8})?(\.trace\.json|\.capture)?$", "", name))
    stem = f"{name[:100].strip('-.')}-tick{failure.tick}-{zlib.crc32(ascii(text).encode()):08x}"
    trace, picture, photo = folder / f"{stem}{SUFFIX}", None, None
    with writing_to(trace):
        edited = trace.exists() and trace.read_bytes() != data
    if edited:
        trace = write_new(folder, stem, SUFFIX, data)
    else:
        write_output(trace, data, force=True)
    if failure.expected and failure.actual:
        with open_output(picture := folder / f"{stem}.png") as file:
            triptych(failure.expected, failure.actual, captions).save(file, "PNG")
    if failure.photo:
        write_output(photo := folder / f"{stem}.jpg", failure.photo)
    return trace, picture, photo


def replay_command(path: Path, project: Project, bench: Bench, *more: str) -> str:
    trace = f"./{path}" if str(path).startswith("-") else str(path)
    return shell_command(["rig", "replay", trace, *bench.options(), *project.options, *more])


def command_for_file(path: Path, project: Project, bench: Bench) -> str | None:
    """The command for a run of this file, if the trace that a failure leaves would not repeat it.

    That is so where a capture was the reference, or was judged to its end.
    """
    if bench.on == str(path) or (project.game.model is None and capture_for(path)):
        return replay_command(path, project, bench)
    return None


def shell_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def difference(expected: Screen, actual: Screen) -> Pixels:
    """The expected screen, dimmed, with pixels that are wrongly dark in blue and other wrong ones in red."""
    picture = expected.rgb() // 4
    if actual.unreadable is not None:
        picture[actual.unreadable] = GREY
    wrong = expected.differences(actual)
    picture[wrong] = np.where(actual.lit()[wrong, None], _EXTRA, _MISSING)
    return picture


def actual_caption(failure: Failure) -> str:
    """A flicker's picture is not what the tick ended with."""
    return "during the tick" if failure.subject == "flicker" else "actual"


def triptych(expected: Screen, actual: Screen, captions: tuple[str, str]) -> "Image.Image":
    """Expected, actual and difference, side by side and enlarged."""
    from PIL import Image, ImageDraw  # slow to import, and a pass needs no picture

    pictures = {captions[0]: expected.rgb(), captions[1]: actual.rgb()}
    if (expected.width, expected.height) == (actual.width, actual.height):
        pictures["difference"] = difference(expected, actual)
    scale = -(-_PANEL_PIXELS // expected.width)
    width, height = scale * max(expected.width, actual.width), scale * max(expected.height, actual.height)
    sheet = Image.new("RGB", (_MARGIN + len(pictures) * (width + _MARGIN), _CAPTION + height + _MARGIN), "#303030")
    pen = ImageDraw.Draw(sheet)
    for index, (title, rgb) in enumerate(pictures.items()):
        left = _MARGIN + index * (width + _MARGIN)
        pen.text((left, 5), title, fill="white", font_size=16)
        sheet.paste(Image.fromarray(rgb.repeat(scale, axis=0).repeat(scale, axis=1)), (left, _CAPTION))
    return sheet
