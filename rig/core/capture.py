"""Reads captures: traces with the screens that a device showed. docs/traces.md describes the format."""

import gzip
import json
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rig.core import fields
from rig.core.errors import BadInput
from rig.core.screen import MAX_SIDE, Format, Screen
from rig.core.target import VIEWS, Origin, Sight, Target
from rig.core.trace import MAX_TICKS, NONE, Held, Settings, Span, Trace, held_from, read_trace

MAGIC = "tickrig capture"
VERSION = 1
SUFFIX = ".capture"
MAX_ROW_BYTES = 128 << 20  # holds the largest screen, in hexadecimal
MAX_BYTES = 2 << 30  # unpacked

Row = dict[str, Any]


def is_capture(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or file.read(2) == b"\x1f\x8b"
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None


def load_trace(path: Path) -> Trace:
    """The trace in a trace file, or in a capture."""
    if not is_capture(path):
        return read_trace(path)
    with Capture(path) as capture:
        return capture.start.with_spans(iter(capture.follow, None))


class Capture(Target):
    """A capture played back as a target, a row at a time. `start` has all of its trace but the buttons and length."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with closing(_rows(path)) as rows, self._damage():
            header = next(rows)
            if header.get("format") != MAGIC:
                raise BadInput("is not a Tickrig capture")
            if header["version"] != VERSION:
                raise BadInput(f"is a capture of version {header['version']!r}; this Tickrig reads version {VERSION}")
            self.start = Trace.from_json({**header["trace"], "ticks": MAX_TICKS})
            self.recorded_on = Origin(str(header["on"]), str(header["device"]))  # type: ignore[arg-type]
        self.origin = Origin("file", f"{path.name}, recorded on: {self.recorded_on}")
        self.finished = True
        self._spans = self._play()
        self._held, self._left, self._next = NONE, 0, Sight({})
        self._sight = self._next

    def reset(self, seed: int, settings: Settings) -> None:
        if (seed, settings) != (self.start.seed, self.start.settings):
            raise BadInput(f"{self.path} was recorded with another seed or other settings")
        self._spans.close()
        self._spans, self._left = self._play(), 0
        _, _, self._sight = next(self._spans)

    def follow(self) -> Span | None:
        for held, ticks, self._sight in self._spans:  # noqa: B020
            if ticks:
                return held, ticks
        return None

    def advance(self, held: Held, ticks: int) -> int:
        if not self._left:
            self._held, self._left, self._next = next(self._spans, (NONE, 0, self._sight))
        if not self._left or held != self._held:
            raise BadInput(f"{self.path} was recorded with other buttons, or for fewer ticks")
        ran = min(ticks, self._left)
        self._left -= ran
        self._sight = Sight(self._sight.views) if self._left else self._next
        return ran

    def look(self, expected: Screen | None = None) -> Sight:
        return self._sight

    def notes(self) -> list[str]:
        return [] if self.finished else ["the recording was cut short; it is whole up to its last tick"]

    def close(self) -> None:
        self._spans.close()

    def _play(self) -> Generator[tuple[Held, int, Sight], None, None]:
        """Each span, with the sight at its end. The first is tick 0, a span of no ticks."""
        last, held, views = -1, NONE, dict[str, Screen]()
        with closing(_rows(self.path)) as rows, self._damage():
            next(rows)
            for row in rows:
                tick = fields.whole(row["tick"], range(max(last, 0), MAX_TICKS + 1 if last >= 0 else 1), "a row's tick")
                if "end" in row:
                    if last < 0 or next(rows, None) is not None:  # reading on also checks gzip's CRC
                        raise BadInput("is damaged: its end is out of place")
                    self.finished = row["end"] == "finished"
                    if tick > last:
                        yield held, tick - last, Sight(views)
                    return
                if tick == last:
                    raise BadInput(f"is damaged: it has two rows for tick {tick}")
                if "held" in row:
                    if tick - 1 > last:
                        yield held, tick - 1 - last, Sight(views)
                    last, held = tick - 1, held_from(row["held"], tick)
                if "views" in row:
                    views = _patched(views, row["views"])
                photo = bytes.fromhex(row["photo"]) if "photo" in row else None
                sight = Sight(views, tuple(map(str, row.get("events", ()))), str(row.get("log", "")), photo)
                yield held, tick - max(last, 0), sight
                last = tick
            raise BadInput("is damaged: it has no end")

    @contextmanager
    def _damage(self) -> Iterator[None]:
        with fields.at(self.path):
            try:
                yield
            except StopIteration:
                raise BadInput("is empty") from None
            except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
                raise BadInput(f"is damaged: {error}") from None
            except (LookupError, TypeError, AttributeError) as error:
                raise BadInput(f"is damaged: a row is malformed ({error!r})") from None


def _rows(path: Path) -> Generator[Row, None, None]:
    decode, total = json.JSONDecoder().decode, 0
    with gzip.open(path, "rt", encoding="ascii", newline="\n") as file:
        while line := file.readline(MAX_ROW_BYTES):
            total += len(line)
            if len(line) == MAX_ROW_BYTES or total > MAX_BYTES:
                raise BadInput(f"unpacks past the limit of {MAX_ROW_BYTES >> 20} MB a row or {MAX_BYTES >> 30} GB")
            yield decode(line)


def _patched(views: dict[str, Screen], changes: Row) -> dict[str, Screen]:
    """The views after a row. Each is another view's name, or changes to the bytes of its own last screen."""
    result: dict[str, Screen] = {}
    for view, change in changes.items():
        if view not in VIEWS:
            raise BadInput(f"is damaged: {view!r:.40} is not a way of seeing")
        if isinstance(change, str):
            result[view] = result[change]
            continue
        if "shape" in change:
            width, height, format = change["shape"]
            format = Format(format)
            data = bytearray(format.size(width, height))
        else:
            old = views[view]
            width, height, format, data = old.width, old.height, old.format, bytearray(old.data)
        window = memoryview(data)  # unlike a bytearray, it refuses a patch that runs past the end
        for offset, digits in change["patch"]:
            window[offset : offset + len(digits) // 2] = bytes.fromhex(digits)
        unreadable = None
        if "unreadable" in change:
            bits = np.frombuffer(bytes.fromhex(change["unreadable"]), np.uint8)
            unreadable = np.unpackbits(bits)[: width * height].reshape(height, width).view(np.bool_)
        cell = fields.whole(change["cell"], range(1, MAX_SIDE), "a view's cell") if "cell" in change else 0
        result[view] = Screen(width, height, format, bytes(data), unreadable, cell)
    return result
