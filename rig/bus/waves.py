"""What every kind of capture file is read as: named channels, and their levels whenever one changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadInput

MAX_CHANNELS = 64
MAX_BYTES = 64 << 30  # of samples or text, once unpacked
MAX_HEADER = 1 << 20
BLOCK = 1 << 20  # bytes read at a time
_KEPT_ROWS = 1 << 19  # some 8 MB at most

Bits = NDArray[np.uint8]
Levels = NDArray[np.unsignedinteger[Any]]  # channel n is bit n


class Chunk(NamedTuple):
    """Some rows of a waveform. Neighbouring rows may have the same levels."""

    seconds: NDArray[np.float64]
    levels: Levels

    @property
    def ends_in_change(self) -> bool:
        return bool(self.levels[-1] != self.levels[-2])

    def line(self, channel: int) -> Bits:
        return (self.levels >> channel).astype(np.uint8) & np.uint8(1)


@dataclass(frozen=True)
class Waves:
    names: Sequence[str]
    rows: Callable[[], Iterable[Chunk]]  # reads the file afresh; the last row is the end of the waveform
    timed: bool = True  # False if the file does not say how fast it was sampled, so that all times are 0

    def __post_init__(self) -> None:
        if not 0 < len(self.names) <= MAX_CHANNELS:
            raise BadInput(f"has {len(self.names)} digital channels; a waveform may have 1 to {MAX_CHANNELS}")

    def twice(self) -> tuple["Waves", "Waves"]:
        """One reading to look at the start with, and then one of the whole, which need not read the start again."""
        rest, head = iter(self.rows()), list[Chunk]()

        def glance() -> Iterator[Chunk]:
            count = 0
            for part in rest:
                count += len(part.seconds)
                head.append(part)
                if count > _KEPT_ROWS:
                    head.clear()
                yield part

        return replace(self, rows=glance), replace(self, rows=lambda: chain(head, rest) if head else self.rows())

    def chunks(self, least: int = 1) -> Iterator[Chunk]:
        """The rows, in chunks of `least` or more, each starting with the last row of the one before."""
        parts: list[Chunk] = []
        count = 0
        for part in self.rows():
            parts.append(part)
            count += len(part.seconds)
            if count > least:
                yield (chunk := _joined(parts))
                parts, count = [Chunk(chunk.seconds[-1:], chunk.levels[-1:])], 1
        if count > 1:
            yield _joined(parts)


def changes(levels: Levels) -> NDArray[np.intp]:
    """The rows worth keeping: the first, the last, and those that differ from the row before."""
    if len(levels) > 1 and levels.min() == levels.max():  # a bus at rest, as it mostly is
        return np.array([0, len(levels) - 1])
    keep = np.empty(len(levels), bool)
    keep[:1] = keep[-1:] = True
    np.not_equal(levels[1:-1], levels[:-2], out=keep[1:-1])
    return np.flatnonzero(keep)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"holds {size >> 30} GB of samples, which is past the limit of {MAX_BYTES >> 30} GB")


def read_head(path: Path) -> bytes:
    """The start of a text capture."""
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        head = file.read(MAX_HEADER)
    if b"\0" in head:
        raise BadInput("is not plain text; if it was saved as UTF-16, save it as UTF-8")
    return head


def text_blocks(file: BinaryIO) -> Iterator[bytes]:
    """The rest of a text file, in blocks of whole lines that end with a line feed."""
    rest = b""
    while block := file.read(BLOCK):
        block = rest + block
        end = (block.rfind(b"\n") if b"\n" in block else block.rfind(b"\r", 0, -1)) + 1
        if not end and len(block) > BLOCK:
            raise BadInput(f"has a line that is longer than the limit of {BLOCK >> 20} MB")
        block, rest = block[:end], block[end:]
        if block:
            yield block if b"\n" in block else block.replace(b"\r", b"\n")
    if rest:
        yield rest.replace(b"\r", b"\n") + b"\n"


def words(text: Bits, starts: NDArray[np.intp], ends: NDArray[np.intp], width: int) -> Bits:
    """These pieces of a text as rows of `width` bytes, aligned right and padded with the digit 0."""
    padded = np.concatenate([np.zeros(width, np.uint8), text])
    rows = np.lib.stride_tricks.sliding_window_view(padded, width)[ends]
    return np.where(np.arange(width, 0, -1) <= (ends - starts)[:, None], rows, np.uint8(ord("0")))


def _joined(parts: list[Chunk]) -> Chunk:
    return Chunk(np.concatenate([part.seconds for part in parts]), np.concatenate([part.levels for part in parts]))
