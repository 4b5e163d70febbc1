"""Requests and their replies over a line that may drop, garble, repeat or delay anything."""

import random
import time

from serial import SerialBase

from rig.core.errors import CannotRun, DeviceLost
from rig.link.frames import Frame, Splitter
from rig.link.protocol import Kind

BAUD = 115200
READ_SECONDS = 0.05
RETRY_SECONDS = 0.1  # under the time for which a board that plays by itself listens
BACK_OFF = 0.25  # of the time waited so far: a board that is slow to answer is busy, and each request interrupts it
MOST_TRAFFIC_SECONDS = 30.0  # for which a board that is sending traffic is given more time
BANNER = b"RigLink\r\n"

_BYTE_SECONDS = 10 / BAUD


class Silent(DeviceLost):
    """No sound reply came in time."""


class Channel:
    """Time is counted in reads of the port, so an emulated board's own clock can stand in for the wall clock."""

    def __init__(self, port: SerialBase) -> None:
        self._port = port
        if port.timeout != READ_SECONDS:
            port.timeout = READ_SECONDS
        self._splitter = Splitter()
        self.take_log, self.replace_log = self._splitter.take_log, self._splitter.replace_log
        self.traffic: dict[int, bytes] = {}  # what came before the last reply, by the number of its frame
        self._id = random.getrandbits(32)  # so that nothing left over from another run is taken for a reply

    def count_from(self, last_id: int) -> None:
        """For a board that has just been switched on, and whose every byte must be the same from run to run."""
        self._id = last_id

    def await_boot(self, seconds: float) -> None:
        """Stay quiet, as a bootloader may act on stray bytes, until the sketch is heard or the time is up."""
        while seconds > 0 and not self._splitter.ends_with(BANNER):
            data, took = self._read()
            self._splitter.feed(data)
            seconds -= took

    def ask(self, kind: bytes, body: bytes = b"", *, seconds: float) -> bytes:
        """Send a request until it is answered. The board acts on an id only once."""
        self._id = (self._id + 1) & 0xFFFFFFFF
        request = Frame(kind, self._id, body).encode()
        waited = resend_at = extra = 0.0
        self.traffic = {}
        while waited < seconds + min(extra, MOST_TRAFFIC_SECONDS):
            if waited >= resend_at:
                self._write(request)
                resend_at = waited + max(RETRY_SECONDS, 0 if kind == Kind.HELLO else waited * BACK_OFF)
            data, took = self._read()
            waited += took
            for reply in self._splitter.feed(data):
                if reply.id != self._id:
                    continue
                if reply.kind == kind.lower():
                    return reply.body
                if reply.kind == Kind.TRAFFIC:
                    self.traffic[int.from_bytes(reply.body[:2], "little")] = reply.body[2:]
                    extra += len(reply.body) * _BYTE_SECONDS
                    resend_at = waited + RETRY_SECONDS
                if reply.kind == Kind.STRANGER:
                    raise DeviceLost(f"the board rebooted{self._last_words()}")
                if reply.kind == Kind.REFUSAL:
                    raise CannotRun(f"the board reports: {reply.body.decode(errors='replace').strip()}")
            if data and self._splitter.ends_with(BANNER):  # it has just booted, and listens only briefly
                resend_at = waited
        raise Silent(f"the board did not answer for {seconds:g} s{self._last_words()}")

    def reopen(self) -> None:
        """That resets most AVR boards."""
        self._port.close()
        try:
            self._port.open()  # type: ignore[attr-defined]
        except OSError as error:
            raise DeviceLost(f"the port went away: {error}") from None

    def close(self) -> None:
        self._port.close()

    def _write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise DeviceLost(f"the port went away: {error}") from None

    def _read(self) -> tuple[bytes, float]:
        """What has arrived, and how long that is counted as having taken."""
        start = time.monotonic()
        try:
            data = self._port.read(self._port.in_waiting or 1)  # type: ignore[attr-defined]
        except OSError as error:
            raise DeviceLost(f"the port went away: {error}") from None
        if not data:
            return data, READ_SECONDS
        return data, max(len(data) * _BYTE_SECONDS, min(time.monotonic() - start, READ_SECONDS))

    def _last_words(self) -> str:
        self._splitter.flush()
        printed = self.take_log().strip()
        return f"; it last printed {printed[-300:]!r}" if printed else ""
