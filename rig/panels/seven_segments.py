"""A 7-segment digit, as dots and as text. Its bits are, from the highest: the point, and segments A to G."""

from functools import cache

import numpy as np

from rig.core.screen import Mask

_NAMES = "PABCDEFG"
_SHAPE = (
    ".AAA...",
    "F...B..",
    "F...B..",
    "F...B..",
    ".GGG...",
    "E...C..",
    "E...C..",
    "E...C..",
    ".DDD.P.",
    ".......",
)
_LIT = {
    **{"0": "ABCDEF", "1": "BC", "2": "ABDEG", "3": "ABCDG", "4": "BCFG", "5": "ACDFG", "6": "ACDEFG", "7": "ABC"},
    **{"8": "ABCDEFG", "9": "ABCDFG", " ": "", "-": "G", "_": "D", "°": "ABFG", "A": "ABCEFG", "b": "CDEFG"},
    **{"C": "ADEF", "c": "DEG", "d": "BCDEG", "E": "ADEFG", "F": "AEFG", "H": "BCEFG", "h": "CEFG", "L": "DEF"},
    **{"n": "CEG", "o": "CDEG", "P": "ABEFG", "r": "EG", "t": "DEFG", "U": "BCDEF", "u": "CDE", "y": "BCDFG"},
}

WIDTH, HEIGHT = len(_SHAPE[0]), len(_SHAPE)
POINT = 0x80
SEGMENTS = {character: sum(POINT >> _NAMES.index(name) for name in lit) for character, lit in _LIT.items()}
_CHARACTERS = {segments: character for character, segments in SEGMENTS.items()}


def read(segments: int) -> str:
    """The character, or "?" if it is none, and then the point if that is lit."""
    return _CHARACTERS.get(segments & ~POINT, "?") + ("." if segments & POINT else "")


@cache
def dots() -> Mask:
    """The picture of each of the 256 values."""
    bits = np.array([[0 if dot == "." else POINT >> _NAMES.index(dot) for dot in row] for row in _SHAPE])
    return np.asarray(np.arange(256)[:, None, None] & bits != 0)
