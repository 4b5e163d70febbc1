"""Keeps a command going, and its exit status true, when its reader or its terminal has gone away."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

_READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL)  # a closed pipe, a hung-up terminal, a closed pipe on Windows
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def guard_streams() -> None:
    """From now on, what cannot be printed is dropped."""
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Within the block, Ctrl-C, `kill` and a closed terminal only set this event, so that a game can be saved."""
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in _STOP_SIGNALS}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _guarded(stream: TextIO | None) -> TextIO:
    if stream is None:
        return open(os.devnull, "w")  # noqa: PTH123
    return io.TextIOWrapper(_Forgiving(stream), stream.encoding, "replace", write_through=True)  # type: ignore[type-var]


class _Forgiving(io.BufferedIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, data: Any) -> int:
        try:
            self._stream.buffer.write(data)
            self._stream.buffer.flush()
        except OSError as error:
            if error.errno not in _READER_GONE:
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # as Python's notes on SIGPIPE advise
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()
