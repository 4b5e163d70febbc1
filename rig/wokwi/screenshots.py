"""Reads the dots in a screenshot of Wokwi's, whatever colours and scale it was drawn in."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput
from rig.core.pictures import load_png
from rig.core.screen import Format, Mask, Pixels, Screen
from rig.wokwi.catalogue import Table

# Wokwi draws a character LCD to scale. In millimetres, across and down: the pitch of characters, that of their dots,
# a dot's size, and the gap after a character.
_CHARACTER, _DOT_PITCH, _DOT, _GAP = (3.55, 5.95), (0.6, 0.7), (0.55, 0.65), (0.6, 0.4)
_DOTS = (5, 8)
_LEAST_CONTRAST = 48  # of 255, between a lit dot and the background; an LCD's unlit dots are a little darker than it


def read_screenshot(path: Path, like: Screen, panel: Table) -> Screen:
    """The screen that a picture shows, in the size of `like`. `panel` is its table in rig.toml."""
    picture = load_png(path)
    if (picture.width, picture.height, picture.format) == (like.width, like.height, like.format):
        return picture
    rgb = picture.rgb()
    if "columns" in panel:
        return Screen.from_lit(_lcd_dots(rgb, like, panel["columns"], panel["rows"]))
    if like.format is not Format.MONO and (picture.width > picture.height) != (like.width > like.height):
        rgb = np.rot90(rgb, -1)  # Wokwi shows a panel that is used on its side as the firmware means it
    height, width, _ = rgb.shape
    if abs(width * like.height / (height * like.width) - 1) > 0.02 or width < like.width:
        raise BadInput(f"{path} is {picture.width}x{picture.height}, and the panel is {like.width}x{like.height}")
    dots = rgb[np.ix_(_centres(like.height, height), _centres(like.width, width))]
    if like.format is Format.MONO:
        brightness = dots.max(axis=2)
        return Screen.from_lit(brightness > max(brightness.max() // 2, _LEAST_CONTRAST))
    red, green, blue = (dots[..., channel].astype(np.uint16) for channel in range(3))
    words = red >> 3 << 11 | green >> 2 << 5 | blue >> 3
    return Screen(like.width, like.height, Format.RGB565, words.astype(">u2").tobytes())


def _centres(dots: int, pixels: int) -> NDArray[np.intp]:
    return ((np.arange(dots) + 0.5) * pixels / dots).astype(np.intp)


def _lcd_dots(rgb: Pixels, like: Screen, columns: int, rows: int) -> Mask:
    theirs, ours = [], []
    for axis, count, pixels, size in ((1, rows, rgb.shape[0], like.height), (0, columns, rgb.shape[1], like.width)):
        character, dot = np.divmod(np.arange(count * _DOTS[axis]), _DOTS[axis])
        millimetres = character * _CHARACTER[axis] + dot * _DOT_PITCH[axis] + _DOT[axis] / 2
        theirs.append((millimetres * pixels / (count * _CHARACTER[axis] - _GAP[axis])).astype(np.intp))
        ours.append(character * -(-size // count) + dot)
    between = int((_CHARACTER[0] - _GAP[0] / 2) * rgb.shape[1] / (columns * _CHARACTER[0] - _GAP[0]))
    background = np.median(rgb[:, between], axis=0)
    contrast = abs(rgb[np.ix_(*theirs)] - background).max(axis=2)
    lit = np.zeros((like.height, like.width), bool)
    lit[np.ix_(*ours)] = contrast > max(contrast.max() / 2, _LEAST_CONTRAST)
    return lit
