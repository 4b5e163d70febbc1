"""The test patterns that a board paints for a camera. firmware/riglink/src/riglink/Pattern.h paints the same."""

from typing import NamedTuple

import numpy as np

from rig.core.screen import Screen

Colour = tuple[int, int, int]


class Pattern(NamedTuple):
    """Square blocks of random colours, inside a one-pixel border of the last colour."""

    seed: int  # 0 to 255
    grain: int  # a block's side is 2 to this power
    colours: tuple[Colour, ...]

    def screen(self, width: int, height: int) -> Screen:
        y, x = np.indices((height, width), np.uint16) >> self.grain
        mixed = x * 0x9E37 + y * 0x79B9
        mixed = (mixed ^ mixed >> 7 ^ self.seed) * 0x2C1B
        mixed = (mixed ^ mixed >> 8) * 0x9E3B
        inks = (mixed >> 8) * len(self.colours) >> 8
        inks[[0, -1]] = inks[:, [0, -1]] = len(self.colours) - 1
        return Screen.from_rgb(np.array(self.colours, np.uint8)[inks])
