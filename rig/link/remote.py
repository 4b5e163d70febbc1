"""The requests that a board with RigLink answers, as methods."""

import struct
import zlib
from collections.abc import Sequence

from serial import SerialBase

from rig.core.errors import CannotRun, DeviceFault
from rig.link.channel import Channel
from rig.link.messages import Build, Description, Status, unpack_dump
from rig.link.pattern import Pattern
from rig.link.protocol import NO_PIN, Kind, Option

REPLY_SECONDS = 5.0  # also the longest that one tick may compute for
WAITING_SECONDS = 20.0  # for setup(), and for a tick whose waits are kept
FAREWELL_SECONDS = 0.5
MAX_RUN = 0xFFFF

LYING_CHANGED = "the framebuffer changed between ticks, or on a tick when RIGLINK_CHANGED was false"


class Remote:
    def __init__(self, port: SerialBase) -> None:
        self.channel = Channel(port)
        self.description: Description | None = None  # once it has said hello

    @property
    def board(self) -> Description:
        assert self.description, "hello comes first"
        return self.description

    def hello(self) -> None:
        """Reboot, and wait before setup()."""
        self.description = Description.parse(self.channel.ask(Kind.HELLO, seconds=REPLY_SECONDS))

    def identify(self) -> Build:
        return Build.parse(self.channel.ask(Kind.IDENTIFY, seconds=REPLY_SECONDS))

    def set(self, name: str, value: int) -> int:
        """Try to change a setting, and return the value that it then has."""
        request = struct.pack("<Bi", list(self.board.settings).index(name), value)
        return int.from_bytes(self.channel.ask(Kind.VALUE, request, seconds=REPLY_SECONDS), "little", signed=True)

    def start(self, seed: int, clock_ms: int, held: int, options: Option, pins: Sequence[int | None]) -> Status:
        """Run setup(). `pins` are the panel's D/C, chip select and reset."""
        request = struct.pack(
            "<IIHB3B", seed, clock_ms, held, options, *(NO_PIN if pin is None else pin for pin in pins)
        )
        return self._status(Kind.START, request, WAITING_SECONDS)

    def run(self, ticks: int, held: int, options: Option) -> Status:
        """Run from one tick to this many. With none, the sketch sends its framebuffer to the panel."""
        ticks = min(ticks, MAX_RUN)
        seconds = WAITING_SECONDS if options & Option.LIVE else REPLY_SECONDS
        status = self._status(Kind.RUN, struct.pack("<HHB", ticks, held, options), seconds)
        if not 1 <= status.ticks <= max(ticks, 1):
            raise CannotRun(f"the board ran {status.ticks} ticks when asked for at most {ticks}")
        return status

    def dump(self, checksum: int | None) -> bytes:
        """The framebuffer, which the last status gave this checksum for."""
        board, framebuffer = self.board, bytearray()
        while len(framebuffer) < board.format.size(board.width, board.height):
            reply = self.channel.ask(Kind.DUMP, struct.pack("<I", len(framebuffer)), seconds=REPLY_SECONDS)
            unpack_dump(reply, framebuffer, board)
        if zlib.crc32(framebuffer) != checksum:
            raise DeviceFault(LYING_CHANGED)
        return bytes(framebuffer)

    def paint(self, pattern: Pattern) -> bool:
        """Put a test pattern in the framebuffer, if the sketch has a way to show it."""
        for ink, colour in enumerate(pattern.colours):
            inks, pixel = len(pattern.colours), self.board.pixel(colour)
            request = struct.pack("4B2s", pattern.seed, pattern.grain, inks, ink, pixel)
            if self.channel.ask(Kind.PAINT, request, seconds=REPLY_SECONDS) != b"\1":
                return False
        return True

    def memory(self) -> tuple[int, int] | None:
        """The bytes of RAM that the chip has, and the least that have been free, if it can tell."""
        reply = self.channel.ask(Kind.MEMORY, seconds=FAREWELL_SECONDS)
        return (int.from_bytes(reply[:2], "little"), int.from_bytes(reply[2:], "little")) if reply else None

    def bye(self) -> None:
        """Send the board back to playing by itself."""
        self.channel.ask(Kind.BYE, seconds=4 * FAREWELL_SECONDS)

    def _status(self, kind: Kind, request: bytes, seconds: float) -> Status:
        reply = self.channel.ask(kind, request, seconds=seconds)
        return Status.parse(reply, self.board, self.channel.traffic)
