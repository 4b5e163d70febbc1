"""The one kind of screen that models, dumps, buses and cameras all yield."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MAX_SIDE = 4096
GREY = 128
_ALIKE = 0.25  # of full light


class Format(StrEnum):
    """How pixels are packed into bytes, from the narrowest to the widest."""

    MONO = "mono"  # pages of 8 rows; a byte is a column of its page, top pixel in bit 0
    RGB332 = "rgb332"
    RGB565 = "rgb565"  # high byte first
    RGB888 = "rgb888"

    def size(self, width: int, height: int) -> int:
        """The number of bytes in a screen."""
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise BadInput(f"a screen of {width}x{height} is outside the limit of 1 to {MAX_SIDE} pixels a side")
        if self is Format.MONO:
            return width * -(-height // 8)
        return width * height * {Format.RGB332: 1, Format.RGB565: 2, Format.RGB888: 3}[self]


@dataclass(slots=True, eq=False)
class Screen:
    """A picture in the packing that its source uses. Never changed once made.

    Get one from `device.screen` or a failure, and read it with `lit()` or `rgb()`. docs/models.md has the formats.
    Two screens are equal when they show the same colours and have the same unreadable pixels, whatever their formats.
    """

    width: int
    height: int
    format: Format
    data: bytes
    unreadable: Mask | None = None  # None when every pixel was read
    cell: int = 0  # if not 0, colours that are `alike` were told apart only over cells of this side

    @classmethod
    def from_lit(cls, lit: Mask, unreadable: Mask | None = None) -> Screen:
        """A mono screen from a height x width array."""
        height, width = lit.shape
        if unreadable is not None:
            lit = lit & ~unreadable
        pages = np.packbits(lit, axis=0, bitorder="little")
        return cls(width, height, Format.MONO, pages.tobytes(), _if_any(unreadable))

    @classmethod
    def from_rgb(cls, rgb: Pixels, unreadable: Mask | None = None, cell: int = 0) -> Screen:
        """A colour screen from a height x width x 3 array."""
        height, width, _ = rgb.shape
        return cls(width, height, Format.RGB888, rgb.tobytes(), _if_any(unreadable), cell)

    @property
    def is_exact(self) -> bool:
        """Whether every pixel's colour is known."""
        return self.unreadable is None and not self.cell

    def lit(self) -> Mask:
        """Height x width: which pixels are not black."""
        if self.format is not Format.MONO:
            return np.asarray(self.rgb().any(axis=2))
        pages = np.frombuffer(self.data, np.uint8).reshape(-1, self.width)
        return np.unpackbits(pages, axis=0, count=self.height, bitorder="little").view(np.bool_)

    def rgb(self) -> Pixels:
        """Height x width x 3. A lit mono pixel is white, and an unreadable pixel is grey."""
        shape = (self.height, self.width, 3)
        if self.format is Format.MONO:
            rgb = np.repeat(self.lit() * np.uint8(255), 3).reshape(shape)
        elif self.format is Format.RGB888:
            rgb = np.frombuffer(self.data, np.uint8).reshape(shape)
        else:
            words = self.data if self.format is Format.RGB565 else _widen_332(self.data)
            rgb = _rgb_of_565().take(np.frombuffer(words, ">u2"), axis=0).reshape(shape)
        return rgb if self.unreadable is None else np.where(self.unreadable[..., None], np.uint8(GREY), rgb)

    def packed(self, format: Format) -> bytes | None:
        """This picture's bytes in another format, or None if that format cannot hold it exactly."""
        if not self.is_exact:
            return None
        if format is self.format:
            return self.data
        if (self.format, format) == (Format.RGB332, Format.RGB565):
            return _widen_332(self.data)
        rgb = self.rgb()
        red, green, blue = (rgb[..., channel].astype(np.uint16) for channel in range(3))
        match format:
            case Format.MONO:
                data = Screen.from_lit(self.lit()).data
            case Format.RGB332:
                data = (red & 0xE0 | green >> 5 << 2 | blue >> 6).astype(np.uint8).tobytes()
            case Format.RGB565:
                data = (red >> 3 << 11 | green >> 2 << 5 | blue >> 3).astype(">u2").tobytes()
            case Format.RGB888:
                return rgb.tobytes()
        return data if np.array_equal(Screen(self.width, self.height, format, data).rgb(), rgb) else None

    def differences(self, other: Screen) -> Mask:
        """Which pixels were read on both screens and differ. The screens must be of one size."""
        mine, theirs = self.rgb(), other.rgb()
        differs = np.asarray((mine != theirs).any(axis=2))
        for unreadable in (self.unreadable, other.unreadable):
            if unreadable is not None:
                differs &= ~unreadable
        if (cell := max(self.cell, other.cell)) and differs.any():
            differs[differs] = (cell_shares(differs, cell)[differs] > 0.5) | ~alike(mine[differs], theirs[differs])
        return differs

    def shows(self, expected: Screen) -> bool:
        """Whether this is that picture, as finely as it was read. With an unreadable pixel in either, it never is."""
        if self.unreadable is not None or expected.unreadable is not None:
            return False
        if (self.cell or expected.cell) and (self.width, self.height) == (expected.width, expected.height):
            return not self.differences(expected).any()
        return self == expected

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Screen) or (self.width, self.height) != (other.width, other.height):
            return False
        if self.cell != other.cell:
            return False
        if self.unreadable is not None or other.unreadable is not None:
            if self.unreadable is None or other.unreadable is None:
                return False
            return np.array_equal(self.unreadable, other.unreadable) and not self.differences(other).any()
        if self.format is other.format:
            return self.data == other.data
        narrow, wide = sorted((self, other), key=lambda screen: len(screen.data))
        return narrow.packed(wide.format) == wide.data

    def __repr__(self) -> str:
        return f"<Screen {self.width}x{self.height} {self.format}>"


def stacked(screens: Sequence[Screen]) -> Screen:
    """One below another, with their left edges in line."""
    if len(screens) == 1:
        return screens[0]
    width = max(screen.width for screen in screens)
    rgb = np.concatenate([np.pad(screen.rgb(), ((0, 0), (0, width - screen.width), (0, 0))) for screen in screens])
    is_mono = all(screen.format is Format.MONO for screen in screens)
    return Screen.from_lit(np.asarray(rgb.any(axis=2))) if is_mono else Screen.from_rgb(rgb)


def alike(one: Pixels, other: Pixels) -> Mask:
    """Whether colours give so nearly the same light that a bright neighbour's glow can hide which is which."""
    difference = one.astype(np.int32) ** 2 - other.astype(np.int32) ** 2
    return np.asarray((abs(difference) < _ALIKE * 255**2).all(axis=-1))


def cell_shares(mask: Mask, side: int) -> NDArray[np.float64]:
    """For each pixel, how much of its cell is in the mask. Cells start at the top left."""
    rows, columns = (np.arange(length) // side for length in mask.shape)
    cells = rows[:, None] * len(columns) + columns
    return np.asarray(np.bincount(cells.ravel(), mask.ravel())[cells] / np.bincount(cells.ravel())[cells])


def _if_any(mask: Mask | None) -> Mask | None:
    return mask if mask is not None and mask.any() else None


@cache
def _words_of_332_pairs() -> NDArray[np.uint32]:
    """The RGB565 bytes of every two RGB332 pixels. Red and green repeat their top bits, as in TFT_eSPI."""
    value = np.arange(1 << 16, dtype=np.uint16).view(np.uint8).astype(np.uint16)
    red, green, blue = value >> 5, value >> 2 & 7, np.array([0, 11, 21, 31], np.uint16)[value & 3]
    words = (red << 2 | red >> 1) << 11 | (green << 3 | green) << 5 | blue
    return np.frombuffer(words.astype(">u2").tobytes(), np.uint32)


def _widen_332(data: bytes) -> bytes:
    pairs = np.frombuffer(data + bytes(len(data) % 2), np.uint16)
    return _words_of_332_pairs().take(pairs, mode="wrap").tobytes()[: 2 * len(data)]


@cache
def _rgb_of_565() -> Pixels:
    word = np.arange(1 << 16)
    red, green, blue = word >> 11, word >> 5 & 63, word & 31
    return np.stack([red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2], axis=1).astype(np.uint8)
