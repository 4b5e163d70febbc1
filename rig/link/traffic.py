"""Unpacks what a board says that it wrote to its buses during one tick."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from rig.core.errors import CannotRun
from rig.link.protocol import LONGEST_REPEAT, MARK, Answer, Token

_SECONDS_A_COUNT = 1024e-6  # of a TIME token
_SLOWEST_BYTE = 110e-6  # seconds, on I2C at 100 kHz; any more time than that went on something else
_SPI_PIECE = 256  # bytes that are given one time
_ARGUMENTS: dict[int, struct.Struct] = {
    Token.I2C: struct.Struct("<BBHB"),
    Token.PINS: struct.Struct("<B"),
    Token.COPY: struct.Struct("<H"),
    Token.TIME: struct.Struct("<H"),
}


class I2cWrite(NamedTuple):
    address: int
    answer: int  # an `Answer`
    data: bytes


class SpiWrite(NamedTuple):
    """With no data, it only tells of the pins."""

    low: int  # bits of `Low`
    data: bytes


Write = I2cWrite | SpiWrite


class Timed(NamedTuple):
    """A write, and the seconds into its tick at which it began and ended."""

    start: float
    end: float
    write: Write


@dataclass
class _Stretch:
    """The writes between two TIME tokens."""

    start: float
    writes: list[Write] = field(default_factory=list)


class Traffic:
    """Raises CannotRun if it makes no sense. Part of it may be given as a copy of the framebuffer's first bytes."""

    def __init__(self, packed: bytes) -> None:
        self._items: list[bytes | tuple[int, ...]] = []
        self.checksum = self.copied = 0
        try:
            for item, written in _items(packed):
                self._items.append(item)
                if isinstance(item, bytes) or item[0] != Token.TIME:
                    self.checksum = zlib.crc32(written, self.checksum)
                if isinstance(item, tuple) and item[0] == Token.COPY:
                    self.copied += item[1]
        except (struct.error, IndexError, KeyError):
            raise CannotRun("the board sent traffic that does not unpack") from None

    @classmethod
    def of_frames(cls, frames: Mapping[int, bytes], checksum: int) -> "Traffic | None":
        """None unless they are all there, which this checksum tells."""
        with suppress(KeyError, CannotRun):
            traffic = cls(b"".join(frames[number] for number in range(len(frames))))
            return traffic if traffic.checksum == checksum else None
        return None

    def writes(self, framebuffer: bytes = b"") -> Iterator[Timed]:
        """In order. Between two of the times that the board gave, the pace is taken to be even."""
        stretches = self._stretches(framebuffer)
        for stretch, following in zip(stretches, [*stretches[1:], stretches[-1]], strict=True):
            start = stretch.start
            size = sum(len(write.data) for write in stretch.writes) or 1
            byte_seconds = min((following.start - start) / size, _SLOWEST_BYTE)
            for write in stretch.writes:
                end = start + byte_seconds * len(write.data)
                yield Timed(start, end, write)
                start = end

    def _stretches(self, framebuffer: bytes) -> list[_Stretch]:
        stretches, copied = [_Stretch(0)], 0
        heading: tuple[int, ...] = ()
        data = bytearray()
        for item in self._items:
            if isinstance(item, bytes):
                data += item
            elif item[0] == Token.COPY:
                data += framebuffer[copied : copied + item[1]]
                copied += item[1]
            else:
                stretches[-1].writes += _cut(heading, bytes(data))
                data.clear()
                if item[0] == Token.TIME:
                    stretches.append(_Stretch(max(item[1] * _SECONDS_A_COUNT, stretches[-1].start)))
                else:
                    heading = item
                    stretches[-1].writes += _announced(heading)
        stretches[-1].writes += _cut(heading, bytes(data))
        return stretches


def _items(packed: bytes) -> Iterator[tuple[bytes | tuple[int, ...], bytes]]:
    """Plain bytes, with repeats spelt out, and tokens with their arguments. Each comes with how it was written."""
    at, last_two = 0, bytes(2)
    item: bytes | tuple[int, ...]
    while at < len(packed):
        if packed[at] != MARK:
            end = mark if (mark := packed.find(MARK, at)) >= 0 else len(packed)
            item = packed[at:end]
        elif (code := packed[at + 1]) <= LONGEST_REPEAT:
            item, end = bytes([MARK]) if code == Token.MARK else (last_two * (code // 2 + 1))[:code], at + 2
        else:
            arguments = _ARGUMENTS[code]
            item, end = (code, *arguments.unpack_from(packed, at + 2)), at + 2 + arguments.size
        if isinstance(item, bytes):
            last_two = (last_two + item[-2:])[-2:]
        yield item, packed[at:end]
        at = end


def _announced(heading: tuple[int, ...]) -> list[Write]:
    """The write that a heading is by itself, if no bytes need follow it."""
    if heading[0] == Token.PINS:
        return [SpiWrite(heading[1], b"")]
    _, address, answer, length, first = heading
    return [I2cWrite(address, answer, bytes([first] * length))] if length < 2 else []


def _cut(heading: tuple[int, ...], data: bytes) -> list[Write]:
    """The writes that these bytes make up under their heading."""
    if not data:
        return []
    if heading and heading[0] == Token.PINS:
        return [SpiWrite(heading[1], data[at : at + _SPI_PIECE]) for at in range(0, len(data), _SPI_PIECE)]
    _, address, _, length, first = heading or (0,) * 5
    if length < 2 or len(data) % (length - 1):
        raise CannotRun("the board sent traffic that is not a whole number of writes")
    return [
        I2cWrite(address, Answer.ACKNOWLEDGED, bytes([first]) + data[at : at + length - 1])
        for at in range(0, len(data), length - 1)
    ]
