"""Reads captures: traces with the screens that a device showed. docs/traces.md describes the format."""

import gzip
import json
import zlib
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rig.core import fields
from rig.core.errors import BadInput, CannotSee, DeviceFault, DeviceLost, RigError
from rig.core.screen import MAX_SIDE, Format, Screen
from rig.core.target import VIEWS, Origin, Sight, Target
from rig.core.trace import MAX_TICKS, NONE, Held, Preload, Settings, Span, Trace, held_from, read_trace
from rig.core.verdict import Kind

MAGIC = "tickrig capture"
VERSIONS = (1, 2)
SUFFIX = ".capture"
MAX_ROW_BYTES = 128 << 20  # holds the largest screen, in hexadecimal
MAX_BYTES = 2 << 30  # unpacked

Row = dict[str, Any]

_GZIP_MAGIC = b"\x1f\x8b"  # RFC 1952
_CLOCK = range(1 << 32)
_ERRORS = {Kind.LOST: DeviceLost, Kind.UNSEEN: CannotSee, Kind.FAULT: DeviceFault}


class _Step(NamedTuple):
    """A span, with the sight at its end, or the error that ended the recording in it."""

    held: Held
    ticks: int
    sight: Sight
    error: RigError | None = None


def is_capture(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or file.read(2) == _GZIP_MAGIC
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None


def load_trace(path: Path) -> Trace:
    """The trace in a trace file, or in a capture. Raises a RigError of status 2 if it is missing or malformed."""
    if not is_capture(path):
        return read_trace(path)
    with Capture(path) as capture:
        return capture.start.with_spans((step.held, step.ticks) for step in capture.steps())


class Capture(Target):
    """A capture played back as a target, a row at a time. `start` has all of its trace but the buttons and length."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with closing(_rows(path)) as rows, self._damage():
            header = next(rows)
            if header.get("format") != MAGIC:
                raise BadInput("is not a Tickrig capture")
            if header["version"] not in VERSIONS:
                found = header["version"]
                raise BadInput(f"is a capture of version {found!r}; this Tickrig reads up to version {VERSIONS[-1]}")
            self.start = Trace.from_json({**header["trace"], "ticks": MAX_TICKS})
            self.recorded_on = Origin(str(header["on"]), str(header["device"]))  # type: ignore[arg-type]
        self.origin = Origin("file", f"{path.name}, recorded on: {self.recorded_on}")
        self.finished = True
        self.is_steady = False  # whether the rows so far say that the panel has not flickered
        self._values, self._serial = dict(self.start.values), dict(self.start.serial)
        self._steps = self.steps()
        self._step: _Step | None = None
        self._rewind()

    def preload(self, preload: Preload) -> None:
        if preload != self.start.preload:
            raise BadInput(f"{self.path} was recorded from another EEPROM, clock or values")

    def reset(self, seed: int, settings: Settings) -> None:
        if (seed, settings) != (self.start.seed, self.start.settings):
            raise BadInput(f"{self.path} was recorded with another seed or other settings")
        self._rewind()
        self._sight = next(self._steps).sight

    def follow(self) -> Span | None:
        step = self._current()
        return (step.held, self.advance(step.held, step.ticks)) if step and step.ticks else None

    def advance(self, held: Held, ticks: int) -> int:
        step = self._current()
        if step and step.error:
            raise step.error
        if not step or held != step.held:
            raise BadInput(f"{self.path} was recorded with other buttons, or for fewer ticks")
        ran = min(ticks, step.ticks)
        self._tick += ran
        self._step = step._replace(ticks=step.ticks - ran) if ran < step.ticks else None
        self._sight = Sight(self._sight.views, dark=self._sight.dark) if self._step else step.sight
        return ran

    def set(self, name: str, value: float) -> None:
        self._require(self._values.get(self._tick + 1, {}).get(name) == value, "other values")

    def receive(self, data: bytes) -> None:
        self._require(self._serial.get(self._tick + 1) == data, "other serial input")

    def reboot(self, held: Held) -> None:
        self._require(self._tick + 1 in self.start.reboots, "other reboots")
        self.advance(held, 1)

    def check_run(self) -> None:
        step = self._current()
        if step and step.error and not step.ticks:
            raise step.error
        if not step and (unreached := [tick for tick, _ in self.start.expect if tick > self._tick]):
            raise CannotSee(f"the recording ends before tick {unreached[0]}, of which its trace expects something")

    def look(self, expected: Screen | None = None) -> Sight:
        return self._sight

    def notes(self) -> list[str]:
        return [] if self.finished else ["the recording was cut short; it is whole up to its last tick"]

    def close(self) -> None:
        self._steps.close()

    def _rewind(self) -> None:
        self._steps.close()
        self._steps, self._tick, self._sight = self.steps(), 0, Sight({})
        self._step = None

    def _current(self) -> _Step | None:
        """What is left of the step under way, or else the next."""
        self._step = self._step or next(self._steps, None)
        return self._step

    def _require(self, recorded: bool, difference: str) -> None:
        if not recorded:
            raise BadInput(f"{self.path} was recorded with {difference}")

    def steps(self) -> Generator[_Step, None, None]:
        """From the start. The first is tick 0, a span of no ticks."""
        last, held, sight = -1, NONE, Sight({})
        with closing(_rows(self.path)) as rows, self._damage():
            next(rows)
            for row in rows:
                tick = fields.whole(row["tick"], range(max(last, 0), MAX_TICKS + 1 if last >= 0 else 1), "a row's tick")
                if "end" in row:
                    if last < 0 or next(rows, None) is not None:  # reading on also checks gzip's CRC
                        raise BadInput("is damaged: its end is out of place")
                    self.finished = row["end"] == "finished"
                    if tick > last:
                        yield _Step(held, tick - last, Sight(sight.views, dark=sight.dark))
                    return
                if "failure" in row:
                    error = _ERRORS[Kind(row["failure"])](f"when this was recorded, {row['message']}")
                    yield _Step(held_from(row["held"], tick), tick - last, sight, error)
                    last = tick
                    continue
                if tick == last:
                    raise BadInput(f"is damaged: it has two rows for tick {tick}")
                if "held" in row:
                    if tick - 1 > last:
                        yield _Step(held, tick - 1 - last, Sight(sight.views, dark=sight.dark))
                    last, held = tick - 1, held_from(row["held"], tick)
                views = _patched(sight.views, row["views"]) if "views" in row else sight.views
                photo = bytes.fromhex(row["photo"]) if "photo" in row else None
                events, dark = tuple(map(str, row.get("events", ()))), str(row.get("dark", sight.dark or "")) or None
                self.is_steady = bool(row.get("steady", self.is_steady))
                waited = fields.whole(row["waited"], _CLOCK, "a row's wait") if "waited" in row else None
                sight = Sight(views, events, str(row.get("log", "")), photo, waited, dark=dark)
                yield _Step(held, tick - max(last, 0), sight)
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


def _patched(views: Mapping[str, Screen], changes: Row) -> dict[str, Screen]:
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
        pixels = memoryview(data)  # unlike a bytearray, it refuses a patch that runs past the end
        for offset, digits in change["patch"]:
            pixels[offset : offset + len(digits) // 2] = bytes.fromhex(digits)
        unreadable = None
        if "unreadable" in change:
            bits = np.frombuffer(bytes.fromhex(change["unreadable"]), np.uint8)
            unreadable = np.unpackbits(bits)[: width * height].reshape(height, width).view(np.bool_)
        cell = fields.whole(change["cell"], range(1, MAX_SIDE), "a view's cell") if "cell" in change else 0
        result[view] = Screen(width, height, format, bytes(data), unreadable, cell)
    return result
