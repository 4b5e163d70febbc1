"""Writes a run's screens as an animated GIF, a frame at a time, so that memory stays flat."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from rig.core.errors import BadInput, CannotSee
from rig.core.output import open_output
from rig.core.screen import Pixels, Screen

MAX_MINUTES = 60
LEAST_SIDE = 480  # screens are enlarged by a whole factor until their longer side has this many pixels

# A GIF counts time in hundredths of a second. Browsers stretch a delay of less than two to ten.
_DELAYS = range(2, 1 << 16)
_TRAILER = b";"
_KEEP = 1  # the disposal method that leaves a frame under the next


def write_gif(
    path: Path, screens: Iterable[tuple[int, Screen]], ticks: int, tick_ms: float, *, force: bool = False
) -> None:
    """`screens` gives each tick on which the screen changed, with the new screen. The GIF plays at the game's speed."""
    if ticks * tick_ms > MAX_MINUTES * 60_000:
        most = int(MAX_MINUTES * 60_000 / tick_ms)
        raise BadInput(f"a GIF holds at most {MAX_MINUTES} minutes of play, which is {most} ticks; this has {ticks}")
    with open_output(path, force=force) as file:
        file.writelines(_blocks(_timed(screens, ticks, tick_ms)))


def _timed(screens: Iterable[tuple[int, Screen]], ticks: int, tick_ms: float) -> Iterator[tuple[Screen, int]]:
    """Each screen with its delay. One that is too brief to show gives its time to the next, so no error builds up."""
    shown, since = None, 0
    for tick, screen in screens:
        now = round(tick * tick_ms / 10)
        if shown is None:
            since = now
        elif now - since >= _DELAYS[0]:
            yield shown, now - since
            since = now
        shown = screen
    if shown is None:
        raise CannotSee("nothing was drawn, so there is no GIF to write")
    yield shown, max(round((ticks + 1) * tick_ms / 10) - since, _DELAYS[0])


def _blocks(frames: Iterable[tuple[Screen, int]]) -> Iterator[bytes]:
    before: Pixels | None = None
    for screen, delay in frames:
        rgb = screen.rgb()
        scale = math.ceil(LEAST_SIDE / max(screen.width, screen.height))
        if before is None:
            whole = Image.new("P", (screen.width * scale, screen.height * scale))
            yield from GifImagePlugin.getheader(whole, info={"loop": 0})[0]
        elif before.shape != rgb.shape:
            raise BadInput(f"a GIF has one size, and the screen changed to {screen.width}x{screen.height}")
        patch, (left, top), clear = _patch(before, rgb)
        patch = patch.resize((patch.width * scale, patch.height * scale), Image.Resampling.NEAREST)
        repeats = math.ceil(delay / _DELAYS[-1])
        for index in range(repeats):
            share = (delay + index) // repeats
            options = {"duration": share * 10, "disposal": _KEEP, "include_color_table": True}
            if before is not None:
                options["transparency"] = clear
            yield from GifImagePlugin.getdata(patch, (left * scale, top * scale), **options)
        before = rgb
    yield _TRAILER


def _patch(before: Pixels | None, rgb: Pixels) -> tuple[Image.Image, tuple[int, int], int]:
    """The pixels that changed, in their bounding box; its corner; and the palette index of all the others."""
    height, width, _ = rgb.shape
    changed = np.arange(height * width) if before is None else np.flatnonzero(before != rgb) // 3
    rows, columns = np.divmod(changed if len(changed) else [0], width)
    colours = Image.fromarray(rgb[rows, columns][None]).quantize(255, Image.Quantize.MEDIANCUT)  # exact up to 255
    palette = colours.getpalette() or []
    clear = len(palette) // 3
    left, top = int(columns.min()), int(rows.min())
    indices = np.full((rows.max() + 1 - top, columns.max() + 1 - left), clear, np.uint8)
    indices[rows - top, columns - left] = np.asarray(colours)[0]
    patch = Image.fromarray(indices)
    patch.putpalette([*palette, 0, 0, 0])
    return patch, (left, top), clear
