"""Turns levels into bytes: I2C (NXP UM10204) and 4-wire SPI in modes 0 and 3, most significant bit first."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from rig.bus.waves import Bits, Chunk
from rig.panels.framer import PAUSE

_STRAY_BITS = 2  # so few clock edges on their own are a pin being set up, not a damaged byte


class Kind(Enum):
    I2C = auto()
    COMMAND = auto()
    DATA = auto()
    RESET = auto()
    DAMAGED = auto()  # clock edges were lost or gained, so the bytes cannot be trusted
    END = auto()  # of the waveform
    OPEN_END = auto()  # the file stops at a change that left the bus at rest, and does not say for how long


class Transfer(NamedTuple):
    kind: Kind
    start: float  # seconds
    end: float
    data: bytes = b""
    address: int | None = None  # of an I2C write
    answered: bool = True


def decode_i2c(chunks: Iterable[Chunk], scl: int, sda: int) -> Iterator[Transfer]:
    """Every write, to any address. One that the waveform's start cuts is dropped; one that its end cuts is kept."""
    bits: list[Bits] | None = None  # of the open transfer
    start = end = 0.0
    hasty = stopped = open_ended = False
    for chunk in chunks:
        state = chunk.line(scl) | chunk.line(sda) << 1
        rows = np.flatnonzero(state[1:] != state[:-1])
        before, after = state[rows], state[rows + 1]
        clocks = np.flatnonzero(after & ~before & 1 == 1)
        values = (after[clocks] >> 1).astype(np.uint8)
        # At a low sample rate, a START may look like both lines falling at once. Only after a STOP is that no data bit.
        after_stop = np.concatenate([[stopped], (before == 1) & (after == 3)])
        marks = np.flatnonzero((before & after & 1 == 1) | after_stop[:-1] & (after == 0))
        stopped, taken = after_stop[-1], 0
        for count, level, seconds in zip(
            np.searchsorted(clocks, marks).tolist(),
            after[marks].tolist(),
            chunk.seconds[rows[marks] + 1].tolist(),
            strict=True,
        ):
            if bits is not None:
                yield from _i2c_write([*bits, values[taken:count]], start, seconds, hasty, cut=False)
            bits, start, hasty, taken = None if level == 3 else [], seconds, level == 0, count
        if bits is not None:
            bits.append(values[taken:])
        end, open_ended = float(chunk.seconds[-1]), chunk.ends_in_change
    if bits:
        yield from _i2c_write(bits, start, end, hasty, cut=True)
    yield Transfer(Kind.OPEN_END if open_ended and bits is None else Kind.END, end, end)


def _i2c_write(parts: list[Bits], start: float, end: float, hasty: bool, *, cut: bool) -> Iterator[Transfer]:
    bits = parts[0] if len(parts) == 1 else np.concatenate(parts)
    if hasty and len(bits) % 9 == 2:  # the clock had not fallen yet: it only dipped as SDA fell beside it
        bits = bits[1:]
    count, spare = divmod(len(bits), 9)
    data = np.packbits(bits[: 9 * count].reshape(count, 9)[:, :8]).tobytes()
    if count and not data[0] & 1:
        whole = cut or spare == 1  # the clock rises once more before a STOP or a repeated START
        yield Transfer(Kind.I2C if whole else Kind.DAMAGED, start, end, data[1:], data[0] >> 1, not bits[8])


def decode_spi(
    chunks: Iterable[Chunk], clk: int, mosi: int, dc: int, cs: int | None = None, reset: int | None = None
) -> Iterator[Transfer]:
    """Runs of command and data bytes. Bytes are counted afresh after a pause and whenever D/C or chip select moves."""
    bits: list[Bits] = []  # of the open run
    kind, start, last, end = Kind.DATA, 0.0, -np.inf, 0.0
    moved = False  # whether D/C or chip select has moved since the last clock edge
    first = True  # whether the open run may have begun before the waveform did
    open_ended = False
    for chunk in chunks:
        clock, is_data = chunk.line(clk), chunk.line(dc)
        rising, moves = clock[1:] > clock[:-1], is_data[1:] != is_data[:-1]
        if cs is not None:
            off = chunk.line(cs)
            rising &= off[1:] & off[:-1] == 0
            moves |= off[1:] < off[:-1]
        resets = [] if reset is None else chunk.seconds[1:][np.diff(chunk.line(reset)) == 1].tolist()
        rows = np.flatnonzero(rising) + 1
        seconds, values = chunk.seconds[rows], chunk.line(mosi)[rows]
        breaks = np.zeros(len(rows) + 1, bool)
        breaks[0] = moved
        breaks[np.searchsorted(rows, np.flatnonzero(moves) + 1)] = True
        breaks[np.searchsorted(seconds, resets)] = True
        breaks[:-1] |= np.diff(seconds, prepend=last) >= PAUSE
        moved, taken = breaks[-1], 0
        for at in [*np.flatnonzero(breaks[:-1]).tolist(), len(rows)]:
            if at > taken:
                bits.append(values[taken:at])
                last = float(seconds[at - 1])
            if bits and (at < len(rows) or resets):
                yield from _spi_run(kind, bits, start, last, first=first)
                bits, first = [], False
            while resets and (at == len(rows) or resets[0] <= seconds[at]):
                yield Transfer(Kind.RESET, resets[0], resets.pop(0))
            if at < len(rows):
                kind, start, taken = Kind.DATA if is_data[rows[at]] else Kind.COMMAND, float(seconds[at]), at
        end, open_ended = float(chunk.seconds[-1]), chunk.ends_in_change
    if bits:
        yield Transfer(kind, start, last, np.packbits(whole := np.concatenate(bits)).tobytes()[: len(whole) // 8])
    whole_bytes = sum(map(len, bits)) % 8 == 0
    yield Transfer(Kind.OPEN_END if open_ended and whole_bytes else Kind.END, end, end)


def _spi_run(kind: Kind, parts: list[Bits], start: float, end: float, *, first: bool) -> Iterator[Transfer]:
    bits = parts[0] if len(parts) == 1 else np.concatenate(parts)
    spare = len(bits) % 8
    if spare and not first and len(bits) > _STRAY_BITS:
        yield Transfer(Kind.DAMAGED, start, end)
    elif len(bits) > spare:
        yield Transfer(kind, start, end, np.packbits(bits[spare:]).tobytes())
