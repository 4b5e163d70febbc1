"""Sorts screens into kinds, so that a menu is one kind wherever its cursor is, and a game wherever its player is."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rig.core.screen import Format, Screen

Thumbnail = NDArray[np.int16]

_CELLS = 512  # in a thumbnail, at most
_UNLIKE = 48  # of 255: a cell whose brightness differs by more than this shows something else
_APART = 0.04  # of the cells: a word on an OLED, and more than a sprite
_WIDER = 1.5


def thumbnail(screen: Screen) -> Thumbnail:
    pixels = screen.lit() * np.uint8(255) if screen.format is Format.MONO else screen.rgb()
    side = int(np.ceil(np.sqrt(screen.width * screen.height / _CELLS)))
    return np.asarray(Image.fromarray(pixels).reduce(side).convert("L"), np.int16).ravel()


class ScreenKinds:
    """A kind is known by the first screen that was of it. When there are `most`, the nearest kinds are joined."""

    def __init__(self, most: int) -> None:
        self._most, self._apart = most, _APART
        self.examples: list[Screen] = []
        self._thumbnails: Thumbnail = np.zeros((0, 0), np.int16)

    def add(self, screen: Screen) -> bool:
        """Whether it is of a new kind."""
        is_new = self._add(screen, thumbnail(screen))
        while len(self.examples) > self._most:
            self._apart *= _WIDER
            kinds, self.examples = zip(self.examples, self._thumbnails, strict=True), []
            for example, small in kinds:
                self._add(example, small)
        return is_new

    def kind_of(self, small: Thumbnail) -> int:
        """The index of the nearest example."""
        return int(self._distances(small).argmin())

    def _add(self, screen: Screen, small: Thumbnail) -> bool:
        if self.examples and self._distances(small).min() <= self._apart * len(small):
            return False
        self._thumbnails = np.vstack([self._thumbnails, small]) if self.examples else small[None]
        self.examples.append(screen)
        return True

    def _distances(self, small: Thumbnail) -> NDArray[np.intp]:
        return np.asarray(np.count_nonzero(np.abs(self._thumbnails - small) > _UNLIKE, axis=1))
