"""Makes up single inputs: seeds, the values of controls, and lines of serial text."""

import math
import re
from collections.abc import Sequence
from random import Random

from rig.core.controls import Control

_TRAVEL = 30  # the most clicks that an encoder is turned from where it starts
_STRING = re.compile(rb"[ -~\r\n\t]{2,}(?=\0)")
_WORD = re.compile(rb"[A-Za-z][A-Za-z0-9_]+")
_MOST_WORDS, _MOST_LINES = 2000, 200
_LONGEST_COMMAND = 24
_NUMBERS = (0, 1, 2, 9, 10, 99, 100, 127, 128, 255, 256, 1000, 1023, 32767, 32768, 65535, 65536, -1, -32768, 1 << 31)
_ENDINGS, _JOINS = (b"\n", b"\n", b"\n", b"\n", b"\r\n", b"\r", b""), (b" ", b" ", b" ", b"", b"=", b",", b":")


def about(least: float, most: float, random: Random) -> float:
    """With every order of magnitude as likely."""
    return least * math.pow(most / least, random.random())


def any_seed(seeds: Sequence[int], random: Random) -> int:
    """Mistakes gather at the ends of a range, so those come up more often."""
    return random.choices([seeds[0], seeds[-1], random.choice(seeds)], [1, 1, 18])[0]


def any_value(control: Control, random: Random) -> float:
    """Mistakes gather at the ends of its range, and much of what is meant to happen near where it starts."""
    low, high, initial = control.low, control.high, control.initial
    if control.travels:
        low, high = max(low, initial - _TRAVEL), min(high, initial + _TRAVEL)
    reach = (high - low) / about(1, 1000, random)
    near = min(max(initial + random.uniform(-reach, reach), low), high)
    value = random.choices([low, high, near, random.uniform(low, high)], [1, 1, 4, 4])[0]
    return round(value) if control.is_whole else value


class Typist:
    """Types the strings of the binary, numbers and single characters, and builds on lines that led somewhere."""

    def __init__(self, constants: bytes) -> None:
        strings = [string.strip() for string in _STRING.findall(constants)]
        whole = [string for string in strings if _WORD.search(string) and len(string) <= _LONGEST_COMMAND]
        words = [word for string in strings for word in _WORD.findall(string)]
        self._words: list[bytes] = list(dict.fromkeys([*whole, *words]))[:_MOST_WORDS]
        self._untyped = self._words[::-1]
        self._good: list[bytes] = []

    def line(self, random: Random) -> bytes:
        if self._untyped and random.random() < 0.5:
            return self._untyped.pop() + random.choice([b"\n", b" 1\n"])
        if random.random() < 0.05:  # too long for a buffer
            return self._token(random)[:1] * round(about(16, 400, random)) + b"\n"
        if self._good and random.random() < 0.5:
            tokens = random.choice(self._good).split() or [b""]
            text = b" ".join(tokens[: random.randint(1, len(tokens))]) + random.choice(_JOINS) + self._token(random)
        else:
            text = self._token(random)
        return text + random.choice(_ENDINGS)

    def praise(self, line: bytes) -> None:
        self._good = [*self._good[-_MOST_LINES:], line]

    def _token(self, random: Random) -> bytes:
        match random.choices(["word", "number", "character", "bytes"], [4 * bool(self._words), 3, 3, 0.3])[0]:
            case "word":
                return random.choice(self._words)
            case "number":
                return b"%d" % random.choice([random.choice(_NUMBERS), round(about(1, 1000, random))])
            case "character":
                return bytes([random.randint(ord("!"), ord("~"))])
        return random.randbytes(random.randint(1, 8))
