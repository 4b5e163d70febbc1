"""Frames on the wire: SLIP (RFC 1055) around a kind, an id, a body and a CRC-32."""

import struct
import zlib
from typing import NamedTuple

END, ESC = b"\xc0", b"\xdb"
MAX_ENCODED = 4096  # anything longer is not a frame

_HEAD = struct.Struct("<cI")
_SOUND = 0x2144DF1C  # the CRC-32 of any message followed by its own CRC-32


class Frame(NamedTuple):
    kind: bytes
    id: int
    body: bytes = b""

    def encode(self) -> bytes:
        data = _HEAD.pack(self.kind, self.id) + self.body
        data += zlib.crc32(data).to_bytes(4, "little")
        return END + data.replace(ESC, ESC + b"\xdd").replace(END, ESC + b"\xdc") + END


class Splitter:
    """Separates sound frames from everything else on the line, which it keeps as a log."""

    MAX_LOG = 1 << 16

    def __init__(self) -> None:
        self._open = b""  # since the last END
        self._log = b""

    def feed(self, data: bytes) -> list[Frame]:
        *chunks, self._open = (self._open + data).split(END)
        frames = []
        for chunk in chunks:
            plain = chunk.replace(ESC + b"\xdc", END).replace(ESC + b"\xdd", ESC)
            if len(plain) >= _HEAD.size + 4 and zlib.crc32(plain) == _SOUND:
                kind, id = _HEAD.unpack_from(plain)
                frames.append(Frame(kind, id, plain[_HEAD.size : -4]))
            elif chunk:
                self._keep(chunk)
        if len(self._open) > MAX_ENCODED:
            self.flush()
        return frames

    def ends_with(self, text: bytes) -> bool:
        return self._open.endswith(text)

    def flush(self) -> None:
        """Give up on the frame that is under way, if it is one."""
        self._keep(self._open)
        self._open = b""

    def take_log(self) -> str:
        log, self._log = self._log, b""
        return log.decode(errors="replace")

    def replace_log(self, log: str) -> None:
        self._log = log.encode()

    def _keep(self, noise: bytes) -> None:
        self._log = (self._log + noise)[-self.MAX_LOG :]
