"""Writes captures."""

import json
import struct
import zlib
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np

from rig.core.capture import MAGIC, VERSIONS, Row
from rig.core.errors import CannotRun
from rig.core.output import check_output
from rig.core.screen import Screen
from rig.core.session import Moment
from rig.core.target import Origin, Sight
from rig.core.trace import NONE, Trace
from rig.core.verdict import Failure, Kind

_END_BYTES = 48  # the end row has a fixed length, so that the file never has to shrink
_PATCH_GAP = 4  # changed bytes this close together share a patch


class _Written(NamedTuple):
    """The rows that are in the file."""

    tick: int = -1
    offset: int = 0  # where they end
    size: int = 0  # unpacked
    crc: int = 0

    def ending(self, end: str) -> bytes:
        """The end row, as deflate's last block, and gzip's trailer."""
        row = json.dumps({"tick": self.tick, "end": end}).ljust(_END_BYTES - 1).encode() + b"\n"
        trailer = struct.pack("<II", zlib.crc32(row, self.crc), (self.size + len(row)) & 0xFFFFFFFF)
        return struct.pack("<BHH", 1, len(row), len(row) ^ 0xFFFF) + row + trailer


class Recorder:
    """An observer of a session that writes a capture.

    Every write ends with an end row and gzip's trailer, which the next write overwrites. The file is therefore whole
    after every moment, however the process ends, and any file that is not whole has been damaged.

    A file that `check_output` guards needs `replace`. No file is replaced before `finish` has been called.
    """

    def __init__(self, path: Path, start: Trace, origin: Origin, *, replace: bool = False) -> None:
        self.path = self._final = path
        check_output(path, force=replace)
        if path.exists():
            names = (path.with_suffix(f".partial-{number}{path.suffix}") for number in range(1, 1 << 30))
            self.path = next(name for name in names if not name.exists())
        trace = {key: value for key, value in start.to_json().items() if key not in ("ticks", "buttons")}
        self._header = {"format": MAGIC, "version": VERSIONS[-1], "on": origin.kind, "device": origin.detail}
        self._header["trace"] = trace
        self._file: BinaryIO | None = None
        self._deflate = zlib.compressobj(9, wbits=31)
        self._written, self._last_row = _Written(), -1
        self._held, self._seen, self._is_steady = NONE, Sight({}), False

    def __call__(self, moment: Moment) -> None:
        rows: dict[int, Row] = {}
        if moment.held != self._held:
            rows[self.tick + 1] = {"held": sorted(moment.held)}
        seen = moment.seen
        news: Row = {"events": seen.events, "log": seen.log, "photo": seen.photo and seen.photo.hex()}
        news = {key: value for key, value in news.items() if value}
        if seen.dark != self._seen.dark:
            news["dark"] = seen.dark or ""
        if seen.views != self._seen.views:
            news["views"] = view_changes(self._seen, seen)
            if seen.clock_ms:
                news["waited"] = seen.clock_ms
        if moment.tick == 0 or (self._is_steady and seen.flicker):
            news["steady"] = self._is_steady = not seen.flicker
        if news:
            rows.setdefault(moment.tick, {}).update(news)
        self._held, self._seen = moment.held, seen
        self._append([{"tick": tick, **row} for tick, row in rows.items()], moment.tick)

    @property
    def tick(self) -> int:
        """The last one written, or -1."""
        return self._written.tick

    def fail(self, failure: Failure, trace: Trace) -> None:
        """End with a failure that the screens do not show, such as a crash. `trace` is all the input that was given."""
        shown = failure.kind is Kind.UNSEEN and failure.actual is not None
        if self.tick < 0 or shown or failure.kind not in (Kind.LOST, Kind.UNSEEN, Kind.FAULT):
            return
        tick = max(trace.ticks, self.tick)
        held = sorted(trace.buttons[-1][1] if trace.buttons else NONE)
        rows: list[Row] = [{"tick": self.tick}] if self.tick > self._last_row else []
        self._append([*rows, {"tick": tick, "held": held, "failure": failure.kind, "message": failure.message}], tick)

    def finish(self) -> None:
        """Mark the recording as having run to its intended end."""
        if self._close("finished"):
            self.path = self.path.replace(self._final)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close("cut short")

    def _append(self, rows: list[Row], tick: int) -> None:
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("xb", buffering=0)
            rows = [self._header, *rows]
        text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()
        packed = self._deflate.compress(text) + self._deflate.flush(zlib.Z_SYNC_FLUSH) if text else b""
        old = self._written
        new = _Written(tick, old.offset + len(packed), old.size + len(text), zlib.crc32(text, old.crc))
        data = packed + new.ending("cut short")
        self._file.seek(old.offset)
        if self._file.write(data) != len(data):
            raise CannotRun(f"{self.path}: the disk is full")
        self._written = new
        self._last_row = rows[-1]["tick"] if rows else self._last_row

    def _close(self, end: str) -> bool:
        """End the file after the last append that completed, whatever Ctrl-C or a full disk did to a later one."""
        if self._file is None or self._file.closed:
            return False
        if self.tick < 0:  # not even the header went in
            self._file.close()
            self.path.unlink()
            return False
        with self._file as file:
            file.seek(self._written.offset)
            file.write(self._written.ending(end))
            file.truncate()
        return True


def view_changes(before: Sight, after: Sight) -> Row:
    """The "views" of a capture's row: what turns the screens of one sight into those of the next."""
    changes: Row = {}
    for view, screen in after.views.items():
        twin = next((name for name in changes if _identical(after.views[name], screen)), None)
        changes[view] = twin or _change(before.views.get(view), screen)
    return changes


def _shape(screen: Screen) -> tuple[int, int, str]:
    return screen.width, screen.height, screen.format


def _identical(one: Screen, other: Screen) -> bool:
    return _shape(one) == _shape(other) and one == other


def _change(old: Screen | None, new: Screen) -> Row:
    change: dict[str, Any] = {}
    if old is None or _shape(old) != _shape(new):
        change["shape"], old = _shape(new), Screen(new.width, new.height, new.format, bytes(len(new.data)))
    changed = np.flatnonzero(np.frombuffer(old.data, np.uint8) != np.frombuffer(new.data, np.uint8))
    gaps = changed[1:] - changed[:-1] > _PATCH_GAP
    firsts, lasts = (
        changed[:1].tolist() + changed[1:][gaps].tolist(),
        changed[:-1][gaps].tolist() + changed[-1:].tolist(),
    )
    change["patch"] = [(first, new.data[first : last + 1].hex()) for first, last in zip(firsts, lasts, strict=True)]
    if new.unreadable is not None:
        change["unreadable"] = np.packbits(new.unreadable).tobytes().hex()
    if new.cell:
        change["cell"] = new.cell
    return change
