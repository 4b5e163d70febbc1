"""Reads the digital CSV that Saleae Logic and PulseView export.

A row is an optional time and then a 0 or 1 for each channel. Logic writes a row for each change, with the time in
seconds. PulseView writes one for each sample, and gives the rate in a comment.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rig.bus.sigrok import sample_period
from rig.bus.waves import Bits, Chunk, Waves, changes, read_head, text_blocks, words
from rig.core.errors import BadInput
from rig.core.screen import Mask

_EMPTY_ROW = re.compile(rb"^(?:[,;\t|]*|;.*|FRAME-.*)$|[,;\t|]+$", re.M)
_IGNORED = b" \r\"'"
_UNITS = {"nanoseconds|ns": 1e-9, "microseconds|us|µs": 1e-6, "milliseconds|ms": 1e-3, "seconds|s": 1.0}
_NUMBER = rb"\d+\.?\d*([eE][-+]?\d+)?"
_MAX_TIME = 40  # characters


@dataclass(frozen=True)
class _Layout:
    separator: bytes
    channels: int
    has_time: bool
    scale: float  # seconds to a unit of the time column or, without one, to a row


def read_csv(path: Path) -> Waves:
    head = read_head(path)
    first = next((line for line in re.finditer(rb"[^\r\n\xef\xbb\xbf][^\r\n]*", head) if _is_row(line[0])), None)
    if not first:
        raise BadInput("has no rows of 0s and 1s; export the digital channels themselves, not an analyser's results")
    separator = next(mark for mark in "\t;|," if mark.encode() in first[0])
    cells = first[0].translate(None, _IGNORED).decode("latin-1").rstrip(separator).split(separator)
    above = head[: first.start()].decode("utf-8-sig", errors="replace")
    lines = [line for line in above.splitlines() if line.strip(f'{separator} "') and line[0] != ";"]
    titles = next(csv.reader([lines[-1][:10_000]], delimiter=separator, skipinitialspace=True)) if lines else []
    titles = [title.strip(" '") for title in [*titles, *[""] * len(cells)][: len(cells)]]

    has_time = bool(re.search(r"time|second|^sample|^t\b", titles[0].lower())) or cells[0] not in ("0", "1")
    names = titles[has_time:]
    if set(names) <= {"logic", ""}:
        listed = re.search(r"Channels \(\d+/\d+\):(.*)", above)
        names = [name.strip(' "') for name in re.split("[,;\t|]", listed[1])] if listed else []
        names = [*names, *map(str, range(len(names), len(cells)))][: len(cells) - has_time]
    period = sample_period(above.lower().partition("samplerate:")[2])
    scale = _time_unit(titles[0].lower(), cells[0], period) if has_time else period
    layout = _Layout(separator.encode(), len(names), has_time, scale)

    def rows() -> Iterator[Chunk]:
        line, count, last = len(above.splitlines()) + 1, 0, -np.inf
        with path.open("rb") as file:
            file.seek(first.start())
            for block in text_blocks(file):
                text, starts, ends, levels, lines = _rows(block, layout, line)
                kept = changes(levels)
                if has_time:
                    times = _times(text, starts[kept], ends[kept] - 2 * layout.channels)
                    _refuse(~np.isfinite(times), line + lines[kept], "the time is not a number; export it in seconds")
                    _refuse(np.diff(times, prepend=last) < 0, line + lines[kept], "time goes backwards")
                    last = times.max(initial=last)
                else:
                    times = (kept + count).astype(np.float64)
                yield Chunk(times * scale, levels[kept])
                line, count = line + block.count(b"\n"), count + len(levels)

    return Waves(names, rows, timed=bool(scale))


def _refuse(wrong: Mask, lines: NDArray[np.intp], why: str) -> None:
    if wrong.any():
        raise BadInput(f"line {lines[wrong.argmax()]}: {why}")


def _is_row(line: bytes) -> bool:
    """Whether a line is a row, even a spoiled one, and not a title, a comment or a header of channel numbers."""
    first, *rest = re.split(rb"[,;\t|]", line.translate(None, _IGNORED))
    if line.startswith(b";") or (first, *rest[:2]) == (b"0", b"1", b"2"):
        return False
    return bool({b"0", b"1"} & set(rest)) and not re.search(rb"(?i)time|second|sample", first)


def _time_unit(title: str, example: str, period: float) -> float:
    """The seconds in one unit of the time column; 0 if the file does not say."""
    for spellings, seconds in _UNITS.items():
        if re.search(rf"(?<![a-zµ])({spellings})\b", title):
            return seconds
    if not example.isdigit():
        return 1.0
    if title.startswith("sample"):
        return period
    # sigrok counts in the largest unit that is no longer than a sample.
    return max((unit for unit in (1e-12, *_UNITS.values()) if unit <= period * 1.000001), default=0.0)


def _rows(
    block: bytes, layout: _Layout, line: int, *, tidied: bool = False
) -> tuple[Bits, NDArray[np.intp], NDArray[np.intp], NDArray[np.uint64], NDArray[np.intp]]:
    """A block's text, and for each row where it starts and ends, its levels, and its line within the block."""
    block = block.translate(None, _IGNORED)
    text = np.frombuffer(b"\n" * 2 * layout.channels + block, np.uint8)
    feeds = np.flatnonzero(text == ord("\n"))[2 * layout.channels - 1 :]
    lines = np.flatnonzero(np.diff(feeds) > 1)
    starts, ends = feeds[lines] + 1, feeds[lines + 1]

    width = ends - starts - 2 * layout.channels
    good = (width > 0) & (width <= _MAX_TIME) if layout.has_time else width == -1
    levels = np.zeros(len(ends), np.uint64)
    for channel in range(layout.channels):
        at = ends - 2 * (layout.channels - channel)
        digit = text[at + 1] - np.uint8(ord("0"))
        good &= digit <= 1
        if channel or layout.has_time:
            good &= text[at] == ord(layout.separator)
        levels |= digit.astype(np.uint64) << np.uint64(channel)
    separators = len(ends) * (layout.channels - 1 + layout.has_time)
    if good.all() and block.count(layout.separator) == separators:
        return text, starts, ends, levels, lines
    if not tidied:
        return _rows(_EMPTY_ROW.sub(b"", block), layout, line, tidied=True)
    counts = np.add.reduceat(text == ord(layout.separator), starts, dtype=np.intp)
    bad = (good & (counts == separators // len(ends))).argmin()
    row = text[starts[bad] : ends[bad]][:60].tobytes().decode("latin-1")
    raise BadInput(
        f"line {line + lines[bad]}: {row!r} is not {'a time and ' * layout.has_time}{layout.channels} levels "
        "of 0 or 1; export only digital channels, one to a column, after the time"
    )


def _times(text: Bits, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.float64]:
    width = int((ends - starts).max(initial=1))
    negative = text[starts] == ord("-")
    cells = words(text, starts + negative, ends, width)
    cells[cells == ord(",")] = ord(".")
    numerals = cells.view(f"S{width}")[:, 0]
    try:
        times = numerals.astype(np.float64)
    except ValueError:
        times = np.array([float(numeral) if re.fullmatch(_NUMBER, numeral) else np.nan for numeral in numerals])
    return np.where(negative, -times, times)
