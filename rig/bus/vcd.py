"""Reads the one-bit signals of a value change dump (IEEE 1364, section 18), a block at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rig.bus.waves import Bits, Chunk, Waves, read_head, text_blocks, words
from rig.core.errors import BadInput

_SECONDS = {b"s": 1, b"ms": 1e-3, b"us": 1e-6, b"ns": 1e-9, b"ps": 1e-12, b"fs": 1e-15}
_MAX_CODE, _MAX_DIGITS = 8, 19
_VECTOR = re.compile(rb"(?<!\S)(?:[bB]([01xXzZ])|[bBrRsS]\S*)\s+(\S+)")
_COMMENT = re.compile(rb"\$comment\b.*?(?:\$end\b|(\Z))", re.DOTALL)

# What a word is, by its first character. An undriven line (z) is pulled up, and an unknown one (x) is taken as idle.
_BAD, _LOW, _HIGH, _TIME, _KEYWORD = range(5)
_KINDS = np.zeros(256, np.uint8)
for _kind, _characters in enumerate((b"0", b"1xXzZ", b"#", b"$"), _LOW):
    _KINDS[list(_characters)] = _kind


def read_vcd(path: Path) -> Waves:
    head = read_head(path)
    end = re.search(rb"\$enddefinitions\s+\$end", head)
    if not end:
        raise BadInput("is not a value change dump: it has no $enddefinitions in its first megabyte")
    header = head[: end.end()]
    names: dict[bytes, str] = {}
    for code, name in re.findall(rb"\$var\s+(?!real|event)\S+\s+1\s+(\S+)\s+([^$]*)\$end", header):
        if len(code) > _MAX_CODE:
            raise BadInput(f"has a signal whose code is longer than the limit of {_MAX_CODE} characters")
        names.setdefault(code, name.decode(errors="replace").strip())
    scale = re.search(rb"\$timescale\s+(\d{1,9})\s*([munpf]?s)\b", header.lower())
    period = int(scale[1]) * _SECONDS[scale[2]] if scale else 0.0

    def rows() -> Iterator[Chunk]:
        dump = _Dump(list(names))
        with path.open("rb") as file:
            file.seek(len(header))
            for block in text_blocks(file):
                times, levels = dump.read(block)
                yield Chunk(times * period, levels)
        if dump.time is not None:
            yield Chunk(np.array([dump.time * period]), np.array([dump.levels], np.uint64))

    return Waves(list(names.values()), rows, timed=bool(period))


class _Dump:
    def __init__(self, codes: list[bytes]) -> None:
        self._codes = [int.from_bytes(code.rjust(_MAX_CODE, b"0")) for code in codes]
        self._lengths = [len(code) for code in codes]
        self._in_comment = False
        self.time: float | None = None
        self.levels = (1 << len(codes)) - 1

    def read(self, block: bytes) -> tuple[NDArray[np.float64], NDArray[np.uint64]]:
        """The times that end in this block, with the levels at the end of each."""
        text, starts, ends = _split(block := self._uncommented(block))
        kinds = _KINDS[text[starts]]
        if not kinds.all():
            text, starts, ends = _split(_VECTOR.sub(lambda found: found[1] + found[2] if found[1] else b"", block))
            kinds = _KINDS[text[starts]]
        if not kinds.all():
            bad = kinds.argmin()
            raise BadInput(f"{text[starts[bad] : ends[bad]][:40].tobytes().decode('latin-1')!r} is not a value change")
        stamps, values = np.flatnonzero(kinds == _TIME), np.flatnonzero(kinds <= _HIGH)
        times = _numbers(text, starts[stamps] + 1, ends[stamps])

        codes = words(text, starts[values] + 1, ends[values], _MAX_CODE).view(">u8")[:, 0]
        lengths = ends[values] - starts[values] - 1
        flips = np.zeros(len(kinds) + 1, np.uint64)
        flips[0] = self.levels
        for channel, (code, length) in enumerate(zip(self._codes, self._lengths, strict=True)):
            own = values[(codes == code) & (lengths == length)]
            flipped = np.diff(kinds[own] == _HIGH, prepend=bool(self.levels >> channel & 1))
            flips[own[flipped] + 1] = 1 << channel
        levels = np.bitwise_xor.accumulate(flips)

        self.levels = int(levels[-1])
        if self.time is not None:
            times = np.concatenate([[self.time], times])
        if (np.diff(times) < 0).any():
            raise BadInput(f"time goes backwards after #{times[(np.diff(times) < 0).argmax()]:.0f}")
        if len(times):
            self.time = times[-1]
        return times[:-1], levels[stamps[len(stamps) + 1 - len(times) :]]

    def _uncommented(self, block: bytes) -> bytes:
        block = b"$comment " + block if self._in_comment else block
        if b"$comment" not in block:
            return block
        self._in_comment = any(found[1] is not None for found in _COMMENT.finditer(block))
        return _COMMENT.sub(b" ", block)


def _split(block: bytes) -> tuple[Bits, NDArray[np.intp], NDArray[np.intp]]:
    """A text, and where each of its words starts and ends."""
    text = np.frombuffer(b" " + block + b" ", np.uint8)
    edges = np.flatnonzero(np.diff(text > ord(" "))) + 1
    return text, edges[::2], edges[1::2]


def _numbers(text: Bits, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.float64]:
    width = int((ends - starts).max(initial=1))
    if width > _MAX_DIGITS or (digits := words(text, starts, ends, width) - np.uint8(ord("0"))).max(initial=0) > 9:
        raise BadInput(f"has a time that is not a whole number of at most {_MAX_DIGITS} digits")
    return np.asarray(np.einsum("ij,j", digits, 10 ** np.arange(width, dtype=np.uint64)[::-1]), np.float64)
