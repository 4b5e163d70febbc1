"""Makes captures of given traffic, as a logic analyser would see it, for tests and benchmarks."""

import zipfile
from bisect import bisect
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rig.bus.waves import Bits

OLED_SET_UP = bytes.fromhex("AE A8 3F 8D 14 20 00 A1 C8 AF")
_SAMPLES_IN_PART = 4 << 20
_CLK, _MOSI, _DC, _CS, _RESET = (1 << channel for channel in range(5))


class Analyser:
    """Listens to a bus whose clock runs at `hertz`."""

    names: Sequence[str]
    idle: int

    def __init__(self, hertz: float) -> None:
        self.seconds = 0.0
        self._step = 1 / (4 * hertz)
        self._starts: list[float] = []
        self._levels: list[Bits] = []
        self._emit([self.idle] * 8)

    def wait(self, seconds: float) -> None:
        self.seconds += seconds

    def save(
        self, path: Path, rate: int, *, names: Sequence[str] = (), start: float = 0, end: float | None = None
    ) -> Path:
        """Write a sigrok session of what was on the bus from `start` to `end`, at `rate` samples a second."""
        last = round((end or self.seconds) * rate)
        probes = "".join(f"probe{number}={name}\n" for number, name in enumerate(names or self.names, 1))
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
            archive.writestr("version", "2")
            archive.writestr(
                "metadata",
                f"[device 1]\ncapturefile=logic-1\ntotal probes={len(self.names)}\nsamplerate={rate} Hz\n"
                f"{probes}unitsize=1\n",
            )
            for number, first in enumerate(range(round(start * rate), last, _SAMPLES_IN_PART), 1):
                archive.writestr(f"logic-1-{number}", self._sample(first, min(first + _SAMPLES_IN_PART, last), rate))
        return path

    def _sample(self, first: int, stop: int, rate: int) -> bytes:
        near = slice(bisect(self._starts, first / rate) - 1, bisect(self._starts, stop / rate))
        starts, levels = self._starts[near], self._levels[near]
        times = np.concatenate([at + self._step * np.arange(len(run)) for at, run in zip(starts, levels, strict=True)])
        bounds = np.ceil(times * rate - 1e-6).astype(np.int64).clip(first, stop)
        return np.concatenate(levels).repeat(np.diff(bounds, append=stop)).tobytes()

    def _emit(self, states: ArrayLike) -> None:
        """Each state lasts a quarter of a clock period."""
        levels = np.ravel(states).astype(np.uint8)
        self._starts.append(self.seconds)
        self._levels.append(levels)
        self.seconds += self._step * len(levels)


class I2cAnalyser(Analyser):
    names, idle = ("SCL", "SDA"), 3

    def write(self, payload: bytes, address: int = 0x3C, *, answered: bool = True, lose_bit: int | None = None) -> None:
        rows = np.unpackbits(np.frombuffer(bytes([address << 1]) + payload, np.uint8)).reshape(-1, 8)
        bits = np.insert(rows, 8, not answered, axis=1).ravel()
        bits = bits if lose_bit is None else np.delete(bits, lose_bit)
        self._emit([1, 1, 0])
        self._emit(bits[:, None] * 2 + [0, 1, 1, 0])
        self._emit([0, 1, 1, 3, 3, 3])

    def screen(self, data: bytes, address: int = 0x3C) -> None:
        """A whole 128x64 screen, in the pieces that Arduino's Wire library allows."""
        self.write(bytes.fromhex("00 22 00 FF 21 00 7F"), address)
        for at in range(0, len(data), 31):
            self.write(b"\x40" + data[at : at + 31], address)


class SpiAnalyser(Analyser):
    names, idle = ("CLK", "MOSI", "DC", "CS", "RESET"), _CS | _RESET

    def __init__(self, hertz: float, mode: int = 0) -> None:
        self._rest = _CLK if mode == 3 else 0
        self.idle |= self._rest
        super().__init__(hertz)

    def send(self, data: bytes, *, dc: int, selected: bool = True) -> None:
        lines = _RESET | _DC * dc
        during = lines | _CS * (not selected)
        self._emit([during | self._rest] * 2)
        self._emit(np.unpackbits(np.frombuffer(data, np.uint8))[:, None] * _MOSI + [0, 0, _CLK, _CLK] + during)
        self._emit([during | self._rest] * 2 + [lines | _CS | self._rest] * 2)

    def reset(self) -> None:
        self._emit([self.idle & ~_RESET] * 8 + [self.idle] * 8)
