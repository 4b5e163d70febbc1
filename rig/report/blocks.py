"""Draws pictures with characters."""

import click
import numpy as np

from rig.core.screen import GREY, Mask, Pixels

_HALVES = np.array([" ", "▀", "▄", "█"])
_BRAILLE = 0x2800
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


def draw(rgb: Pixels, columns: int, rows: int, *, colour: bool) -> list[str]:
    """Lines of equal width, within `columns` x `rows`. Without `colour`, all but the background is drawn solid."""
    height, width, _ = rgb.shape
    step = max(-(-width // columns), -(-height // (2 * rows)))
    if not ((rgb == rgb[..., :1]).all() and np.isin(rgb, (0, GREY, 255)).all()):
        from PIL import Image  # slow to import, and most runs draw no colours

        if colour:
            return _coloured(np.asarray(Image.fromarray(rgb).reduce(step)))
        _, background = max(Image.fromarray(rgb).getcolors(width * height) or [])
        return draw_mask(np.asarray((rgb != background).any(axis=2)), columns, rows)
    return draw_mask(rgb[..., 0] > GREY, columns, rows)


def draw_mask(lit: Mask, columns: int, rows: int) -> list[str]:
    """In half blocks if it fits, and otherwise in Braille dots, each of which is raised if any of its pixels is lit."""
    height, width = lit.shape
    if width <= columns and height <= 2 * rows:
        pairs = _tiles(lit, 2, 1)
        return ["".join(line) for line in _HALVES[pairs[:, 0, :, 0] + 2 * pairs[:, 1, :, 0]]]
    step = max(-(-width // (2 * columns)), -(-height // (4 * rows)))
    dots = np.asarray(_tiles(lit, step, step).any(axis=(1, 3)))
    codes = (_tiles(dots, 4, 2) * _DOTS[:, None, :]).sum(axis=(1, 3)) + _BRAILLE
    return ["".join(map(chr, line)) for line in codes]


def _tiles(lit: Mask, down: int, across: int) -> Mask:
    padded = np.pad(lit, ((0, -lit.shape[0] % down), (0, -lit.shape[1] % across)))
    return padded.reshape(-1, down, padded.shape[1] // across, across)


def _coloured(rgb: Pixels) -> list[str]:
    lines = np.pad(rgb, ((0, len(rgb) % 2), (0, 0), (0, 0))).tolist()
    return [
        "".join(click.style("▀", fg=tuple(top), bg=tuple(bottom)) for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(lines[::2], lines[1::2], strict=True)
    ]
