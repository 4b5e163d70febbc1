"""The bodies of a board's replies."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from zlib_ng import zlib_ng

from rig.core.errors import BadInput, CannotRun
from rig.core.screen import Format, Screen
from rig.core.target import Timing
from rig.link.pattern import Colour
from rig.link.protocol import VERSION, Finding

# By the code that a board sends: the format, and whether its 16-bit pixels have the low byte first.
_FORMATS = [(Format.MONO, False), (Format.RGB332, False), (Format.RGB565, False), (Format.RGB565, True)]
_SHAPE = struct.Struct("<xHHB??")
_STATUS = {masks: struct.Struct(f"<HI3II4{masks}BI") for masks in "BH"}  # for up to 8 buttons, and for more


@dataclass(frozen=True)
class Description:
    """What a board says of itself."""

    width: int
    height: int
    format: Format
    low_byte_first: bool
    pins: dict[str, int]  # by button, in the order of the bits that stand for them
    events: tuple[str, ...]
    settings: dict[str, int]  # as built
    pressed_high: bool = False
    can_tap: bool = True  # whether it was built so that it sees Wire and SPI

    @classmethod
    def parse(cls, body: bytes) -> "Description":
        if body[:1] != bytes([VERSION]):
            raise CannotRun(
                f"the board speaks version {int.from_bytes(body[:1])} of the protocol and this rig version {VERSION}; "
                "rebuild its firmware with this Tickrig's RigLink"
            )
        try:
            width, height, code, pressed_high, can_tap = _SHAPE.unpack_from(body)
            format, low_byte_first = _FORMATS[code]
            format.size(width, height)
            *lines, numbers = body[_SHAPE.size :].split(b"\n", 3)
            buttons, events, settings = (line.decode().lower().replace(",", " ").split() for line in lines)
            values = struct.unpack(f"<{len(settings)}i", numbers[len(buttons) :])
            pins = dict(zip(buttons, numbers[: len(buttons)], strict=True))
        except (struct.error, ValueError, IndexError, BadInput):
            raise CannotRun(
                "the board's description of itself makes no sense: check RIGLINK_SCREEN, and that "
                "RIGLINK_BUTTONS and RIGLINK_SETTINGS each have as many names as values"
            ) from None
        built = dict(zip(settings, values, strict=True))
        return cls(width, height, format, low_byte_first, pins, tuple(events), built, pressed_high, can_tap)

    def framebuffer(self, screen: Screen) -> bytes | None:
        """This screen as the board would hold it, or None if it cannot."""
        data = screen.packed(self.format) if (screen.width, screen.height) == (self.width, self.height) else None
        return None if data is None else self._swapped(data)

    def checksum(self, screen: Screen) -> int | None:
        """What the board would report if its framebuffer held this screen, or None if it cannot hold it."""
        data = self.framebuffer(screen)
        return None if data is None else zlib_ng.crc32(data)

    def pixel(self, colour: Colour) -> bytes:
        """The bytes that stand for a colour in the framebuffer."""
        data = Screen(1, 1, Format.RGB888, bytes(colour)).packed(self.format)
        if data is None:
            raise CannotRun(f"the board's {self.format} framebuffer cannot hold the game's colour {colour}")
        return self._swapped(data)

    def screen(self, framebuffer: bytes) -> Screen:
        return Screen(self.width, self.height, self.format, self._swapped(framebuffer))

    def _swapped(self, data: bytes) -> bytes:
        return np.frombuffer(data, np.uint16).byteswap().tobytes() if self.low_byte_first else data


class Build(NamedTuple):
    """What is in a board's flash."""

    compiler: str  # its version
    size: int
    digest: bytes

    @classmethod
    def parse(cls, body: bytes) -> "Build":
        compiler, _, rest = body.partition(b"\n")
        return cls(compiler.decode(errors="replace"), int.from_bytes(rest[:4], "little"), rest[4:])


class Status(NamedTuple):
    """Where a board stands after its set-up, or after a run of ticks. Buttons have a bit each."""

    ticks: int = 0
    held: int = 0
    findings: int = 0  # bits of `Finding`
    checksum: int | None = None  # None while it has drawn nothing
    clock_ms: int = 0
    timing: Timing = Timing(0, 0, 0, 0)
    read: int = 0  # the buttons that the sketch read
    unpulled: int = 0  # those with no pull-up (or pull-down, if pressed high) when first read, or else at the end
    outputs: int = 0
    frames: Mapping[int, bytes] = MappingProxyType({})  # of traffic: those that came, by number
    traffic_checksum: int = 0  # of all of it, without its times
    copy_checksum: int = 0  # of the bytes that it gives as a copy of the framebuffer
    events: tuple[str, ...] = ()

    @classmethod
    def parse(cls, body: bytes, board: Description, frames: Mapping[int, bytes]) -> "Status":
        """`frames` has the traffic that came before it, by number."""
        layout = _STATUS["H" if len(board.pins) > 8 else "B"]
        if len(body) < layout.size:
            raise CannotRun(f"the board sent a status of {len(body)} bytes, which is too short")
        numbers = layout.unpack_from(body)
        ticks, clock_ms, total_us, longest_us, busy_us, traffic_checksum = numbers[:6]
        held, read, unpulled, outputs, findings, checksum = numbers[6:]
        copy_checksum, events = checksum, body[layout.size :]
        if findings & Finding.COPY_DIFFERS:
            copy_checksum, events = int.from_bytes(events[:4], "little"), events[4:]
        names = board.events
        return cls(
            ticks=ticks,
            held=held,
            findings=findings,
            checksum=checksum if findings & Finding.HAS_DRAWN else None,
            clock_ms=clock_ms,
            timing=Timing(ticks, total_us / 1000, longest_us / 1000, busy_us / 1000),
            read=read,
            unpulled=unpulled,
            outputs=outputs,
            frames=frames,
            traffic_checksum=traffic_checksum,
            copy_checksum=copy_checksum,
            events=tuple(names[index] if index < len(names) else f"event {index}" for index in events),
        )


def unpack_dump(body: bytes, framebuffer: bytearray, board: Description) -> None:
    """Add one reply's worth of a compressed dump to the end of `framebuffer`."""
    pixel = 2 if board.format is Format.RGB565 else 1
    room = board.format.size(board.width, board.height)
    at, before = 0, len(framebuffer)
    while at + 1 < len(body) and len(framebuffer) <= room:
        code = body[at]
        if code < 0x80:
            framebuffer += body[at + 1 : at + 1 + code]
            at += 1 + code
            continue
        count, distance = (code & 0x3F) << 8 | body[at + 1], pixel * board.width if code & 0x40 else pixel
        if distance > len(framebuffer):
            break
        framebuffer += (framebuffer[-distance:] * (count // distance + 1))[:count]
        at += 2
    if at != len(body) or not before < len(framebuffer) <= room:
        raise CannotRun("the board sent a dump that does not unpack to its screen")
